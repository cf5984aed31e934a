import { getTaxonPath, truncateAtRank, type Taxonomy } from '../../contract/data/taxonomy.ts';
import { createNameAllocator } from '../../contract/common/names.ts';
import { computeCladeCounts } from '../clade-counts.ts';
import { formatRawTsvLine } from '../../io/delimited.ts';
import { sumProfileByClade } from '../../study/profiles.ts';
import type { FileFormat } from '../format.ts';
import { getRankLetter, assertStandardRanks, listTaxaInReportOrder } from '../../taxonomy/standard-ranks.ts';

const RANKS = ['superkingdom', 'phylum', 'class', 'order', 'family', 'genus', 'species'];

/** Returns each taxon's index in `RANKS`, or -1. In references without domains, Bacteria has rank kingdom. */
function getRankIndices({ ranks, rankOrder }: Taxonomy): number[] {
  const letters = [rankOrder.some((rank) => getRankLetter(rank) === 'D') ? 'D' : 'K', ...'PCOFGS'];
  return ranks.map((rank) => letters.indexOf(getRankLetter(rank) ?? ''));
}

/** Rounds down, so that no rank sums to over 100 and no parent is less than the sum of its children. */
const formatPercentRoundedDown = (value: number, total: number) =>
  (Math.floor((value * 1e8) / total) / 1e6).toFixed(6);

export default (function* writeCami(study, settings) {
  const { taxonomy } = study;
  assertStandardRanks(taxonomy, 'cami');
  const rankIndices = getRankIndices(taxonomy);
  const cut = truncateAtRank(taxonomy, settings.rank);
  const formatPath = (taxon: number, getText: (ancestor: number) => string | number) => {
    const path = Array<string | number>(rankIndices[taxon] + 1).fill('');
    for (const ancestor of getTaxonPath(taxonomy, taxon))
      if (rankIndices[ancestor] >= 0) path[rankIndices[ancestor]] = getText(ancestor);
    return path.join('|');
  };
  const makeUniqueId = createNameAllocator({ formatDuplicate: (name, copy) => `${name}.${copy}` });
  // One file must have one unit.
  const isCells = study.samples.every(({ result }) => result.profile);
  yield isCells
    ? '# Percent of the cells of detected organisms: reads corrected for genome length.\n'
    : '# Percent of all reads, not corrected for genome length or gene copies.\n';
  if (!taxonomy.ncbi) yield '# The taxids are not those of NCBI.\n';
  for (const [index, sample] of study.samples.entries()) {
    const values = isCells
      ? sumProfileByClade(taxonomy, sample, 'relativeAbundance')
      : computeCladeCounts({ taxonomy, samples: [sample] }, settings).clades[0];
    const listedTaxa = listTaxaInReportOrder(taxonomy, values)
      .filter((taxon) => taxon && rankIndices[taxon] >= 0 && cut[taxon] === taxon)
      .sort((a, b) => rankIndices[a] - rankIndices[b]);
    const lines = listedTaxa.map((taxon) =>
      formatRawTsvLine(
        taxonomy.taxids[taxon],
        RANKS[rankIndices[taxon]],
        formatPath(taxon, (ancestor) => taxonomy.taxids[ancestor]),
        formatPath(taxon, (ancestor) => taxonomy.names[ancestor].replace(/[^\w .;,()-]/g, '_')),
        formatPercentRoundedDown(values[taxon], isCells ? 1 : sample.result.info.reads),
      ),
    );
    const id = makeUniqueId(sample.name.replace(/[^\w.]/g, '_'));
    yield `${index ? '\n' : ''}@SampleID:${id}\n@Version:0.10.0\n@Ranks:${RANKS.join('|')}\n`;
    yield formatRawTsvLine('@@TAXID', 'RANK', 'TAXPATH', 'TAXPATHSN', 'PERCENTAGE') + lines.join('');
  }
} satisfies FileFormat);
