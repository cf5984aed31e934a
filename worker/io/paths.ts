import { closeSync, fstatSync, openSync, readdirSync, readSync, realpathSync, statSync } from 'node:fs';
import { basename, join, resolve } from 'node:path';
import { constants, gunzipSync } from 'node:zlib';
import { InputError } from '../contract/common/failure.ts';
import type { FileFingerprint } from '../contract/data/files.ts';
import { comparePaths } from '../contract/common/names.ts';
import { isGzip } from './signatures.ts';

const COMPRESSION_EXTENSION = /\.(gz|gzip|bgz|bz2|xz|zst)$/i;
const SEQUENCE_EXTENSION = /\.(fastq|fq|fasta|fa|fas|fna|ffn|frn|fsa|align)$/i;

/** Returns the base name without its format and compression extensions. */
export function getFileStem(path: string): string {
  return (
    basename(path)
      .replace(COMPRESSION_EXTENSION, '')
      .replace(SEQUENCE_EXTENSION, '')
      .replace(/\.txt$/i, '') || basename(path)
  );
}

/**
 * Opens a regular file. Pipes and devices are rejected, because inputs are read repeatedly and identified by
 * path and checksum.
 */
export function openFile(path: string): number {
  if (isDatabaseFile(path)) throw new InputError('this is a database, not an input file.', { file: path });
  const stats = statSync(path);
  if (stats.isFile()) return openSync(path, 'r');
  const fileType = stats.isDirectory() ? 'a directory' : 'a pipe or a device';
  throw new InputError(`expected a regular file, found ${fileType}.`, { file: path });
}

export function createFingerprint(path: string, bytes: number, crc: number): FileFingerprint {
  return { path, bytes, crc32: crc.toString(16).padStart(8, '0') };
}

function readRawRange(path: string, length: number, getPosition: (descriptor: number) => number): Buffer {
  const descriptor = openFile(path);
  try {
    const bytes = Buffer.alloc(length);
    return bytes.subarray(0, readSync(descriptor, bytes, 0, length, getPosition(descriptor)));
  } finally {
    closeSync(descriptor);
  }
}

/** Reads the first `length` bytes of a file without decompressing them. */
export const readRawHead = (path: string, length = 1024) => readRawRange(path, length, () => 0);

/** Reads the last `length` bytes of a file without decompressing them. */
export const readRawTail = (path: string, length: number) =>
  readRawRange(path, length, (descriptor) => Math.max(0, fstatSync(descriptor).size - length));

/** Decompresses the start of a gzip file. Returns `head` if it is not gzip, and no bytes if it is corrupt. */
export function inflateHead(head: Buffer): Buffer {
  try {
    return isGzip(head) ? gunzipSync(head, { finishFlush: constants.Z_SYNC_FLUSH }) : head;
  } catch {
    return Buffer.alloc(0);
  }
}

export const hasSequenceExtension = (path: string) =>
  SEQUENCE_EXTENSION.test(path.replace(COMPRESSION_EXTENSION, ''));

export const isSequenceText = (text: string) => /^[>@].*[\r\n]+[ACGTUN.-]{10}/i.test(text.trimStart());

/** Tests the extension first, so that a corrupt file is reported instead of skipped, and then the content. */
export function isSequenceFile(path: string): boolean {
  if (hasSequenceExtension(path)) return true;
  try {
    return !isDatabaseFile(path) && isSequenceText(inflateHead(readRawHead(path)).toString());
  } catch {
    return false;
  }
}

/** A database is never opened to test its content: closing it would release this process's locks on it. */
export const isDatabaseFile = (path: string) => /\.sqlite(-\w+)?$/.test(path);

/** Matches dotfiles, and the system and recycle-bin directories at the root of a drive. */
export const isHidden = (name: string) =>
  /^(\.|(\$RECYCLE\.BIN|System Volume Information|lost\+found)$)/i.test(name);

export function* walkFiles(directory: string, visited = new Set<string>()): Generator<string> {
  // Symbolic links may form a cycle.
  if (visited.has(realpathSync(directory))) return;
  visited.add(realpathSync(directory));
  for (const name of readdirSync(directory).sort(comparePaths)) {
    if (isHidden(name)) continue;
    const path = join(directory, name);
    const stats = statSync(path, { throwIfNoEntry: false });
    if (stats?.isDirectory()) yield* walkFiles(path, visited);
    else if (!stats || stats.isFile()) yield path;
  }
}

/**
 * Returns unique absolute paths. Files are returned unfiltered; directories are searched recursively for
 * files that pass `filter`.
 */
export function listFiles(
  paths: string[],
  filter = isSequenceFile,
  fileKind = 'FASTA or FASTQ files',
): string[] {
  const files = paths.flatMap((inputPath) => {
    const path = resolve(inputPath);
    if (!statSync(path).isDirectory()) return [path];
    const matchingFiles = [...walkFiles(path)].filter((file) => filter(file));
    if (matchingFiles.length === 0)
      throw new InputError(`this directory contains no ${fileKind}.`, { file: path });
    return matchingFiles;
  });
  return [...new Set(files)];
}
