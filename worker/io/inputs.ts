/**
 * Input paths. Besides a regular file, a path may name an archive member (`run.zip/a.fastq`) or the records
 * of one sample in a multiplexed file (`all.fasta/sample=gut`).
 */
import { createReadStream, statSync } from 'node:fs';
import { basename, dirname, join, resolve } from 'node:path';
import { InputError } from '../contract/common/failure.ts';
import type { FileFingerprint } from '../contract/data/files.ts';
import { getArchiveMember, isArchive, type ArchiveMember } from './archive.ts';
import { computeCrc32 } from './checksum.ts';

const LABEL_PREFIX = 'sample=';

function getStats(path: string) {
  try {
    return statSync(path, { throwIfNoEntry: false });
  } catch {
    return undefined;
  }
}

/** Returns the regular file that `path` is or continues, or undefined if there is none. */
export function findStoredFile(path: string): string | undefined {
  for (let current = resolve(path); current !== dirname(current); current = dirname(current)) {
    const stats = getStats(current);
    if (stats) return stats.isFile() ? current : undefined;
  }
}

export const inputExists = (path: string) => !!(getStats(path) ?? findStoredFile(path));

export const createLabelPath = (file: string, label: string) =>
  join(file, LABEL_PREFIX + encodeURIComponent(label));

/** Splits a path from `createLabelPath`. Any other path is returned as `file`. */
export function parseLabelPath(path: string): { file: string; label?: string } {
  const name = basename(path);
  if (!name.startsWith(LABEL_PREFIX) || getStats(path) || !findStoredFile(dirname(path)))
    return { file: path };
  return { file: dirname(path), label: decodeURIComponent(name.slice(LABEL_PREFIX.length)) };
}

/** Returns the archive that `path` continues, if any. */
export function findContainingArchive(path: string): string | undefined {
  const file = findStoredFile(path);
  return file && file !== resolve(path) && isArchive(file) ? file : undefined;
}

/** Returns undefined unless `path` continues the path of an archive. */
export async function findArchiveMember(path: string): Promise<ArchiveMember | undefined> {
  const archive = findContainingArchive(path);
  return archive === undefined ? undefined : getArchiveMember(archive, resolve(path));
}

/** Returns undefined if `path` is missing or is a directory. A label path has the size of its file. */
async function getInputSize(path: string): Promise<number | undefined> {
  const { file } = parseLabelPath(path);
  const stats = getStats(file);
  if (stats) return stats.isFile() ? stats.size : undefined;
  try {
    return (await findArchiveMember(file))?.bytes;
  } catch (error) {
    if (error instanceof InputError) return undefined;
    throw error;
  }
}

/** Sums input sizes. A missing input counts as 0 bytes, and fails when it is read. */
export async function getTotalBytes(paths: string[]): Promise<number> {
  let totalBytes = 0;
  for (const path of paths) totalBytes += (await getInputSize(path)) ?? 0;
  return totalBytes;
}

const MAX_CHUNK_BYTES = 1 << 20;

/** Yields the bytes of a file or an archive member, without decoding them. */
async function* readStoredChunks(path: string, expectedBytes: number): AsyncGenerator<Buffer> {
  // Every read allocates a whole chunk, which for thousands of small files causes a full collection every few files.
  const highWaterMark = Math.min(MAX_CHUNK_BYTES, expectedBytes + 1);
  yield* (await findArchiveMember(path))?.readChunks() ?? createReadStream(path, { highWaterMark });
}

export async function isFileUnchanged(path: string, fingerprint: FileFingerprint): Promise<boolean> {
  if (inputExists(path) && (await getInputSize(path)) !== fingerprint.bytes) return false;
  let [byteCount, crc] = [0, 0];
  for await (const chunk of readStoredChunks(parseLabelPath(path).file, fingerprint.bytes)) {
    byteCount += chunk.length;
    crc = computeCrc32(chunk, crc);
  }
  return byteCount === fingerprint.bytes && crc === parseInt(fingerprint.crc32, 16);
}
