/**
 * The classifiers that all projects share: one directory each, under the library's directory. A classifier's
 * files are never modified, so a project and the library share them through hard links, and either can
 * delete its own.
 */
import { existsSync, readdirSync, statSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { InputError } from '../contract/common/failure.ts';
import type { LibraryEntry } from '../contract/queries/library.ts';
import { isHidden } from '../io/paths.ts';
import type { CleanupRegistry } from '../runtime/context.ts';
import { copyDirectories } from '../storage/copy.ts';
import { createFileNameAllocator } from '../storage/file-names.ts';
import { writeDirectoryAtomically } from '../storage/staging.ts';
import { readClassifierInfo } from './stored-classifier.ts';
import { assertDiskSpace } from '../storage/disk.ts';

/** A copy from another disk needs this multiple of its size free, so that it never fills the user's disk. */
const COPY_SPACE_FACTOR = 2;

const listNames = (library: string) => (existsSync(library) ? readdirSync(library) : []);

/** Newest first. A directory that is not a readable classifier is skipped. */
export function listLibrary(library: string): LibraryEntry[] {
  const entries = listNames(library).flatMap((name) => {
    const directory = join(library, name);
    try {
      return isHidden(name) ? [] : { name, directory, info: readClassifierInfo(directory) };
    } catch (error) {
      if (error instanceof InputError) return [];
      throw error;
    }
  });
  return entries.sort((a, b) => b.info.created.localeCompare(a.info.created));
}

/** Does nothing if the library already has the classifier, under any name. */
export async function addToLibrary(
  library: string,
  { name, directory }: Pick<LibraryEntry, 'name' | 'directory'>,
  context: CleanupRegistry,
): Promise<void> {
  const { id, bytes } = readClassifierInfo(directory);
  if (listLibrary(library).some(({ info }) => info.id === id)) return;
  const target = join(library, createFileNameAllocator(listNames(library))(name));
  await writeDirectoryAtomically(target, context, (to) => {
    if (statSync(to).dev !== statSync(directory).dev) assertDiskSpace(to, COPY_SPACE_FACTOR * bytes);
    return copyDirectories([{ from: directory, to }], () => {}, { preferLinks: true });
  });
}

/** Throws unless `directory` is a classifier directly inside `library`. */
export function assertInLibrary(library: string, directory: string): void {
  if (dirname(directory) !== library || isHidden(basename(directory)))
    throw new InputError('this directory is not in the classifier library.', { file: directory });
  readClassifierInfo(directory);
}
