/** The number of reference sequences per taxon, which is a calibration feature. */
import { ROOT, type Taxonomy } from '../../contract/data/taxonomy.ts';

/** Clade sizes are capped at this value: more references add no information. */
export const MAX_INFORMATIVE_SIZE = 200;

/** Counts the sequences in each taxon's clade. */
export function countCladeSizes({ parents }: Taxonomy, taxa: Int32Array): Int32Array {
  const sizes = new Int32Array(parents.length);
  for (const taxon of taxa) sizes[taxon]++;
  for (let taxon = parents.length - 1; taxon > ROOT; taxon--) sizes[parents[taxon]] += sizes[taxon];
  return sizes;
}

/**
 * Returns a function that gives a taxon's size feature when `remainingCount` of its sequences are not held
 * out. If every genus has ten sequences, a size of nine would leak the true label to the model. A size
 * therefore decreases only to a value at least half as frequent at that rank as the full size.
 */
export function createApparentSizeLookup(
  { ranks }: Taxonomy,
  sizes: Int32Array,
): (taxon: number, remainingCount: number) => number {
  const histograms = new Map(
    Array.from(new Set(ranks), (rank) => [rank, new Int32Array(MAX_INFORMATIVE_SIZE + 1)]),
  );
  sizes.forEach((size, taxon) => histograms.get(ranks[taxon])![Math.min(size, MAX_INFORMATIVE_SIZE)]++);
  return (taxon, remainingCount) => {
    const histogram = histograms.get(ranks[taxon])!;
    const fullSize = Math.min(sizes[taxon], MAX_INFORMATIVE_SIZE);
    for (let size = remainingCount; size < fullSize; size++)
      if (2 * histogram[size] >= histogram[fullSize]) return size;
    return sizes[taxon];
  };
}
