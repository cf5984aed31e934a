import type { EncodingSettings } from '../contract/data/encoding.ts';
import { Heap, loadKernel } from '../runtime/heap.ts';
import { AMBIGUOUS, BASE_CODES } from '../sequence/bases.ts';
import type { FeatureCounter } from './counter.ts';
import { copyEntries, createEntryViews, getEntryBytes, type Entries, type EntryBytes } from './sparse.ts';

/** Returns the forward-vector index of the reverse complements of the k-mers at `featureIndex`. */
export function getReverseComplementFeature(featureIndex: number, k: number): number {
  const vector = featureIndex >> k;
  let reversed = 0;
  for (let bit = 0; bit < k; bit++) reversed = (reversed << 1) | ((featureIndex >> bit) & 1);
  // Complementing swaps purine with pyrimidine and amino with keto, but strong stays strong.
  return (vector << k) | (vector < 2 ? reversed ^ ((1 << k) - 1) : reversed);
}

/**
 * Returns the column of each of the 3 x 2^k features. With both strands, a feature and its reverse complement
 * share one column, ordered by the lower index.
 */
export function mapFeaturesToColumns({ k, strand }: Pick<EncodingSettings, 'k' | 'strand'>): Int32Array {
  const columns = new Int32Array(3 << k);
  for (let featureIndex = 0, nextColumn = 0; featureIndex < columns.length; featureIndex++) {
    const partner = strand === 'both' ? getReverseComplementFeature(featureIndex, k) : featureIndex;
    columns[featureIndex] = partner < featureIndex ? columns[partner] : nextColumn++;
  }
  return columns;
}

interface PcmerCountsKernel {
  configureCounter(
    steps: number,
    countAddresses: number,
    counts: number,
    touchedList: number,
    k: number,
    warmUp: number,
  ): void;
  beginSequence(): void;
  countBases(bases: number, length: number): void;
  finishVector(columns: number, values: number, elementBytes: number): number;
}

/** For A, C, G and T, whether it is a pyrimidine, keto and weak. */
const BASE_CLASS_BITS = [
  [0, 0, 1],
  [1, 0, 0],
  [0, 1, 0],
  [1, 1, 1],
];
const LANE_BITS = 21;
/**
 * One copy into or out of kernel memory costs as much as counting 30 bases, so each copy covers many reads.
 */
const CHUNK_BASES = 1 << 14;
const MAX_BUFFERED_ENTRIES = 1 << 13;
const { copy } = Buffer.prototype;

/** Returns the kernel's step word for base `code`: the top bit of each of the three indices, in its lane. */
function computeStepBits(code: number, k: number): bigint {
  if (code === AMBIGUOUS) return -1n;
  return BASE_CLASS_BITS[code].reduce(
    (step, bit, lane) => step | (BigInt(bit) << BigInt(LANE_BITS * lane + k + 1)),
    0n,
  );
}

/**
 * Maintains three rolling indices, one per binary partition of the alphabet. The newest base is the top bit
 * of each.
 */
export class PcmerCounter implements FeatureCounter {
  private readonly kernel: PcmerCountsKernel;
  private readonly chunk: Uint8Array;
  private readonly entries: Record<EntryBytes, Entries>;
  /** The range of `bases` that is currently copied into `chunk`. */
  private chunkStart = 0;
  private chunkEnd = 0;
  /** Number of entries drained from the kernel but not yet flushed to the target. */
  private bufferedCount = 0;

  constructor(settings: EncodingSettings) {
    const { k, countWarmUp } = settings;
    const heap = new Heap();
    this.kernel = loadKernel<PcmerCountsKernel>('pcmer-counts', heap.memory);
    this.chunk = heap.allocate(Uint8Array, CHUNK_BASES);
    const featureCount = 3 << k;
    const entryBuffer = heap.allocate(Uint8Array, 8 * (MAX_BUFFERED_ENTRIES + featureCount));
    this.entries = { 4: createEntryViews(entryBuffer, 4), 8: createEntryViews(entryBuffer, 8) };
    const steps = heap.copy(BigInt64Array.from(BASE_CODES, (code) => computeStepBits(code, k)));
    const counts = heap.allocate(Uint32Array, featureCount);
    const countAddresses = heap.copy(
      mapFeaturesToColumns(settings).map((column) => counts.byteOffset + 4 * column),
    );
    const touchedList = heap.allocate(Uint32Array, featureCount + 1);
    this.kernel.configureCounter(
      steps.byteOffset,
      countAddresses.byteOffset,
      counts.byteOffset,
      touchedList.byteOffset,
      k,
      countWarmUp ? 0 : k - 1,
    );
  }

  addSequence(bases: Uint8Array, start: number, end: number): void {
    const { kernel, chunk } = this;
    kernel.beginSequence();
    while (start < end) {
      if (start >= this.chunkEnd) {
        this.chunkStart = start;
        this.chunkEnd = start + copy.call(bases, chunk, 0, start);
      }
      const length = Math.min(end, this.chunkEnd) - start;
      kernel.countBases(chunk.byteOffset + start - this.chunkStart, length);
      start += length;
    }
  }

  drain(target: Entries, targetOffset: number): number {
    const { columns, values } = this.entries[getEntryBytes(target)];
    const elementBytes = columns.BYTES_PER_ELEMENT;
    const offset = elementBytes * this.bufferedCount;
    const entryCount = this.kernel.finishVector(
      columns.byteOffset + offset,
      values.byteOffset + offset,
      elementBytes,
    );
    this.bufferedCount += entryCount;
    if (this.bufferedCount >= MAX_BUFFERED_ENTRIES) this.flushEntries(target, targetOffset + entryCount);
    return targetOffset + entryCount;
  }

  finish(target: Entries, end: number): void {
    this.flushEntries(target, end);
    this.chunkEnd = 0;
  }

  private flushEntries(target: Entries, end: number): void {
    copyEntries(this.entries[getEntryBytes(target)], 0, this.bufferedCount, target, end - this.bufferedCount);
    this.bufferedCount = 0;
  }
}
