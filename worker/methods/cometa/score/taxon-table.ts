import type { Taxonomy } from '../../../contract/data/taxonomy.ts';
import { Arena } from '../arena.ts';
import type { Groups } from '../index/groups.ts';

/** What the descent needs of each taxon, in the memory of the colours. All threads share it. */
export interface TaxonTable {
  address: number;
  taxonCount: number;
  height: number;
  groupCount: number;
  levelCount: number;
  hasKmerDensities: boolean;
}

/** The size of `Taxon` in kernels/cometa/taxa.ts, whose last two words are an f64. */
const TAXON_WORDS = 10;

/** `kmerDensities` has, by taxon, the probability that it contains a random k-mer. */
export function writeTaxonTable(
  memory: WebAssembly.Memory,
  { parents, ends, depths, height }: Taxonomy,
  { taxa, slots, enclosingGroups, childLevels, firstChild, endChild, levelCount }: Groups,
  kmerDensities?: Float64Array,
): TaxonTable {
  const taxonCount = parents.length;
  const { address } = new Arena(memory).allocateRegions({ address: 4 * TAXON_WORDS * taxonCount });
  const words = new Int32Array(memory.buffer, address, TAXON_WORDS * taxonCount);
  [parents, ends, depths, slots, enclosingGroups, childLevels, firstChild, endChild].forEach(
    (values, field) => {
      for (let taxon = 0; taxon < taxonCount; taxon++) words[TAXON_WORDS * taxon + field] = values[taxon];
    },
  );
  const doubles = new Float64Array(memory.buffer, address, words.length / 2);
  kmerDensities?.forEach((density, taxon) => (doubles[(TAXON_WORDS / 2) * (taxon + 1) - 1] = density));
  return {
    address,
    taxonCount,
    height,
    groupCount: taxa.length,
    levelCount,
    hasKmerDensities: !!kmerDensities,
  };
}
