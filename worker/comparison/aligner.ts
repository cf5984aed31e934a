import type { Scoring } from '../contract/jobs/compare.ts';
import { AMBIGUOUS, BASE_CODES } from '../sequence/bases.ts';
import { Heap, loadKernel } from '../runtime/heap.ts';

type AlignFunction = (
  query: number,
  length: number,
  targets: number,
  width: number,
  band: number,
  columns: number,
  scores: number,
) => void;

interface Kernel {
  setScoring(match: number, mismatch: number, gapOpen: number, gapExtend: number): void;
  align16: AlignFunction;
  align32: AlignFunction;
}

const COLUMN_BYTES = 128;
const QUERY_PADDING = 3;
const MAX_INT16 = 32767;
/**
 * Band half-width of the first pass. Alignments of related genes rarely deviate further from the diagonal.
 */
const BAND_HALF_WIDTH = 64;
const UNBANDED = 0;

/** Exact Smith-Waterman scores among a set of sequences, on one thread. */
export class Aligner {
  private readonly kernel: Kernel;
  private readonly match: number;
  private readonly codes: Uint8Array[];
  private readonly columns: Uint8Array;
  /** An address and a length for each lane. */
  private readonly lanes: Uint32Array;
  private readonly narrowScores: Int16Array;
  private readonly wideScores: Int32Array;

  constructor(sequences: Uint8Array[], { match, mismatch, gapOpen, gapExtend }: Scoring) {
    const heap = new Heap();
    this.match = match;
    const block = heap.allocate(
      Uint8Array,
      sequences.reduce((sum, { length }) => sum + length + QUERY_PADDING, 0),
    );
    block.fill(AMBIGUOUS);
    let end = 0;
    this.codes = sequences.map((bases) => {
      const codes = block.subarray(end, end + bases.length);
      for (let i = 0; i < bases.length; i++) codes[i] = BASE_CODES[bases[i]];
      end += bases.length + QUERY_PADDING;
      return codes;
    });
    const maxLength = sequences.reduce((currentMax, { length }) => Math.max(currentMax, length), 0);
    this.columns = heap.allocate(Uint8Array, (maxLength + 1) * COLUMN_BYTES);
    this.lanes = heap.allocate(Uint32Array, 16);
    this.narrowScores = heap.allocate(Int16Array, 8);
    this.wideScores = heap.allocate(Int32Array, 4);
    this.kernel = loadKernel<Kernel>('smith-waterman', heap.memory);
    this.kernel.setScoring(match, mismatch, gapOpen, gapExtend);
  }

  computeSelfScore(sequence: number): number {
    const codes = this.codes[sequence];
    return codes.includes(AMBIGUOUS)
      ? this.computeScores(sequence, [sequence])[0]
      : this.match * codes.length;
  }

  /**
   * A banded first pass gives a lower bound for each target. The second pass skips every cell that cannot
   * exceed it. Lanes share one column window, so each pass groups similar targets.
   */
  computeScores(query: number, targets: ArrayLike<number>): Int32Array {
    const scores = new Int32Array(targets.length);
    const lengths = Array.from(targets, (target) => this.codes[target].length);
    const { length } = this.codes[query];
    const upperBounds = lengths.map((targetLength) => this.match * Math.min(length, targetLength));
    for (const laneScores of [this.narrowScores, this.wideScores]) {
      const wide = laneScores === this.wideScores;
      const order = [...lengths.keys()].filter((i) => upperBounds[i] > MAX_INT16 === wide);
      const runPass = (band: number) => {
        for (let first = 0; first < order.length; first += laneScores.length) {
          const group = order.slice(first, first + laneScores.length);
          this.lanes.fill(0);
          laneScores.fill(0);
          group.forEach((i, lane) => {
            this.lanes[2 * lane] = this.codes[targets[i]].byteOffset;
            this.lanes[2 * lane + 1] = lengths[i];
            laneScores[lane] = scores[i];
          });
          (wide ? this.kernel.align32 : this.kernel.align16)(
            this.codes[query].byteOffset,
            length,
            this.lanes.byteOffset,
            Math.max(...group.map((i) => lengths[i])),
            band,
            this.columns.byteOffset,
            laneScores.byteOffset,
          );
          group.forEach((i, lane) => (scores[i] = laneScores[lane]));
        }
      };
      order.sort((a, b) => lengths[a] - lengths[b]);
      if (length > 4 * BAND_HALF_WIDTH) runPass(BAND_HALF_WIDTH);
      order.sort((a, b) => scores[a] - scores[b]);
      runPass(UNBANDED);
    }
    return scores;
  }
}
