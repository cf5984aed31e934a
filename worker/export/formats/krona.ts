import { truncateAtRank, getTaxonPath } from '../../contract/data/taxonomy.ts';
import { getSampleCounts } from '../../study/study.ts';
import { formatRawTsvLine } from '../../io/delimited.ts';
import type { FileFormat } from '../format.ts';
import { listTaxaInReportOrder } from '../../taxonomy/standard-ranks.ts';

export default (function* writeKrona({ taxonomy, samples: [sample] }, { rank, confidence }) {
  const { clade, direct, unclassified } = getSampleCounts(
    taxonomy,
    sample,
    truncateAtRank(taxonomy, rank),
    confidence,
  );
  const lines = listTaxaInReportOrder(taxonomy, clade)
    .filter((taxon) => direct[taxon])
    .map((taxon) =>
      formatRawTsvLine(
        direct[taxon],
        ...getTaxonPath(taxonomy, taxon).map((ancestor) => taxonomy.names[ancestor]),
      ),
    );
  if (unclassified || !lines.length) yield formatRawTsvLine(unclassified, 'Unclassified');
  yield lines.join('');
} satisfies FileFormat);
