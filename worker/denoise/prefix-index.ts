/** Lists the sequences that share the longest prefixes with one of them, from their lexicographic order. */
import { countMatches, createRange, type SequenceRange } from './differences.ts';

export class PrefixIndex {
  private readonly ranges: SequenceRange[];
  /** The sequences in lexicographic order. */
  private readonly order: Int32Array;
  /** By sequence: its index in `order`. */
  private readonly ranks: Int32Array;
  /** Element r is the length of the common prefix of ranks r - 1 and r. Both ends are -1. */
  private readonly commonLengths: Int32Array;

  constructor(sequences: Uint8Array[]) {
    this.ranges = sequences.map(createRange);
    this.order = Int32Array.from(sequences.keys()).sort((a, b) => Buffer.compare(sequences[a], sequences[b]));
    this.ranks = new Int32Array(sequences.length);
    this.commonLengths = new Int32Array(sequences.length + 1).fill(-1);
    this.order.forEach((sequence, rank) => {
      this.ranks[sequence] = rank;
      if (rank > 0) this.commonLengths[rank] = this.getCommonLength(this.order[rank - 1], sequence);
    });
  }

  getCommonLength(a: number, b: number): number {
    return countMatches(this.ranges[a], 0, this.ranges[b], 0);
  }

  /**
   * Calls `visit` for the other sequences, by descending length of their common prefix with `sequence`, while that
   * is at least `getMinLength()`.
   */
  visitNeighbours(sequence: number, getMinLength: () => number, visit: (other: number) => void): void {
    const { order, commonLengths } = this;
    let [low, high] = [this.ranks[sequence], this.ranks[sequence] + 1];
    let [lowLength, highLength] = [commonLengths[low], commonLengths[high]];
    while (Math.max(lowLength, highLength) >= Math.max(0, getMinLength())) {
      if (lowLength > highLength) {
        visit(order[--low]);
        lowLength = Math.min(lowLength, commonLengths[low]);
      } else {
        visit(order[high++]);
        highLength = Math.min(highLength, commonLengths[high]);
      }
    }
  }
}
