import { getTaxonPath } from '../../contract/data/taxonomy.ts';
import { computeCladeCounts } from '../clade-counts.ts';
import { formatRawTsvLine } from '../../io/delimited.ts';
import type { FileFormat } from '../format.ts';
import { getRankLetter, assertStandardRanks } from '../../taxonomy/standard-ranks.ts';

export default (function* writeMpa(study, settings) {
  const { taxonomy, samples } = study;
  assertStandardRanks(taxonomy, 'mpa');
  const getPrefixLetter = (taxon: number) => getRankLetter(taxonomy.ranks[taxon])?.toLowerCase();
  const formatLevel = (taxon: number) =>
    `${getPrefixLetter(taxon)}__${taxonomy.names[taxon].replace(/[\s|]/g, '_')}`;
  const { clades, taxa } = computeCladeCounts(study, settings);
  if (samples.length > 1) yield formatRawTsvLine('#Classification', ...samples.map(({ name }) => name));
  const lines = taxa.filter(getPrefixLetter).map((taxon) => {
    const lineage = getTaxonPath(taxonomy, taxon).filter(getPrefixLetter).map(formatLevel).join('|');
    return formatRawTsvLine(lineage, ...clades.map((clade) => clade[taxon]));
  });
  yield lines.join('');
} satisfies FileFormat);
