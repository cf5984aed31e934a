import { MAX_ENCODING_K, getVectorWidth, type EncodingSettings } from '../contract/data/encoding.ts';
import { InputError } from '../contract/common/failure.ts';
import { packSequences, type Batch } from '../io/batch.ts';
import type { FeatureCounter } from './counter.ts';
import { FcgrCounter } from './fcgr.ts';
import { PcmerCounter } from './pcmer.ts';
import { createEntryViews, chooseEntryBytes, type SparseMatrix } from './sparse.ts';
import { WalkimCounter } from './walkim.ts';

/** The part of a batch that is encoded. Each record, be it one read or a pair, becomes one row. */
export type Sequences = Pick<Batch, 'bases' | 'starts' | 'mates'>;

export function toSequences(sequences: Uint8Array[]): Sequences {
  return { ...packSequences(sequences), mates: 1 };
}

const COUNTERS = { pcmer: PcmerCounter, fcgr: FcgrCounter, walkim: WalkimCounter };
const ENTRIES_PER_BASE = { pcmer: 3, fcgr: 1, walkim: 2 };

/** Electron rejects arrays of 2 GiB or more. */
export const MAX_BUFFER_BYTES = 2 ** 31 - 8;

/** Returns the maximum number of nonzero entries for a record of `baseCount` bases. */
export function getMaxEntryCount(
  settings: EncodingSettings,
  baseCount: number,
  width = getVectorWidth(settings),
): number {
  return Math.min(width, ENTRIES_PER_BASE[settings.encoding] * baseCount);
}

/** Returns upper bounds on the entry count and byte size of the records' matrix. */
export function estimateMatrixSize(settings: EncodingSettings, { starts, mates }: Omit<Sequences, 'bases'>) {
  const width = getVectorWidth(settings);
  let [entries, maxLength] = [0, 0];
  for (let end = mates; end < starts.length; end += mates) {
    const baseCount = starts[end] - starts[end - mates];
    entries += getMaxEntryCount(settings, baseCount, width);
    maxLength = Math.max(maxLength, baseCount);
  }
  // A base adds at most 1 to a feature. It can add 2 to a WalkIm pixel, but pixel values are at most 256.
  const entryBytes = chooseEntryBytes(width, maxLength);
  return { entries, entryBytes, bytes: entries * entryBytes };
}

/**
 * Allocates shared memory for a matrix's entries. Unwritten pages are not resident, but the garbage collector
 * frees shared memory late, so reuse the buffer where possible.
 */
export function allocateBuffer(byteLength: number): Uint8Array {
  if (byteLength > MAX_BUFFER_BYTES)
    throw new InputError(
      `The feature matrix needs ${byteLength} bytes, and the limit is 2 GiB. Use fewer sequences or a smaller -k.`,
    );
  return new Uint8Array(new SharedArrayBuffer(byteLength));
}

/** Encodes sequences as sparse vectors. It owns working buffers, so use one instance per thread. */
export class Encoder {
  readonly width: number;
  private readonly settings: EncodingSettings;
  private readonly counter: FeatureCounter;
  private reusableBuffer = allocateBuffer(0);

  constructor(settings: EncodingSettings) {
    if (settings.encoding !== 'walkim' && !(settings.k >= 1 && settings.k <= MAX_ENCODING_K))
      throw new InputError(
        `-k is ${settings.k}, but the ${settings.encoding} encoding requires 1 to ${MAX_ENCODING_K}.`,
      );
    this.settings = settings;
    this.width = getVectorWidth(settings);
    this.counter = new COUNTERS[settings.encoding](settings);
  }

  /** Returns a matrix in shared memory, which can be posted to other threads without a copy. */
  encode(sequences: Sequences, buffer?: Uint8Array): SparseMatrix {
    const { bytes, entryBytes } = estimateMatrixSize(this.settings, sequences);
    const { bases, starts: sequenceStarts, mates } = sequences;
    const rows = (sequenceStarts.length - 1) / mates;
    const starts = new Uint32Array(rows + 1);
    const target = createEntryViews((buffer ?? allocateBuffer(bytes)).subarray(0, bytes), entryBytes);
    for (let row = 0; row < rows; row++) {
      for (let sequence = row * mates; sequence < (row + 1) * mates; sequence++)
        this.counter.addSequence(bases, sequenceStarts[sequence], sequenceStarts[sequence + 1]);
      starts[row + 1] = this.counter.drain(target, starts[row]);
    }
    const entryCount = starts[rows];
    this.counter.finish?.(target, entryCount);
    return {
      rows,
      width: this.width,
      starts,
      columns: target.columns.subarray(0, entryCount),
      values: target.values.subarray(0, entryCount),
    };
  }

  /** Like `encode`, but reuses one buffer: the returned matrix is valid only until the next call. */
  encodeTransient(sequences: Sequences): SparseMatrix {
    const { bytes } = estimateMatrixSize(this.settings, sequences);
    if (this.reusableBuffer.length < bytes)
      this.reusableBuffer = allocateBuffer(Math.max(bytes, Math.min(MAX_BUFFER_BYTES, 2 * bytes)));
    return this.encode(sequences, this.reusableBuffer);
  }
}
