import { ensureCapacity } from '../runtime/growable.ts';
import { BATCH_BASES, BATCH_RECORDS, type Batch } from './batch.ts';

/** Copies a byte range without creating a subarray view, which would cost more than the copy. */
const { copy } = Buffer.prototype;

/** Concatenated byte strings in a growable buffer. */
class ByteStringBuffer {
  private bytes = new Uint8Array(0);
  private starts = [0];
  length = 0;

  append(source: Uint8Array, startOffset: number, endOffset: number): void {
    const end = this.length + endOffset - startOffset;
    this.bytes = ensureCapacity(this.bytes, end);
    copy.call(source, this.bytes, this.length, startOffset, endOffset);
    this.starts.push((this.length = end));
  }

  /** Returns copies of the bytes and start offsets, and resets the buffer. */
  flush(): [bytes: Uint8Array, starts: Uint32Array] {
    const copiedBytes = new Uint8Array(this.bytes.subarray(0, this.length));
    const starts = new Uint32Array(this.starts);
    this.starts = [0];
    this.length = 0;
    return [copiedBytes, starts];
  }
}

/** Builds new batches from records of single-read batches. */
export class BatchBuilder {
  /** Number of records added so far, over all batches. */
  totalRecordCount = 0;
  qualitySum = 0;
  private firstRecordIndex = 0;
  private readonly mates: 1 | 2;
  private readonly bases = new ByteStringBuffer();
  private readonly qualities = new ByteStringBuffer();
  private readonly ids = new ByteStringBuffer();
  private readonly headers = new ByteStringBuffer();
  private sizes: number[] = [];
  private hasHeaders = false;
  private hasQualities = false;

  constructor(mates: 1 | 2) {
    this.mates = mates;
  }

  /**
   * Starts a record, removing the last `suffixLength` bytes of its id. Call `addSequence` once per mate next.
   */
  addRecord({ ids, idStarts, sizes }: Batch, record: number, suffixLength = 0): void {
    this.ids.append(ids, idStarts[record], idStarts[record + 1] - suffixLength);
    this.sizes.push(sizes?.[record] ?? 1);
    this.totalRecordCount++;
  }

  addSequence({ bases, starts, qualities, full }: Batch, record: number): void {
    this.bases.append(bases, starts[record], starts[record + 1]);
    this.hasQualities = !!qualities;
    this.hasHeaders = !!full;
    if (qualities) this.qualities.append(qualities, starts[record], starts[record + 1]);
    if (full) this.headers.append(full.headers, full.headerStarts[record], full.headerStarts[record + 1]);
  }

  get count(): number {
    return this.totalRecordCount - this.firstRecordIndex;
  }

  get isFull(): boolean {
    return (
      Math.max(this.bases.length, this.ids.length, this.headers.length) >= BATCH_BASES ||
      this.count >= BATCH_RECORDS
    );
  }

  flush(): Batch {
    const { firstRecordIndex, count, mates, qualitySum, sizes } = this;
    const [bases, starts] = this.bases.flush();
    const [ids, idStarts] = this.ids.flush();
    const batch: Batch = { first: firstRecordIndex, count, mates, bases, starts, ids, idStarts, qualitySum };
    if (sizes.some((size) => size !== 1)) batch.sizes = new Uint32Array(sizes);
    if (this.hasQualities) [batch.qualities] = this.qualities.flush();
    if (this.hasHeaders) {
      const [headers, headerStarts] = this.headers.flush();
      batch.full = { headers, headerStarts };
    }
    this.firstRecordIndex = this.totalRecordCount;
    this.qualitySum = 0;
    this.sizes = [];
    return batch;
  }
}
