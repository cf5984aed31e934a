/**
 * Splits read files into ranges of whole records without parsing them, so that worker threads can parse.
 * Input that is not FASTA or four-line FASTQ, or has a record longer than a range, is parsed by the caller.
 */
import { copyBytes, getThreadHeap, loadKernel } from '../runtime/heap.ts';
import { endLease, SharedBufferPool, type Lease } from '../runtime/buffer-pool.ts';
import { releaseArrays } from '../runtime/memory.ts';
import { BATCH_BASES, BATCH_RECORDS, sliceBatch, type Batch } from './batch.ts';
import { interleaveMates } from './interleave.ts';
import { isInterleaved, joinMates, RecordCursor } from './pairs.ts';
import { readBatches, type ReadOptions } from './reads.ts';
import { MAX_RANGE_BYTES, parseRecords, PHRED_OFFSET } from './scanner.ts';
import { openSource, type Source } from './source.ts';

/** The text of a batch's records. */
export interface RawBatch extends Pick<Batch, 'first' | 'count' | 'mates'> {
  /** One per mate. `text` is in shared memory, which `lease` reserves until the batch is parsed. */
  ranges: { file: string; text: Uint8Array; lease: Lease }[];
  /** Index of the first record in its file. */
  firstInFile: number;
  options: Pick<ReadOptions, 'qualities'>;
}

interface Kernel {
  recordCount: { value: number };
  skipRecords(address: number, end: number, maxCount: number, isFastq: boolean): number;
}

const [LINE_FEED, FASTA_MARKER, FASTQ_MARKER] = Buffer.from('\n>@');
/** For the end-of-file sentinel and the line feeds that the kernel requires. */
const PADDING_BYTES = 32;
/** Enough for `isInterleaved`. */
const PROBE_RECORD_COUNT = 64;
/** The first batches are small, so that a small sample still has one for each thread. */
const SMALL_BATCH_COUNT = 16;

let kernel: Kernel | undefined;
const bufferPool = new SharedBufferPool(MAX_RANGE_BYTES + PADDING_BYTES);

/** A window on a file's text that starts at a record. */
class RecordSplitter implements Disposable {
  isFastq = false;
  private readonly source: Source;
  private window = bufferPool.acquire();
  private length = 0;
  private isAtEnd = false;

  constructor(source: Source) {
    this.source = source;
  }

  async fillWindow(capacity: number): Promise<void> {
    if (this.isAtEnd || this.length === capacity) return;
    const { buffer } = this.window;
    this.length += await this.source.read(buffer.subarray(this.length, capacity));
    this.isAtEnd = this.length < capacity;
    if (this.isAtEnd && buffer[this.length - 1] !== LINE_FEED) buffer[this.length++] = LINE_FEED;
    this.isFastq ||= buffer[0] === FASTQ_MARKER;
  }

  /** True if only white space is left in the file. */
  get isExhausted(): boolean {
    return this.isAtEnd && !this.window.buffer.toString('latin1', 0, this.length).trim();
  }

  /** Finds the longest run of at most `maxCount` whole records at the start of the window. */
  findRecords(maxCount: number): { count: number; byteCount: number } {
    const { isFastq } = this;
    const { buffer } = this.window;
    const { byteOffset } = buffer;
    let end = this.length;
    // A FASTA record ends where the next one starts.
    if (this.isAtEnd && !isFastq) buffer[end++] = FASTA_MARKER;
    buffer.fill(LINE_FEED, end, end + PADDING_BYTES / 2);
    kernel ??= loadKernel<Kernel>('record-boundaries', getThreadHeap().memory);
    const byteCount = kernel.skipRecords(byteOffset, byteOffset + end, maxCount, isFastq) - byteOffset;
    return { count: kernel.recordCount.value, byteCount };
  }

  peekText(byteCount: number): Uint8Array {
    return this.window.buffer.subarray(0, byteCount);
  }

  /** Hands over the window's buffer, and continues in another after the first `byteCount` bytes. */
  takeText(byteCount: number): { text: Uint8Array; lease: Lease } {
    const { buffer, lease } = this.window;
    this.window = bufferPool.acquire();
    this.length = copyBytes(buffer.subarray(byteCount, this.length), this.window.buffer);
    return { text: buffer.subarray(0, byteCount), lease };
  }

  [Symbol.dispose](): void {
    this.source.close();
    endLease(this.window.lease);
  }
}

function startsInterleaved(file: string, splitter: RecordSplitter): boolean {
  const { count, byteCount } = splitter.findRecords(PROBE_RECORD_COUNT);
  return (
    count > 0 && isInterleaved(parseRecords(splitter.peekText(byteCount), file, 0, {}), splitter.isFastq)
  );
}

/** Yields the leading records that can be split. Returns whether those are all the records. */
async function* splitRecords(files: string[], options: ReadOptions): AsyncGenerator<RawBatch, boolean> {
  using resources = new DisposableStack();
  const splitters: RecordSplitter[] = [];
  const mates = files.length === 2 ? 2 : 1;
  for (const file of files)
    splitters.push(resources.use(new RecordSplitter(await openSource(file, options))));
  for (let first = 0, batchIndex = 0; ; batchIndex++) {
    // Under half of FASTQ text is bases.
    const rangeBytes =
      splitters[0].isFastq && batchIndex >= SMALL_BATCH_COUNT ? MAX_RANGE_BYTES : BATCH_BASES;
    for (const splitter of splitters) await splitter.fillWindow(rangeBytes / mates);
    if (first === 0 && mates === 1 && startsInterleaved(files[0], splitters[0])) return false;
    const runs = splitters.map((splitter) => splitter.findRecords(BATCH_RECORDS - 1));
    const count = Math.min(...runs.map((run) => run.count));
    if (count === 0) return splitters.every((splitter) => splitter.isExhausted);
    const ranges = splitters.map((splitter, mate) => {
      const { byteCount } = runs[mate].count === count ? runs[mate] : splitter.findRecords(count);
      return { file: files[mate], ...splitter.takeText(byteCount) };
    });
    let isAbandoned = true;
    try {
      yield { first, count, mates, ranges, firstInFile: first, options: { qualities: options.qualities } };
      isAbandoned = false;
    } finally {
      if (isAbandoned) for (const { lease } of ranges) endLease(lease);
    }
    first += count;
  }
}

/** Yields the records of `readBatches`, unparsed where possible. */
export async function* readRawBatches(
  files: string[],
  options: ReadOptions,
): AsyncGenerator<RawBatch | Batch> {
  let [recordCount, byteCount] = [0, 0];
  const onBytes = (addedBytes: number) => {
    byteCount += addedBytes;
    options.onBytes?.(addedBytes);
  };
  await using batches = splitRecords(files, { ...options, onBytes });
  for (;;) {
    const { done, value } = await batches.next();
    if (done && value) return;
    if (done) break;
    recordCount += value.count;
    yield value;
  }
  // The general reader starts again, so that it also reports each error with its record.
  options.onBytes?.(-byteCount);
  if (recordCount === 0) return yield* readBatches(files, options);
  for await (const batch of readBatches(files, { ...options, qualities: true })) {
    const skippedCount = Math.max(0, recordCount - batch.first);
    if (skippedCount >= batch.count) continue;
    const remainder = sliceBatch(batch, skippedCount, batch.count);
    // A paired batch's `qualitySum` may include reads of its neighbours, so it is computed again.
    const qualitySum = remainder.qualities?.reduce((sum, quality) => sum + quality - PHRED_OFFSET, 0) ?? 0;
    yield { ...remainder, qualitySum };
  }
}

/** Parses `raw`, and ends its leases. */
export async function parseRawBatch({ first, ranges, firstInFile, options }: RawBatch): Promise<Batch> {
  let batches: Batch[];
  try {
    batches = ranges.map(({ file, text }) => parseRecords(text, file, firstInFile, options));
  } finally {
    for (const { lease } of ranges) endLease(lease);
  }
  if (batches.length === 1) return { ...batches[0], first };
  const createCursor = (mate: number) => new RecordCursor(ranges[mate].file, [batches[mate]].values());
  const pairs =
    interleaveMates(batches[0], batches[1]) ??
    (await Array.fromAsync(joinMates(createCursor(0), createCursor(1))))[0];
  for (const batch of batches) releaseArrays(...Object.values(batch));
  return { ...pairs, first };
}
