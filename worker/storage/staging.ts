import { randomBytes } from 'node:crypto';
import { existsSync } from 'node:fs';
import { access, constants, mkdir, open, readdir, rmdir, stat } from 'node:fs/promises';
import { hostname } from 'node:os';
import { dirname, join, resolve } from 'node:path';
import { crc32 } from 'node:zlib';
import { InputError } from '../contract/common/failure.ts';
import { forEachConcurrently } from '../runtime/concurrency.ts';
import type { CleanupRegistry } from '../runtime/context.ts';
import { movePath, removePath } from './file-retry.ts';

// Cluster nodes share directories, and a process id is meaningful only on its own host.
const TEMPORARY_PREFIX = `.metamer-partial-${crc32(hostname()).toString(16)}-`;

/** For writes outside a job, whose temporary files are left to `removeStaleTemporaryFiles`. */
export const NO_CLEANUP = { registerCleanup() {} };

/** Removes the temporary files that terminated processes left in `directory`. */
export async function removeStaleTemporaryFiles(directory: string): Promise<void> {
  for (const name of await readdir(directory)) {
    if (
      name.startsWith(TEMPORARY_PREFIX) &&
      !isProcessRunning(parseInt(name.slice(TEMPORARY_PREFIX.length)))
    ) {
      // A stale file that cannot be removed yet is harmless.
      await removePath(join(directory, name)).catch(() => {});
    }
  }
}

function isProcessRunning(pid: number): boolean {
  try {
    return process.kill(pid, 0);
  } catch (error) {
    return (error as NodeJS.ErrnoException).code === 'EPERM';
  }
}

/** Node's recursive mkdir reports a read-only or full disk as ENOENT. */
export async function createDirectories(directory: string): Promise<void> {
  if (existsSync(directory)) return;
  if (dirname(directory) !== directory) await createDirectories(dirname(directory));
  await mkdir(directory).catch((error: NodeJS.ErrnoException) => {
    if (error.code !== 'EEXIST') throw error;
  });
}

/** A job lists each directory once. Listing it for each result would be quadratic in the number of samples. */
const cleanedDirectoriesByJob = new WeakMap<CleanupRegistry['registerCleanup'], Set<string>>();

/** Returns an unused path in the directory of `target`, registered for removal when the job ends. */
export async function createTemporaryPath(target: string, context: CleanupRegistry): Promise<string> {
  const directory = dirname(resolve(target));
  await createDirectories(directory);
  // Checked first, so that a permission error names the user's directory and not the temporary path.
  await access(directory, constants.W_OK);
  const cleanedDirectories = cleanedDirectoriesByJob.getOrInsertComputed(
    context.registerCleanup,
    () => new Set(),
  );
  if (!cleanedDirectories.has(directory)) await removeStaleTemporaryFiles(directory);
  cleanedDirectories.add(directory);
  const path = join(directory, `${TEMPORARY_PREFIX}${process.pid}-${randomBytes(4).toString('hex')}`);
  context.registerCleanup(path);
  return path;
}

async function flushFile(path: string): Promise<void> {
  const file = await open(path, 'r+');
  await file.sync().finally(() => file.close());
}

const createPathExistsError = (file: string) =>
  new InputError('this output path already exists. Choose another path, or remove it.', { file });

/** Throws unless `target` is absent or an empty directory. */
export async function assertPathAvailable(target: string): Promise<void> {
  if (!existsSync(target)) return;
  if (!(await stat(target)).isDirectory() || (await readdir(target)).length)
    throw createPathExistsError(target);
}

/** Creates the directory `target` atomically. It never replaces existing content. */
export async function writeDirectoryAtomically<Result>(
  target: string,
  context: CleanupRegistry,
  write: (directory: string) => Promise<Result>,
): Promise<Result> {
  await assertPathAvailable(target);
  const directory = await createTemporaryPath(target, context);
  await mkdir(directory);
  try {
    const result = await write(directory);
    const entries = await readdir(directory, { recursive: true, withFileTypes: true });
    await forEachConcurrently(
      entries.filter((entry) => entry.isFile()),
      ({ parentPath, name }) => flushFile(join(parentPath, name)),
    );
    // Windows cannot rename over a directory, even an empty one.
    if (existsSync(target)) await rmdir(target);
    await movePath(directory, target);
    return result;
  } catch (error) {
    // Another process created `target` in the meantime.
    if ((error as NodeJS.ErrnoException).path === target) await assertPathAvailable(target);
    throw error;
  } finally {
    await removePath(directory);
  }
}

/** Creates the file `target` atomically. An existing file is replaced only if `overwrite` is set. */
export async function writeFileAtomically<Result>(
  target: string,
  context: CleanupRegistry,
  write: (path: string) => Promise<Result>,
  { overwrite = false } = {},
): Promise<Result> {
  if (existsSync(target) && !(overwrite && (await stat(target)).isFile()))
    throw createPathExistsError(target);
  const path = await createTemporaryPath(target, context);
  try {
    const result = await write(path);
    await flushFile(path);
    await movePath(path, target);
    return result;
  } finally {
    await removePath(path);
  }
}

/**
 * Renames `directory` before deleting it, so that an interrupted deletion leaves nothing that appears
 * complete.
 */
export async function discardDirectory(directory: string): Promise<void> {
  if (!existsSync(directory)) return;
  const temporaryPath = await createTemporaryPath(directory, NO_CLEANUP);
  await movePath(directory, temporaryPath, directory);
  await removePath(temporaryPath);
}
