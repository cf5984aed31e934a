import { createNameAllocator } from '../contract/common/names.ts';

/**
 * A rooted binary tree over `size` sequences. Nodes below `size` are leaves. Node size + f is internal node
 * f, with children[2f] and children[2f + 1]. A child precedes its parent, so the root is last.
 */
export interface Tree {
  children: Uint32Array;
  /** Length of the branch above each node. */
  lengths: Float64Array;
}

export const countLeaves = ({ children }: Tree) => children.length / 2 + 1;

/** Builds a tree bottom-up. */
export class BinaryTreeBuilder {
  readonly tree: Tree;
  private readonly size: number;
  private internalNodeCount = 0;

  constructor(size: number) {
    this.size = size;
    this.tree = { children: new Uint32Array(2 * size - 2), lengths: new Float64Array(2 * size - 1) };
  }

  /**
   * Returns the new internal node. A negative branch length, which neighbour joining can produce, is clamped
   * to 0.
   */
  joinNodes(a: number, lengthA: number, b: number, lengthB: number): number {
    this.tree.children.set([a, b], 2 * this.internalNodeCount);
    this.tree.lengths[a] = Math.max(0, lengthA);
    this.tree.lengths[b] = Math.max(0, lengthB);
    return this.size + this.internalNodeCount++;
  }
}

/** Returns, per node: the position of its first leaf, its leaf count, and its distance from the root. */
export function computeTreeLayout(tree: Tree) {
  const { children, lengths } = tree;
  const size = countLeaves(tree);
  const leafCounts = new Uint32Array(lengths.length).fill(1);
  for (let internalNode = 0; internalNode < size - 1; internalNode++) {
    leafCounts[size + internalNode] =
      leafCounts[children[2 * internalNode]] + leafCounts[children[2 * internalNode + 1]];
  }
  const leafPositions = new Uint32Array(lengths.length);
  const depths = new Float64Array(lengths.length);
  for (let internalNode = size - 2; internalNode >= 0; internalNode--) {
    let leafPosition = leafPositions[size + internalNode];
    for (const child of children.subarray(2 * internalNode, 2 * internalNode + 2)) {
      leafPositions[child] = leafPosition;
      depths[child] = depths[size + internalNode] + lengths[child];
      leafPosition += leafCounts[child];
    }
  }
  return { leafPositions, leafCounts, depths };
}

/** Characters that Newick would have to quote, and first characters that start a spreadsheet formula. */
const UNPORTABLE_PATTERN = /[\s\p{Cc}()[\]':;,"]|^(?=[=+@-])/gu;

/**
 * Distinct names that need no quoting or escaping in Newick, PHYLIP or TSV, so that they are equal in all
 * three. R's ape keeps the quotes of a quoted tip, which then matches no table. Portable ids are unchanged.
 */
export function toPortableNames(ids: string[]): string[] {
  const allocateName = createNameAllocator({
    reservedNames: ids,
    formatDuplicate: (name, copyNumber) => `${name}.${copyNumber}`,
  });
  return ids.map((id) => {
    const name = id.replace(UNPORTABLE_PATTERN, '_');
    return name === id ? id : allocateName(name);
  });
}

/** Each of `labels` that is not empty becomes a comment on its tip, which FigTree shows and ape skips. */
export function formatNewick(tree: Tree, names: string[], labels: string[] = []): string {
  const texts = toPortableNames(names).map((name, tip) =>
    labels[tip] ? `${name}[&label="${labels[tip].replace(/[\p{Cc}()[\]':;,"]/gu, '')}"]` : name,
  );
  const formatBranch = (node: number) => `${texts[node]}:${Number(tree.lengths[node].toPrecision(7))}`;
  for (let offset = 0; offset < tree.children.length; offset += 2) {
    texts.push(`(${formatBranch(tree.children[offset])},${formatBranch(tree.children[offset + 1])})`);
  }
  return `${texts.at(-1)};\n`;
}
