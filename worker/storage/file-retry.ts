/**
 * On Windows, a file that another process has open cannot be renamed or deleted, nor can its directory. Virus
 * scanners, the search indexer and OneDrive briefly lock every new file, so both operations retry.
 */
import { rename, rm } from 'node:fs/promises';
import { setTimeout } from 'node:timers/promises';

const RETRY_OPTIONS = { maxRetries: 10, retryDelay: 50 };
const LOCK_ERROR_CODES = ['EPERM', 'EACCES', 'EBUSY'];

/** Removes a file or directory recursively. `path` need not exist. */
export const removePath = (path: string) => rm(path, { recursive: true, force: true, ...RETRY_OPTIONS });

/** Renames `from` to `to`. `displayPath` is the path reported in errors. */
export async function movePath(from: string, to: string, displayPath = to): Promise<void> {
  for (let attempt = 1; ; attempt++) {
    try {
      return await rename(from, to);
    } catch (thrown) {
      const error = Object.assign(thrown as NodeJS.ErrnoException, { path: displayPath });
      if (process.platform !== 'win32' || !LOCK_ERROR_CODES.includes(error.code!)) throw error;
      if (attempt > RETRY_OPTIONS.maxRetries) throw Object.assign(error, { code: 'EBUSY' });
      await setTimeout(attempt * RETRY_OPTIONS.retryDelay);
    }
  }
}
