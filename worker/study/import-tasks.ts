/** The two steps of importing one file, which run in the same thread. The job names its samples in between. */
import { writeResult } from '../classifier/stored-result.ts';
import { getTotalBytes } from '../io/inputs.ts';
import type { CleanupRegistry, JobContext } from '../runtime/context.ts';
import { getAffordableThreadCount, MB } from '../runtime/memory.ts';
import { startPool } from '../runtime/pool.ts';
import { resolveThreadEntry } from '../runtime/threads.ts';
import { getRange, sum } from '../contract/common/numbers.ts';
import { writeDirectoryAtomically } from '../storage/staging.ts';
import { readReports } from './import.ts';

/** Less input does not repay the start of a thread. */
const MIN_BYTES_PER_THREAD = MB;
/** The memory of a thread, and what it needs in addition for each byte of the file that it parses. */
const [THREAD_BYTES, BYTES_PER_FILE_BYTE] = [60 * MB, 100];

export function createImportTasks(cleanupRegistry: CleanupRegistry) {
  let results: Awaited<ReturnType<typeof readReports>> = [];
  return {
    /** Returns the names that `file` gives its samples. */
    async readFile(file: string): Promise<string[]> {
      results = await readReports(file);
      return results.map(({ info }) => info.sample);
    },

    /** Stores sample `index` of the last file, under the name `sample`. */
    async storeSample(index: number, sample: string, directory: string) {
      const info = { ...results[index].info, sample };
      await writeDirectoryAtomically(directory, cleanupRegistry, async (stagingDirectory) =>
        writeResult({ ...results[index], info, directory: stagingDirectory }, {}),
      );
      return { reads: info.reads, classifiedCount: info.reads - sum(info.unclassifiedByReason) };
    },
  };
}

export async function startImportPool(files: string[], { threads, registerCleanup }: JobContext<never>) {
  // A file that cannot be read is reported when it is imported.
  const fileSizes = await Array.fromAsync(files, (file) => getTotalBytes([file]).catch(() => 0));
  const threadCount = getAffordableThreadCount(
    Math.min(threads, files.length, Math.ceil(sum(fileSizes) / MIN_BYTES_PER_THREAD)),
    THREAD_BYTES + BYTES_PER_FILE_BYTE * getRange(fileSizes)[1],
  );
  const registry = { registerCleanup };
  return startPool(
    resolveThreadEntry('import', import.meta.url),
    threadCount,
    () => createImportTasks(registry),
    registry,
  );
}
