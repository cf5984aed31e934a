/** Converts decompressed BAM to FASTQ text, as `samtools fastq` does. */
import { BamRecord } from '@gmod/bam';
import { InputError } from '../contract/common/failure.ts';
import { LIMITS } from '../contract/common/limits.ts';
import { ByteWriter } from './byte-writer.ts';

const MAGIC_BYTES = 4;
const FIXED_FIELD_BYTES = 32;
const MISSING_QUALITY = 0xff;
/** The Phred offset, 33, in each byte of a word. */
const PHRED_OFFSETS = 0x21212121;

/** Maps a byte of two 4-bit base codes to its two letters, as a little-endian word. */
function createLetterPairs(letters: string): Uint16Array {
  return Uint16Array.from(
    { length: 256 },
    (_, byte) => letters.charCodeAt(byte >> 4) | (letters.charCodeAt(byte & 15) << 8),
  );
}

const BASE_PAIRS = createLetterPairs('NACMGRSVTWYHKDBN');
const COMPLEMENT_PAIRS = createLetterPairs('NTGKCYSBAWRDMHVN');

/** Returns the header text and the offset of the first record, or undefined if `bytes` ends before it. */
function parseHeader(bytes: Buffer): { text: string; endOffset: number } | undefined {
  const readLength = (offset: number) => (offset + 4 <= bytes.length ? bytes.readUInt32LE(offset) : Infinity);
  const textEnd = MAGIC_BYTES + 4 + readLength(MAGIC_BYTES);
  let endOffset = textEnd + 4;
  for (let remaining = readLength(textEnd); remaining > 0 && endOffset <= bytes.length; remaining--)
    endOffset += 4 + readLength(endOffset) + 4;
  if (endOffset <= bytes.length)
    return { text: bytes.toString('latin1', MAGIC_BYTES + 4, textEnd), endOffset };
}

/** Returns views of one buffer for a line of `length` characters, with capacity to spare. */
function createLineBuffer(length: number) {
  const words = new Int32Array((length >> 1) + 2);
  return { words, halfWords: new Uint16Array(words.buffer), bytes: new Uint8Array(words.buffer) };
}

export class BamDecoder {
  private line = createLineBuffer(0);
  private readonly file: string;
  private readonly writer = new ByteWriter();
  private pendingChunks: Buffer[] = [];
  private pendingBytes = 0;
  /** Decoding resumes once this many bytes are pending, so a long record is concatenated only once. */
  private requiredBytes = 0;
  private headerText: string | undefined;
  private hasQualities: boolean | undefined;
  private recordCount = 0;

  constructor(file: string) {
    this.file = file;
  }

  /** Returns the text of the records that `chunk` completes, up to record `maxRecordCount`. */
  decode(chunk: Buffer, maxRecordCount = Infinity): Buffer {
    this.pendingChunks.push(chunk);
    if ((this.pendingBytes += chunk.length) < this.requiredBytes) return Buffer.alloc(0);
    const bytes = Buffer.concat(this.pendingChunks);
    const header = this.headerText === undefined ? parseHeader(bytes) : undefined;
    this.headerText ??= header?.text;
    if (this.headerText === undefined && bytes.length > LIMITS.tableBytes) throw this.createCorruptError();
    const remainder =
      this.headerText === undefined
        ? bytes
        : this.decodeRecords(bytes.subarray(header?.endOffset), maxRecordCount);
    [this.pendingChunks, this.pendingBytes] = [[remainder], remainder.length];
    const text = this.writer.takeBytes();
    return Buffer.from(text.buffer, text.byteOffset, text.length);
  }

  finish(): void {
    if (this.pendingBytes || this.headerText === undefined)
      throw this.createError('the BAM file ends in the middle of a record: it is truncated. Copy it again.');
  }

  /** Returns the bytes after the last complete record. */
  private decodeRecords(bytes: Buffer, maxRecordCount: number): Buffer {
    const view = new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
    let offset = 0;
    this.requiredBytes = 0;
    while (offset + 4 <= bytes.length && this.recordCount < maxRecordCount) {
      const recordBytes = 4 + bytes.readUInt32LE(offset);
      if (recordBytes < 4 + FIXED_FIELD_BYTES || recordBytes > 2 * LIMITS.bases)
        throw this.createCorruptError();
      if (offset + recordBytes > bytes.length) {
        this.requiredBytes = recordBytes;
        break;
      }
      const record = new BamRecord(bytes, offset, offset + recordBytes - 1, 0, view);
      offset += recordBytes;
      if (record.seq_length < 0 || record.tagsStart > offset) throw this.createCorruptError();
      // These repeat a read that has its own primary record.
      if (!record.isSecondary() && !record.isSupplementary()) this.writeRecord(record);
      this.recordCount++;
    }
    return bytes.subarray(offset);
  }

  private writeRecord(record: BamRecord): void {
    const { writer } = this;
    const { seq_length: length, NUMERIC_SEQ: packedBases, qual: scores } = record;
    if (record.isPaired() && /^@HD.*\tSO:coordinate/.test(this.headerText!))
      throw this.createError('the pairs are sorted by coordinate. Group the mates with "samtools collate".');
    const hasQualities = scores?.[0] !== MISSING_QUALITY;
    if ((this.hasQualities ??= hasQualities) && !hasQualities)
      throw this.createError('this record has no qualities, but earlier records do.');
    const mateSuffix = record.isPaired() ? (record.isRead2() ? '/2' : '/1') : '';
    // Dorado writes the kit and barcode here. Other programs write index sequences, which are not sample labels.
    const barcode = /barcode\d+$|^unclassified$/.exec(String(record.getTag('BC')))?.[0];
    writer.writeText(
      `${this.hasQualities ? '@' : '>'}${record.name}${mateSuffix}${barcode ? ` barcode=${barcode}` : ''}\n`,
    );
    const isReversed = record.isReverseComplemented();
    if (length + 4 > this.line.bytes.length) this.line = createLineBuffer(length);
    const { bytes, halfWords, words } = this.line;
    const letterPairs = isReversed ? COMPLEMENT_PAIRS : BASE_PAIRS;
    for (let i = 0; i < packedBases.length; i++) halfWords[i] = letterPairs[packedBases[i]];
    if (isReversed) bytes.subarray(0, length).reverse();
    writer.writeBytes(bytes, 0, length).writeText(this.hasQualities ? '\n+\n' : '\n');
    if (!this.hasQualities) return;
    bytes.set(scores ?? []);
    for (let i = 0; 4 * i < length; i++) words[i] += PHRED_OFFSETS;
    if (isReversed) bytes.subarray(0, length).reverse();
    writer.writeBytes(bytes, 0, length).writeText('\n');
  }

  private createError(message: string): InputError {
    return new InputError(message, { file: this.file, record: this.recordCount + 1 });
  }

  private createCorruptError(): InputError {
    return this.createError('the BAM data is corrupt: a length field is invalid. Copy the file again.');
  }
}

export async function* convertBam(chunks: AsyncIterable<Buffer>, file: string): AsyncGenerator<Buffer> {
  const decoder = new BamDecoder(file);
  for await (const chunk of chunks) yield decoder.decode(chunk);
  decoder.finish();
}
