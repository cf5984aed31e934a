/** Dereplication that keeps each distinct sequence's read count and mean Phred scores. */
import { PHRED_33 } from '../preprocess/preprocessor.ts';
import { ensureCapacity } from '../runtime/growable.ts';
import { assertGrowthFits } from '../runtime/memory.ts';
import { Dereplicator } from '../sequence/dereplicator.ts';

/** Sequence `i` is `bases[starts[i], starts[i + 1])`. */
export type UniqueSequences = {
  bases: Uint8Array;
  starts: Uint32Array;
  counts: Uint32Array;
  /** The mean Phred score of each base. */
  scores: Uint8Array;
  /** The hash of each sequence. */
  hashes: Int32Array;
};

/** A mean over this many reads is precise enough, so later ones are only counted. */
export const MAX_SCORE_WEIGHT = 64;

export class UniqueSequenceBuilder {
  private readonly dereplicator = new Dereplicator();
  private counts = new Uint32Array(1024);
  private weights = new Uint32Array(1024);
  private scoreSums = new Uint32Array(1 << 16);

  get count(): number {
    return this.dereplicator.count;
  }

  get baseCount(): number {
    return this.dereplicator.baseCount;
  }

  /** Adds `readCount` reads of `bases[start, end)`, with Phred+33 `qualities`. Returns the sequence's index. */
  addReads(bases: Uint8Array, qualities: Uint8Array, start: number, end: number, readCount: number): number {
    const unique = this.addCount(bases, start, end, readCount);
    if (this.weights[unique] < MAX_SCORE_WEIGHT) this.addScores(unique, qualities, start, end, PHRED_33, 1);
    return unique;
  }

  /** Adds sequence `index` of `uniques`. The outcome does not depend on the order of such calls. */
  addUnique({ bases, starts, counts, scores }: UniqueSequences, index: number): number {
    const [start, end] = [starts[index], starts[index + 1]];
    const unique = this.addCount(bases, start, end, counts[index]);
    this.addScores(unique, scores, start, end, 0, Math.min(MAX_SCORE_WEIGHT, counts[index]));
    return unique;
  }

  private addCount(bases: Uint8Array, start: number, end: number, readCount: number): number {
    const unique = this.dereplicator.addRange(bases, start, end);
    if (unique === this.counts.length) {
      this.counts = ensureCapacity(this.counts, unique + 1);
      this.weights = ensureCapacity(this.weights, unique + 1);
    }
    if (this.baseCount > this.scoreSums.length)
      this.scoreSums = ensureCapacity(this.scoreSums, this.baseCount);
    this.counts[unique] += readCount;
    return unique;
  }

  private addScores(
    unique: number,
    scores: Uint8Array,
    start: number,
    end: number,
    zero: number,
    weight: number,
  ) {
    const { scoreSums } = this;
    const shift = this.dereplicator.getStart(unique) - start;
    for (let i = start; i < end; i++) scoreSums[shift + i] += weight * (scores[i] - zero);
    this.weights[unique] += weight;
  }

  /** Returns the sequences, and empties the builder. */
  flush(): UniqueSequences {
    const { dereplicator, scoreSums, weights, count } = this;
    assertGrowthFits(2 * this.baseCount);
    const { bases, starts } = dereplicator.copyRecords(1);
    const scores = new Uint8Array(scoreSums.subarray(0, bases.length));
    for (let unique = 0; unique < count; unique++) {
      const weight = weights[unique];
      if (weight === 1) continue;
      for (let i = starts[unique], end = starts[unique + 1]; i < end; i++)
        scores[i] = scoreSums[i] / weight + 0.5;
    }
    const uniques = {
      bases,
      starts,
      scores,
      counts: this.counts.slice(0, count),
      hashes: dereplicator.copyHashes(),
    };
    scoreSums.fill(0, 0, bases.length);
    weights.fill(0, 0, count);
    this.counts.fill(0, 0, count);
    dereplicator.clear();
    return uniques;
  }
}
