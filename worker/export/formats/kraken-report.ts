import { divideOrZero } from '../../contract/common/format.ts';
import { truncateAtRank } from '../../contract/data/taxonomy.ts';
import { getSampleCounts } from '../../study/study.ts';
import { formatRawTsvLine } from '../../io/delimited.ts';
import type { FileFormat } from '../format.ts';
import { getRankCode, listTaxaInReportOrder } from '../../taxonomy/standard-ranks.ts';

export default (function* writeKrakenReport({ taxonomy, samples: [sample] }, { rank, confidence }) {
  const { clade, direct, unclassified } = getSampleCounts(
    taxonomy,
    sample,
    truncateAtRank(taxonomy, rank),
    confidence,
  );
  const formatPercentOfReads = (readCount: number) =>
    (100 * divideOrZero(readCount, sample.result.info.reads)).toFixed(2).padStart(6);
  const lines = listTaxaInReportOrder(taxonomy, clade).map((taxon) => {
    // Pavian parses # as the start of a comment.
    const name = '  '.repeat(taxonomy.depths[taxon]) + taxonomy.names[taxon].trim().replaceAll('#', '_');
    const code = getRankCode(taxonomy, taxon);
    return formatRawTsvLine(
      formatPercentOfReads(clade[taxon]),
      clade[taxon],
      direct[taxon],
      code,
      taxonomy.taxids[taxon],
      name,
    );
  });
  if (unclassified)
    yield formatRawTsvLine(
      formatPercentOfReads(unclassified),
      unclassified,
      unclassified,
      'U',
      0,
      'unclassified',
    );
  yield lines.join('');
} satisfies FileFormat);
