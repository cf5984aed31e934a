import { createReadStream } from 'node:fs';
import { pipeline } from 'node:stream';
import { createInflateRaw } from 'node:zlib';
import yauzl, { type Entry } from 'yauzl';
import { InputError } from '../contract/common/failure.ts';
import type { ArchiveEntry } from './archive.ts';
import { computeCrc32 } from './checksum.ts';

/** yauzl's own streams use 16 KiB chunks, each of which costs a round trip to the thread pool. */
const CHUNK_BYTES = 1 << 19;

async function findDataOffset(archive: string, entry: Entry): Promise<number> {
  const zipFile = await yauzl.openPromise(archive);
  try {
    return (await zipFile.readLocalFileHeaderPromise(entry, { minimal: true })).fileDataStart;
  } finally {
    zipFile.close();
  }
}

async function* readEntryChunks(archive: string, entry: Entry): AsyncGenerator<Buffer> {
  const { fileName, compressedSize, uncompressedSize, compressionMethod } = entry;
  if (!entry.canDecodeFileData()) {
    const cause = entry.isEncrypted() ? 'is encrypted' : `uses zip compression method ${compressionMethod}`;
    throw new InputError(`"${fileName}" ${cause}, which Metamer does not read. Extract it first.`, {
      file: archive,
    });
  }
  if (uncompressedSize === 0) return;
  const start = await findDataOffset(archive, entry);
  const stored = createReadStream(archive, {
    start,
    end: start + compressedSize - 1,
    highWaterMark: CHUNK_BYTES,
  });
  // A pipeline error destroys the last stream, and is thrown by the loop.
  const chunks = compressionMethod
    ? pipeline(stored, createInflateRaw({ chunkSize: CHUNK_BYTES }), () => {})
    : stored;
  let [byteCount, crc] = [0, 0];
  for await (const chunk of chunks) {
    if ((byteCount += chunk.length) > uncompressedSize) break;
    crc = computeCrc32(chunk, crc);
    yield chunk;
  }
  if (byteCount !== uncompressedSize || crc !== entry.crc32) throw new Error('size or CRC-32 mismatch');
}

export async function* readEntries(archive: string): AsyncGenerator<ArchiveEntry> {
  for await (const entry of (await yauzl.openPromise(archive)).eachEntry()) {
    const { fileName: name, uncompressedSize: bytes } = entry;
    if (!name.endsWith('/')) yield { name, bytes, readChunks: () => readEntryChunks(archive, entry) };
  }
}
