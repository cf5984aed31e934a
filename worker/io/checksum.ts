/**
 * zlib-compatible CRC-32 for long inputs. In some Node builds, `zlib.crc32` is slower than parsing the same
 * bytes.
 */
import { crc32 } from 'node:zlib';
import { copyBytes, getThreadHeap, loadKernel } from '../runtime/heap.ts';

const BLOCK_BYTES = 16;
/** Length in bytes of a message after folding: see kernels/checksum.ts. */
const REMAINDER_BYTES = 300 * BLOCK_BYTES;
const CHUNK_BYTES = 1 << 18;
/** zlib inverts the seed, so this value starts from an all-zero register. */
const ZERO_REGISTER_SEED = 0xffffffff;

function createCrcReducer(): (chunk: Buffer, previousCrc: number) => number {
  const heap = getThreadHeap();
  const { foldBlocks } = loadKernel<{
    foldBlocks(offset: number, endOffset: number, inputOffset: number, sourceOffset: number): void;
  }>('checksum', heap.memory);
  // The leading zero padding represents the blocks before the first.
  const { buffer, byteOffset } = heap
    .allocate(Uint8Array, REMAINDER_BYTES + CHUNK_BYTES + REMAINDER_BYTES)
    .subarray(REMAINDER_BYTES);
  const [workBuffer, remainder] = [
    Buffer.from(buffer, byteOffset, CHUNK_BYTES),
    Buffer.from(buffer, byteOffset + CHUNK_BYTES, REMAINDER_BYTES),
  ];
  return (chunk, previousCrc) => {
    const foldedByteCount = chunk.length - REMAINDER_BYTES;
    const isInHeap = heap.contains(chunk);
    copyBytes(chunk.subarray(0, isInHeap ? BLOCK_BYTES : foldedByteCount), workBuffer);
    copyBytes(chunk.subarray(foldedByteCount), remainder);
    workBuffer.fill(0, foldedByteCount, chunk.length);
    // The first block takes the seed, and its source blocks are zero.
    workBuffer.writeInt32LE(workBuffer.readInt32LE() ^ ~previousCrc);
    const [second, end] = [byteOffset + BLOCK_BYTES, byteOffset + foldedByteCount];
    foldBlocks(second, end, isInHeap ? chunk.byteOffset + BLOCK_BYTES : second, second);
    foldBlocks(remainder.byteOffset, remainder.byteOffset + REMAINDER_BYTES, remainder.byteOffset, end);
    return crc32(remainder, ZERO_REGISTER_SEED);
  };
}

let crcReducer: ReturnType<typeof createCrcReducer> | undefined;

export function computeCrc32(bytes: Uint8Array, previousCrc = 0): number {
  let offset = 0;
  while (bytes.length - offset > 4 * REMAINDER_BYTES) {
    const length = Math.min(CHUNK_BYTES, bytes.length - offset - (bytes.length % BLOCK_BYTES));
    previousCrc = (crcReducer ??= createCrcReducer())(
      Buffer.from(bytes.buffer, bytes.byteOffset + offset, length),
      previousCrc,
    );
    offset += length;
  }
  return offset < bytes.length ? crc32(bytes.subarray(offset), previousCrc) : previousCrc;
}
