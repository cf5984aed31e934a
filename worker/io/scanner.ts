/** Wraps kernels/records.ts: parses chunks of FASTA or FASTQ into batches of single records. */
import { InputError } from '../contract/common/failure.ts';
import { LIMITS } from '../contract/common/limits.ts';
import { copyBytes, getThreadHeap, loadKernel, type Heap } from '../runtime/heap.ts';
import { assertMemoryAvailable, releaseArrays } from '../runtime/memory.ts';
import { BATCH_BASES, BATCH_RECORDS, LONG_RECORD_BYTES, type Batch } from './batch.ts';
import { formatScanError } from './scan-errors.ts';

type KernelGlobal =
  'bases' | 'qualities' | 'ids' | 'headers' | 'lengths' | 'qualitySum' | 'gaps' | 'marker' | 'fault';

interface Kernel extends Record<KernelGlobal, { value: number }> {
  resetScanner(baseLimit: number, headerLimit: number): void;
  setOutputOffsets(bases: number, qualities: number, ids: number, headers: number, lengths: number): void;
  scanChunk(offset: number, endOffset: number): number;
  finishScan(): void;
  accumulateLengths(firstLength: number, recordCount: number, starts: number): void;
}

/** Small enough to stay in the CPU cache between reading, checksumming and scanning. */
const CHUNK_BYTES = 1 << 18;
/** The most text that `parseRecords` takes. */
export const MAX_RANGE_BYTES = 1.5 * BATCH_BASES;
const PADDING_BYTES = 32;
const [BASES, ID, HEADER, FIELD_COUNT] = [0, 1, 2, 3];
const FASTQ_MARKER = '@'.charCodeAt(0);
const GAP = '-'.charCodeAt(0);
export const PHRED_OFFSET = 33;
const MAX_PENDING_BYTES = LIMITS.bases + 4 * BATCH_BASES;
const SIZE_ANNOTATION = ';size=';

function allocateBuffer(heap: Heap, length: number): Buffer {
  const { buffer, byteOffset } = heap.allocate(Uint8Array, length + PADDING_BYTES);
  return Buffer.from(buffer, byteOffset, length);
}

/**
 * One output buffer of the kernel. Bytes of an incomplete record move to `pending`, so the buffer has a
 * fixed size.
 */
class OutputColumn {
  readonly buffer: Buffer;
  private readonly endPointer: { value: number };
  /** It grows in place, so a chromosome is in memory once. */
  private pending: ArrayBuffer | undefined;
  pendingBytes = 0;

  constructor(heap: Heap, endPointer: { value: number }, batchBytes: number) {
    this.buffer = allocateBuffer(heap, batchBytes + CHUNK_BYTES);
    this.endPointer = endPointer;
  }

  get usedBytes(): number {
    return this.endPointer.value - this.buffer.byteOffset;
  }

  get chunks(): Uint8Array[] {
    const written = this.buffer.subarray(0, this.usedBytes);
    return this.pending ? [new Uint8Array(this.pending, 0, this.pendingBytes), written] : [written];
  }

  /** Returns the first `length` bytes in a buffer that the caller owns. Call `discardPrefix` next. */
  takePrefix(length: number): Uint8Array {
    const { pending, pendingBytes } = this;
    if (pending && pendingBytes > LONG_RECORD_BYTES) {
      this.pending = undefined;
      pending.resize(length);
      copyBytes(this.buffer, new Uint8Array(pending, pendingBytes, length - pendingBytes));
      return new Uint8Array(pending, 0, length);
    }
    const bytes = Buffer.allocUnsafeSlow(length);
    this.chunks.reduce((offset, part) => offset + copyBytes(part, bytes.subarray(offset)), 0);
    return new Uint8Array(bytes.buffer, 0, length);
  }

  /** Discards the first `length` bytes (0, or up to a record boundary) and moves the remainder to `pending`. */
  discardPrefix(length: number): void {
    const remainder = this.buffer.subarray(length && length - this.pendingBytes, this.usedBytes);
    if (length) this.clear();
    if (remainder.length === 0) return;
    const pending = (this.pending ??= new ArrayBuffer(0, { maxByteLength: MAX_PENDING_BYTES }));
    const endOffset = this.pendingBytes + remainder.length;
    if (endOffset > pending.byteLength) pending.resize(endOffset);
    copyBytes(remainder, new Uint8Array(pending, this.pendingBytes, remainder.length));
    this.pendingBytes = endOffset;
  }

  clear(): void {
    if (this.pending && this.pending.byteLength > BATCH_BASES) this.pending.resize(0);
    this.pendingBytes = 0;
  }
}

/** The optional parts of a batch, as in `ReadOptions`. */
type ColumnOptions = { full?: boolean; qualities?: boolean };

export class Scanner {
  /** Input buffer. The caller fills it, then calls `scanChunk`. */
  readonly chunk: Buffer;
  private readonly kernel: Kernel;
  private readonly lengths: Uint32Array;
  private readonly columns: Record<'bases' | 'qualities' | 'ids' | 'headers', OutputColumn>;
  private readonly starts: Uint32Array;
  private readonly batchBytes: number;
  private file = '';
  private firstRecordIndex = 0;

  /** A batch is full once one of its columns has `batchBytes`. */
  constructor(batchBytes = BATCH_BASES) {
    this.batchBytes = batchBytes;
    const heap = getThreadHeap();
    const kernel = (this.kernel = loadKernel<Kernel>('records', heap.memory));
    this.chunk = allocateBuffer(heap, CHUNK_BYTES);
    this.lengths = heap.allocate(Uint32Array, FIELD_COUNT * (BATCH_RECORDS + CHUNK_BYTES));
    this.starts = heap.allocate(Uint32Array, BATCH_RECORDS + CHUNK_BYTES + 1);
    this.columns = {
      bases: new OutputColumn(heap, kernel.bases, batchBytes),
      qualities: new OutputColumn(heap, kernel.qualities, batchBytes),
      ids: new OutputColumn(heap, kernel.ids, batchBytes),
      headers: new OutputColumn(heap, kernel.headers, batchBytes),
    };
  }

  /** Resets all state, to scan `file` from the record at `firstRecordIndex`. */
  beginFile(file: string, firstRecordIndex = 0): void {
    this.file = file;
    this.firstRecordIndex = firstRecordIndex;
    for (const column of Object.values(this.columns)) column.clear();
    this.kernel.resetScanner(LIMITS.bases, LIMITS.headerBytes);
    this.resetOutputOffsets();
  }

  private resetOutputOffsets(): void {
    const [bases, qualities, ids, headers] = Object.values(this.columns).map(
      ({ buffer }) => buffer.byteOffset,
    );
    this.kernel.setOutputOffsets(bases, qualities, ids, headers, this.lengths.byteOffset);
  }

  private get recordCount(): number {
    return (
      (this.kernel.lengths.value - this.lengths.byteOffset) / (FIELD_COUNT * this.lengths.BYTES_PER_ELEMENT)
    );
  }

  get isInLongRecord(): boolean {
    return this.columns.bases.pendingBytes > LONG_RECORD_BYTES;
  }

  get isFastq(): boolean {
    return this.kernel.marker.value === FASTQ_MARKER;
  }

  /** Scans the first `length` bytes of `chunk`. Returns a batch when one is full, and at the last chunk. */
  scanChunk(length: number, isLastChunk: boolean, options: ColumnOptions): Batch | undefined {
    const { kernel, chunk } = this;
    new Uint8Array(chunk.buffer)[chunk.byteOffset + length] = 0;
    const stopOffset = kernel.scanChunk(chunk.byteOffset, chunk.byteOffset + length) - chunk.byteOffset;
    if (isLastChunk && !kernel.fault.value) kernel.finishScan();
    if (kernel.fault.value) throw this.createScanError(chunk.subarray(0, length), stopOffset);
    const isFull = Object.values(this.columns).some(({ usedBytes }) => usedBytes >= this.batchBytes);
    if (isLastChunk || isFull || this.recordCount >= BATCH_RECORDS) return this.flushBatch(options);
  }

  private computeStartOffsets(field: number): Uint32Array {
    const { lengths, starts, recordCount } = this;
    this.kernel.accumulateLengths(
      lengths.byteOffset + lengths.BYTES_PER_ELEMENT * field,
      recordCount,
      starts.byteOffset,
    );
    return starts.slice(0, recordCount + 1);
  }

  private flushBatch({ full, qualities: keepsQualities = full }: ColumnOptions): Batch | undefined {
    const { recordCount, firstRecordIndex, isFastq } = this;
    const { bases, qualities, ids, headers } = this.columns;
    const [starts, idStarts, headerStarts] = [BASES, ID, HEADER].map((field) =>
      this.computeStartOffsets(field),
    );
    const baseCount = starts[recordCount];
    let batch: Batch | undefined;
    if (recordCount) {
      const hasGaps = this.kernel.gaps.value > 0;
      const headerBytes = headers.takePrefix(headerStarts[recordCount]);
      const scores = isFastq && (keepsQualities || hasGaps) ? qualities.takePrefix(baseCount) : undefined;
      batch = {
        first: firstRecordIndex,
        count: recordCount,
        mates: 1,
        bases: bases.takePrefix(baseCount),
        starts,
        ids: ids.takePrefix(idStarts[recordCount]),
        idStarts,
        qualitySum: this.kernel.qualitySum.value,
      };
      if (hasGaps) removeGaps(batch, scores!);
      const sizes = this.parseSizeAnnotations(Buffer.from(headerBytes.buffer), headerStarts);
      if (sizes) batch.sizes = sizes;
      if (keepsQualities && scores) batch.qualities = scores.subarray(0, batch.bases.length);
      if (full) batch.full = { headers: headerBytes, headerStarts };
      else releaseArrays(headerBytes);
    }
    bases.discardPrefix(baseCount);
    qualities.discardPrefix(isFastq ? baseCount : 0);
    ids.discardPrefix(idStarts[recordCount]);
    headers.discardPrefix(headerStarts[recordCount]);
    const pendingQualitySum = batch ? 0 : this.kernel.qualitySum.value;
    this.resetOutputOffsets();
    this.kernel.qualitySum.value = pendingQualitySum;
    this.firstRecordIndex += recordCount;
    // Until the next call, the record's bases and qualities grow by about one batch each.
    if (bases.pendingBytes > BATCH_BASES) {
      const location = { file: this.file, record: this.firstRecordIndex + 1 };
      assertMemoryAvailable(2 * BATCH_BASES, 'reading this long sequence', location);
    }
    return batch;
  }

  /**
   * Parses the `;size=N` abundances that USEARCH and VSEARCH write into the headers of dereplicated reads.
   */
  private parseSizeAnnotations(headers: Buffer, starts: Uint32Array): Uint32Array | undefined {
    if (!headers.includes(SIZE_ANNOTATION)) return;
    return starts.subarray(1).map((end, record) => {
      const sizeText = /;size=([^;\s]*)/.exec(headers.toString('latin1', starts[record], end))?.[1] ?? '1';
      if (/^\d+$/.test(sizeText) && Number(sizeText) < 2 ** 32) return Number(sizeText);
      throw new InputError(`"${SIZE_ANNOTATION}" must be followed by a whole number of reads, below 2^32.`, {
        file: this.file,
        record: this.firstRecordIndex + record + 1,
      });
    });
  }

  private createScanError(chunk: Buffer, offset: number): InputError {
    const { file, recordCount } = this;
    if (!this.kernel.marker.value) {
      const hint = chunk[offset] === '<'.charCodeAt(0) ? ' It looks like a web page: download it again.' : '';
      return new InputError(`this is neither FASTA nor FASTQ: it does not start with ">" or "@".${hint}`, {
        file,
      });
    }
    const idStart = this.computeStartOffsets(ID)[recordCount];
    const id = Buffer.concat(this.columns.ids.chunks).toString('utf8', idStart, idStart + 80);
    const message = formatScanError(this.kernel.fault.value, chunk, offset, this.isFastq);
    return new InputError(message, { file, record: this.firstRecordIndex + recordCount + 1, id });
  }
}

let rangeScanner: Scanner | undefined;

/** Parses `text`: whole records, fewer than BATCH_RECORDS and in at most MAX_RANGE_BYTES. */
export function parseRecords(
  text: Uint8Array,
  file: string,
  firstRecordIndex: number,
  options: ColumnOptions,
): Batch {
  const scanner = (rangeScanner ??= new Scanner(MAX_RANGE_BYTES + 1));
  scanner.beginFile(file, firstRecordIndex);
  for (let offset = 0; ; offset += CHUNK_BYTES) {
    const isLastChunk = offset + CHUNK_BYTES >= text.length;
    const batch = scanner.scanChunk(copyBytes(text.subarray(offset), scanner.chunk), isLastChunk, options);
    if (isLastChunk) return batch!;
  }
}

/** Removes gap characters and their qualities from FASTQ records, in place. */
function removeGaps(batch: Batch, qualities: Uint8Array): void {
  const { bases, starts } = batch;
  let outputOffset = 0;
  for (let record = 0, offset = 0; record < batch.count; record++) {
    for (; offset < starts[record + 1]; offset++) {
      if (bases[offset] === GAP) {
        batch.qualitySum -= qualities[offset] - PHRED_OFFSET;
      } else {
        bases[outputOffset] = bases[offset];
        qualities[outputOffset++] = qualities[offset];
      }
    }
    starts[record + 1] = outputOffset;
  }
  batch.bases = bases.subarray(0, outputOffset);
}
