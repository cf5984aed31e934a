/**
 * Reads a file's content as UTF-8 bytes. Compression is detected from magic numbers, never from the file
 * name.
 */
import { closeSync, fstatSync, read, readSync, statSync } from 'node:fs';
import { promisify } from 'node:util';
import { InputError } from '../contract/common/failure.ts';
import type { FileFingerprint } from '../contract/data/files.ts';
import { listArchive, type ArchiveMember } from './archive.ts';
import { computeCrc32 } from './checksum.ts';
import { Inflater, type ReadFunction } from './gzip.ts';
import { findArchiveMember, parseLabelPath } from './inputs.ts';
import { createFingerprint, openFile, readRawTail } from './paths.ts';
import { findRecordConversion, getSampleLabel } from './read-conventions.ts';
import { formatRecord, rewriteRecords } from './record-text.ts';
import { assertSupportedFormat, isBam, isBgzf, isGzip, isZip } from './signatures.ts';

export interface SourceOptions {
  /**
   * Called with the number of on-disk bytes consumed since the last call. The values sum to the file size.
   */
  onBytes?(bytes: number): void;
  /** Called once the file has been read to its end and found unchanged. */
  onFile?(fingerprint: FileFingerprint): void;
}

export interface Source {
  read: ReadFunction;
  gzip: boolean;
  bam: boolean;
  close(): void;
}

const CHUNK_BYTES = 1 << 18;
/** Covers every magic number, and several short reads. */
const HEAD_BYTES = 1 << 13;
/**
 * A smaller read from the page cache is faster in this thread than on the thread pool. The inflater's reads are
 * smaller, so none is pending when it closes the file.
 */
const MIN_BACKGROUND_READ_BYTES = 3 << 18;

export function createFileChangedError(file: string): InputError {
  return new InputError(
    'this file was changed, moved or removed while it was being read. Try again once it is complete.',
    { file },
  );
}

const readInBackground = promisify(read);

/** Reads on-disk bytes. */
class RawFile {
  readonly path: string;
  bytesRead = 0;
  crc = 0;
  private descriptor: number | undefined;
  private readonly initialStats;

  constructor(path: string) {
    this.path = path;
    this.descriptor = openFile(path);
    this.initialStats = fstatSync(this.descriptor);
  }

  read: ReadFunction = async (target) => {
    let filledBytes = 0;
    if (this.descriptor !== undefined && target.length >= MIN_BACKGROUND_READ_BYTES)
      filledBytes = (await readInBackground(this.descriptor, target, 0, target.length, null)).bytesRead;
    while (this.descriptor !== undefined && filledBytes < target.length) {
      const byteCount = readSync(this.descriptor, target, filledBytes, target.length - filledBytes, null);
      if (byteCount === 0) this.close();
      filledBytes += byteCount;
    }
    this.crc = computeCrc32(target.subarray(0, filledBytes), this.crc);
    this.bytesRead += filledBytes;
    if (filledBytes < target.length) this.assertUnchanged();
    return filledBytes;
  };

  private assertUnchanged(): void {
    const { size, mtimeMs } = this.initialStats;
    const currentStats = statSync(this.path, { throwIfNoEntry: false });
    if (this.bytesRead !== size || currentStats?.size !== size || currentStats.mtimeMs !== mtimeMs)
      throw createFileChangedError(this.path);
  }

  get size(): number {
    return this.initialStats.size;
  }

  close(): void {
    if (this.descriptor !== undefined) closeSync(this.descriptor);
    this.descriptor = undefined;
  }
}

/** Reads the bytes of an archive member, as if it had been extracted. */
class MemberFile {
  bytesRead = 0;
  crc = 0;
  readonly size: number;
  readonly read: ReadFunction;
  private readonly chunks: AsyncGenerator<Buffer>;

  constructor(member: ArchiveMember) {
    this.size = member.bytes;
    this.chunks = member.readChunks();
    const read = createChunkReader(this.chunks);
    this.read = async (target) => {
      const filledBytes = await read(target);
      this.crc = computeCrc32(target.subarray(0, filledBytes), this.crc);
      this.bytesRead += filledBytes;
      return filledBytes;
    };
  }

  close(): void {
    void this.chunks.return(undefined);
  }
}

export async function* readChunks(read: ReadFunction): AsyncGenerator<Buffer> {
  for (let filledBytes = CHUNK_BYTES; filledBytes === CHUNK_BYTES;) {
    const chunk = Buffer.allocUnsafe(CHUNK_BYTES);
    filledBytes = await read(chunk);
    if (filledBytes) yield chunk.subarray(0, filledBytes);
  }
}

function createChunkReader(chunks: AsyncIterator<Buffer>): ReadFunction {
  let remainder: Buffer = Buffer.alloc(0);
  return async (target) => {
    let filledBytes = 0;
    while (filledBytes < target.length) {
      if (remainder.length === 0) {
        const next = await chunks.next();
        if (next.done) break;
        remainder = next.value;
      }
      const byteCount = remainder.copy(target, filledBytes);
      remainder = remainder.subarray(byteCount);
      filledBytes += byteCount;
    }
    return filledBytes;
  };
}

/** Returns the first HEAD_BYTES bytes, and a reader that replays them before the remaining input. */
async function peekHead(read: ReadFunction): Promise<[head: Buffer, read: ReadFunction]> {
  const buffer = Buffer.alloc(HEAD_BYTES);
  const head = buffer.subarray(0, await read(buffer));
  let remainder = head;
  const replayHead: ReadFunction = async (target) => {
    const byteCount = remainder.copy(target);
    remainder = remainder.subarray(byteCount);
    return byteCount + (await read(target.subarray(byteCount)));
  };
  return [head, (target) => (remainder.length ? replayHead(target) : read(target))];
}

async function* transcodeToUtf8(read: ReadFunction, encoding: string): AsyncGenerator<Buffer> {
  const decoder = new TextDecoder(encoding);
  for await (const chunk of readChunks(read)) yield Buffer.from(decoder.decode(chunk, { stream: true }));
  yield Buffer.from(decoder.decode());
}

function selectLabel(read: ReadFunction, file: string, label: string): ReadFunction {
  const latin1Label = Buffer.from(label).toString('latin1');
  return createChunkReader(
    rewriteRecords(
      readChunks(read),
      file,
      (record) => (getSampleLabel(record.header) === latin1Label ? formatRecord(record) : ''),
      latin1Label,
    ),
  );
}

const BYTE_ORDER_MARKS = { 'utf-8': 'efbbbf', 'utf-16le': 'fffe', 'utf-16be': 'feff' };

/** The caller must close the source in a `finally` block. */
export async function openSource(path: string, options: SourceOptions = {}): Promise<Source> {
  const { file: filePath, label } = parseLabelPath(path);
  const member = await findArchiveMember(filePath);
  const file = member ? new MemberFile(member) : new RawFile(filePath);
  let inflater: Inflater | undefined;
  let reportedBytes = 0;
  const close = () => {
    inflater?.close();
    file.close();
  };
  try {
    let [head, read] = await peekHead(file.read);
    const [gzip, bgzf] = [isGzip(head), isBgzf(head)];
    // This reports a corrupt archive as such.
    if (isZip(head) && !member) await listArchive(filePath);
    if (gzip) {
      inflater = new Inflater(path, file.size);
      [head, read] = await peekHead(createChunkReader(inflater.inflate(read)));
    }
    assertSupportedFormat(head, path);
    const byteOrderMark = Object.entries(BYTE_ORDER_MARKS).find(([, markHex]) =>
      head.toString('hex', 0, 3).startsWith(markHex),
    );
    if (byteOrderMark) read = createChunkReader(transcodeToUtf8(read, byteOrderMark[0]));
    const bam = isBam(head);
    if (bam) {
      // BGZF ends with an empty block, whose CRC-32 and size are 0.
      if (bgzf && !member && readRawTail(filePath, 8).some(Boolean))
        throw new InputError('the BAM file has no end-of-file block: it is truncated. Copy it again.', {
          file: path,
        });
      read = createChunkReader((await import('./bam.ts')).convertBam(readChunks(read), path));
    }
    const convert = findRecordConversion(path, head, head.length < HEAD_BYTES);
    if (convert) read = createChunkReader(rewriteRecords(readChunks(read), path, convert));
    if (label !== undefined) read = selectLabel(read, filePath, label);
    return {
      gzip,
      bam,
      close,
      async read(target) {
        const filledBytes = await read(target);
        const consumedBytes = inflater?.consumedBytes ?? file.bytesRead;
        options.onBytes?.(consumedBytes - reportedBytes);
        reportedBytes = consumedBytes;
        if (filledBytes < target.length) options.onFile?.(createFingerprint(path, file.bytesRead, file.crc));
        return filledBytes;
      },
    };
  } catch (error) {
    close();
    throw error;
  }
}

/** Reads the first 64 KiB of decoded text, for format detection. */
export async function readTextHead(path: string): Promise<{ text: string; gzip: boolean; bam: boolean }> {
  const source = await openSource(path);
  try {
    const head = Buffer.allocUnsafe(1 << 16);
    return { text: head.toString('utf8', 0, await source.read(head)), gzip: source.gzip, bam: source.bam };
  } finally {
    source.close();
  }
}
