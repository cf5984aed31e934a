import type { KmerCounts } from '../../../contract/data/cometa.ts';
import { ROOT, type Taxonomy } from '../../../contract/data/taxonomy.ts';

export type Tree = Pick<Taxonomy, 'parents' | 'ends'>;

/** Converts k-mer counts per colour into counts per clade. */
export class KmerCounter {
  private readonly tree: Tree;
  /** Before `finish`: each taxon's contribution to the sum over its clade. */
  readonly partialCounts: KmerCounts;

  constructor(tree: Tree) {
    this.tree = tree;
    this.partialCounts = {
      totalKmers: new Float64Array(tree.parents.length),
      uniqueKmers: new Float64Array(tree.parents.length),
    };
  }

  /**
   * Adds the colour taxa[from, to), sorted ascending. `kmerCount` is subtracted at the lowest common ancestor
   * of each adjacent pair, so a clade counts it once.
   */
  add(taxa: ArrayLike<number>, from: number, to: number, kmerCount: number): void {
    const { totalKmers, uniqueKmers } = this.partialCounts;
    const { parents } = this.tree;
    let colourAncestor = taxa[from];
    totalKmers[colourAncestor] += kmerCount;
    for (let i = from + 1; i < to; i++) {
      let commonAncestor = taxa[i];
      totalKmers[commonAncestor] += kmerCount;
      while (commonAncestor > taxa[i - 1]) commonAncestor = parents[commonAncestor];
      totalKmers[commonAncestor] -= kmerCount;
      colourAncestor = Math.min(colourAncestor, commonAncestor);
    }
    uniqueKmers[colourAncestor] += kmerCount;
  }

  merge(other: KmerCounts): void {
    const { totalKmers, uniqueKmers } = this.partialCounts;
    other.totalKmers.forEach((kmerCount, taxon) => (totalKmers[taxon] += kmerCount));
    other.uniqueKmers.forEach((kmerCount, taxon) => (uniqueKmers[taxon] += kmerCount));
  }

  finish(): KmerCounts {
    const { totalKmers, uniqueKmers } = this.partialCounts;
    const { parents } = this.tree;
    for (let taxon = parents.length - 1; taxon > ROOT; taxon--) {
      totalKmers[parents[taxon]] += totalKmers[taxon];
      uniqueKmers[parents[taxon]] += uniqueKmers[taxon];
    }
    return { totalKmers, uniqueKmers };
  }
}
