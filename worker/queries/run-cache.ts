import { readdirSync, statSync } from 'node:fs';
import { openStudy } from '../study/study.ts';
import { getRecordsStamp } from '../classifier/sample-records.ts';

type Run = ReturnType<typeof openStudy>;

const MAX_CACHED_RUNS = 2;
const runCache = new Map<string, Run>();

/**
 * Reads the results in a run directory onto one taxonomy, through an LRU cache of MAX_CACHED_RUNS entries.
 */
export function readRun(directory: string): Run {
  // On FAT file systems Windows does not update a directory's mtime when an entry is added, so the key
  // includes the entry count.
  const key = `${statSync(directory).mtimeMs} ${readdirSync(directory).length} ${getRecordsStamp(directory)} ${directory}`;
  const study = runCache.get(key) ?? openStudy([directory]);
  runCache.delete(key);
  runCache.set(key, study);
  if (runCache.size > MAX_CACHED_RUNS) runCache.delete(runCache.keys().next().value!);
  return study;
}
