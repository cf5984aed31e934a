import { on } from 'node:events';
import { createGunzip, type Gunzip } from 'node:zlib';
import { InputError } from '../contract/common/failure.ts';
import { LIMITS } from '../contract/common/limits.ts';

/**
 * zlib runs on the thread pool but waits for the job's thread to submit each input chunk, so chunks are
 * large.
 */
const MAX_INPUT_CHUNK_BYTES = 1 << 19;
const MIN_INPUT_CHUNK_BYTES = 1 << 14;
const TYPICAL_COMPRESSION_RATIO = 3;
const OUTPUT_SLICE_BYTES = 1 << 16;

const ZLIB_ERROR_MESSAGES: Record<string, string> = {
  Z_BUF_ERROR: 'the gzip data ends early: the file is truncated. Copy or download it again.',
  Z_DATA_ERROR:
    'the gzip data is corrupt: it fails its checksum or cannot be decoded. Copy or download it again.',
};
const EXPANSION_LIMIT_MESSAGE = `the gzip data expands over ${LIMITS.expansion} times, which exceeds the limit. If you trust the file, decompress it first.`;

/** Fills `target` and returns the number of bytes read. A value below `target.length` means end of input. */
export type ReadFunction = (target: Buffer) => number | Promise<number>;

/**
 * Detaches an output buffer that zlib has filled and will not reuse. Garbage-collecting these costs several
 * percent of a job's time. Small buffers are skipped because they may belong to Node's shared pool.
 */
function releaseIfConsumed({ buffer, byteOffset, length }: Buffer<ArrayBuffer>): void {
  if (buffer.byteLength >= MAX_INPUT_CHUNK_BYTES && byteOffset + length === buffer.byteLength)
    buffer.transfer(0);
}

/** Decompresses one file of any number of gzip members. */
export class Inflater {
  /** Estimated number of compressed bytes behind the output so far; exact at end of input. */
  consumedBytes = 0;
  private readonly file: string;
  private readonly fileSize: number;
  private readonly inputChunkBytes: number;
  private readonly gunzip: Gunzip;

  constructor(file: string, fileSize: number) {
    this.file = file;
    this.fileSize = fileSize;
    this.inputChunkBytes = Math.max(MIN_INPUT_CHUNK_BYTES, Math.min(MAX_INPUT_CHUNK_BYTES, fileSize + 1));
    const chunkSize = TYPICAL_COMPRESSION_RATIO * this.inputChunkBytes;
    const options = { chunkSize, readableHighWaterMark: chunkSize };
    // Errors that occur after the consumer has stopped reading are ignored.
    this.gunzip = createGunzip(options).on('error', () => {});
  }

  /** Double buffering: reads into one buffer while zlib decompresses the other. */
  private async writeInput(read: ReadFunction): Promise<void> {
    const { gunzip, inputChunkBytes } = this;
    const buffers = [Buffer.allocUnsafeSlow(inputChunkBytes), Buffer.allocUnsafeSlow(inputChunkBytes)];
    let pendingWrite: Promise<unknown> | undefined;
    // Chunks start small, because many callers read only the first records.
    for (let size = MIN_INPUT_CHUNK_BYTES, isFull = true; isFull && !gunzip.destroyed; size *= 2) {
      const buffer = buffers.reverse()[0].subarray(0, Math.min(size, inputChunkBytes));
      const bytesRead = await read(buffer);
      isFull = bytesRead === buffer.length;
      const previousWrite = pendingWrite;
      pendingWrite = new Promise((resolve) => gunzip.write(buffer.subarray(0, bytesRead), resolve));
      await previousWrite;
    }
    gunzip.end();
  }

  /** Each yielded buffer is valid only until the next iteration. */
  async *inflate(read: ReadFunction): AsyncGenerator<Buffer> {
    const { gunzip, file } = this;
    // Iterating over the stream itself would concatenate its buffered chunks, which copies all output once
    // more.
    const chunks = on(gunzip, 'data', { highWaterMark: 1, close: ['end'] });
    let [inflatedBytes, yieldedBytes] = [0, 0];
    gunzip.on('data', (chunk: Buffer) => (inflatedBytes += chunk.length));
    // A read error or a zlib error destroys `gunzip`, and is thrown by the loop below.
    this.writeInput(read).catch((error: Error) => gunzip.destroy(error));
    try {
      for await (const [chunk] of chunks as AsyncIterable<[Buffer<ArrayBuffer>]>) {
        const expansionRatio = (inflatedBytes + gunzip.readableLength) / gunzip.bytesWritten;
        if (yieldedBytes > LIMITS.expansionGrace && expansionRatio > LIMITS.expansion)
          throw new InputError(EXPANSION_LIMIT_MESSAGE, { file });
        for (let offset = 0; offset < chunk.length; offset += OUTPUT_SLICE_BYTES) {
          const slice = chunk.subarray(offset, offset + OUTPUT_SLICE_BYTES);
          this.consumedBytes = Math.max(
            this.consumedBytes,
            Math.floor((yieldedBytes += slice.length) / expansionRatio),
          );
          yield slice;
        }
        releaseIfConsumed(chunk);
      }
    } catch (error) {
      const message = ZLIB_ERROR_MESSAGES[(error as NodeJS.ErrnoException).code ?? ''];
      throw message ? new InputError(message, { file }) : error;
    }
    // zlib stops silently at a zero byte where another member could begin.
    if (gunzip.bytesWritten < this.fileSize) throw new InputError(ZLIB_ERROR_MESSAGES.Z_DATA_ERROR, { file });
    this.consumedBytes = this.fileSize;
  }

  close(): void {
    this.gunzip.destroy();
  }
}
