import { ensureCapacity } from '../runtime/growable.ts';
import { getRecordId, type Batch } from './batch.ts';
import { escapeSpreadsheetText } from './delimited.ts';

export const TAB = 9;
export const NEWLINE = 10;
const ZERO = 48;
/** Below this byte count, a loop copies faster than `TypedArray.set`. */
const MIN_BULK_COPY_BYTES = 24;

/** Bytes that cannot start a spreadsheet formula. An id with another first byte is escaped as a string. */
const SAFE_FIRST_BYTES = Uint8Array.from({ length: 256 }, (_, byte) => +/\w/.test(String.fromCharCode(byte)));

/** Builds the lines of per-read formats as bytes, which is faster than millions of strings. */
export class ByteWriter {
  private buffer = new Uint8Array(0);
  private length = 0;
  private expectedBytes = 1 << 12;

  private reserveCapacity(byteCount: number): void {
    if (this.length + byteCount <= this.buffer.length) return;
    this.buffer = ensureCapacity(this.buffer, Math.max(this.expectedBytes, this.length + byteCount));
  }

  writeByte(byte: number): this {
    this.reserveCapacity(1);
    this.buffer[this.length++] = byte;
    return this;
  }

  writeBytes(source: Uint8Array, start = 0, end = source.length): this {
    const byteCount = end - start;
    this.reserveCapacity(byteCount);
    const { buffer, length } = this;
    if (byteCount < MIN_BULK_COPY_BYTES)
      for (let i = 0; i < byteCount; i++) buffer[length + i] = source[start + i];
    else buffer.set(byteCount === source.length ? source : source.subarray(start, end), length);
    this.length += byteCount;
    return this;
  }

  /** Writes `text` as Latin-1. */
  writeText(text: string): this {
    this.reserveCapacity(text.length);
    for (let i = 0; i < text.length; i++) this.buffer[this.length++] = text.charCodeAt(i);
    return this;
  }

  /** Writes `value`, an unsigned integer below 2^32, in decimal. */
  writeInteger(value: number): this {
    let digitCount = 1;
    for (let power = 10; power <= value; power *= 10) digitCount++;
    this.reserveCapacity(digitCount);
    for (
      let offset = this.length + digitCount - 1;
      offset >= this.length;
      offset--, value = (value / 10) >>> 0
    ) {
      this.buffer[offset] = ZERO + (value % 10);
    }
    this.length += digitCount;
    return this;
  }

  /** Writes the id of `record`, escaped for spreadsheets. */
  writeId(batch: Pick<Batch, 'ids' | 'idStarts'>, record: number): this {
    const { ids, idStarts } = batch;
    return SAFE_FIRST_BYTES[ids[idStarts[record]]]
      ? this.writeBytes(ids, idStarts[record], idStarts[record + 1])
      : this.writeBytes(Buffer.from(escapeSpreadsheetText(getRecordId(batch, record))));
  }

  /** Returns the written bytes and resets the writer. */
  takeBytes(): Uint8Array {
    const written = Buffer.from(this.buffer.buffer, 0, this.length);
    this.expectedBytes = this.length + (this.length >> 3);
    this.buffer = new Uint8Array(0);
    this.length = 0;
    return written;
  }
}

/** Returns a lookup that UTF-8-encodes `getText(index)` on first use and caches it. */
export function createEncodedTextCache(
  textCount: number,
  getText: (index: number) => string,
): (index: number) => Uint8Array {
  const encoded = new Array<Uint8Array | undefined>(textCount).fill(undefined);
  return (index) => (encoded[index] ??= Buffer.from(getText(index)));
}
