/**
 * Reads the members of zip and tar archives without extracting them. A member's path continues the path of
 * its archive, as in `run.zip/reads/a.fastq`.
 */
import { statSync } from 'node:fs';
import { join, relative, sep } from 'node:path';
import { InputError } from '../contract/common/failure.ts';
import { LIMITS } from '../contract/common/limits.ts';
import { inflateHead, isHidden, readRawHead } from './paths.ts';
import { isTar, isZip } from './signatures.ts';

export interface ArchiveEntry {
  /** Relative to the archive, with `/` as separator. */
  name: string;
  /** Extracted size. */
  bytes: number;
  readChunks(): AsyncGenerator<Buffer>;
}

export interface ArchiveMember extends Omit<ArchiveEntry, 'name'> {
  path: string;
}

/** Office documents are zip files whose first entries have these names. */
const OFFICE_ENTRY_NAME = /^(\[Content_Types\]\.xml|_rels\/|docProps\/|xl\/|word\/|mimetype)/;
const ZIP_FIRST_NAME_OFFSET = 30;

/** Tests whether the regular file at `path` is a zip, .qza, tar or tar.gz archive. A workbook is not. */
export function isArchive(path: string): boolean {
  return isArchiveHead(readRawHead(path));
}

/** `head` is the start of a file as stored, and `content` is its decompressed form. */
export function isArchiveHead(head: Buffer, content = inflateHead(head)): boolean {
  if (isZip(head)) return !OFFICE_ENTRY_NAME.test(head.toString('latin1', ZIP_FIRST_NAME_OFFSET));
  return isTar(content);
}

function toArchiveError(error: unknown, file: string): unknown {
  if (error instanceof InputError || (error as NodeJS.ErrnoException).syscall) return error;
  const cause = (error as Error).message;
  return new InputError(`the archive is truncated or corrupt (${cause}). Copy or download it again.`, {
    file,
  });
}

async function readMembers(archive: string, archiveBytes: number): Promise<Map<string, ArchiveMember>> {
  const { readEntries } = await (isZip(readRawHead(archive)) ? import('./zip.ts') : import('./tar.ts'));
  const maxBytes = Math.max(LIMITS.expansionGrace, LIMITS.expansion * archiveBytes);
  const members = new Map<string, ArchiveMember>();
  let [totalBytes, entryCount] = [0, 0];
  for await (const { name, bytes, readChunks } of readEntries(archive)) {
    if ((totalBytes += bytes) > maxBytes || ++entryCount > LIMITS.archiveMembers) {
      throw new InputError(
        `the archive exceeds the limit of ${LIMITS.archiveMembers} files or of ${LIMITS.expansion}-fold expansion. If you trust it, extract it first.`,
        { file: archive },
      );
    }
    const segments = name.split('/').filter((segment) => segment !== '.');
    // This also skips names with `..`, which would point outside the archive.
    if (segments.some((segment) => isHidden(segment) || segment === '__MACOSX')) continue;
    const path = join(archive, ...segments);
    members.set(path, {
      path,
      bytes,
      async *readChunks() {
        try {
          yield* readChunks();
        } catch (error) {
          throw toArchiveError(error, path);
        }
      },
    });
  }
  return members;
}

const listings = new Map<string, { version: string; members: Map<string, ArchiveMember> }>();

async function getMembers(archive: string): Promise<Map<string, ArchiveMember>> {
  const { size, mtimeMs } = statSync(archive);
  const version = `${size} ${mtimeMs}`;
  if (listings.get(archive)?.version !== version) {
    const members = await readMembers(archive, size).catch((error: unknown) => {
      throw toArchiveError(error, archive);
    });
    listings.set(archive, { version, members });
  }
  return listings.get(archive)!.members;
}

/** Returns the files in `archive` in stored order, which is the fastest order in which to read a tar. */
export async function listArchive(archive: string): Promise<ArchiveMember[]> {
  return [...(await getMembers(archive)).values()];
}

export async function getArchiveMember(archive: string, path: string): Promise<ArchiveMember> {
  const member = (await getMembers(archive)).get(path);
  if (member) return member;
  const name = relative(archive, path).replaceAll(sep, '/');
  throw new InputError(`the archive has no file "${name}".`, { file: archive });
}
