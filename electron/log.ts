import { appendFileSync, existsSync, mkdirSync, renameSync, statSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { app } from 'electron';
import { formatFailureDetails } from '../worker/contract/data/details.ts';
import type { Failure } from '../worker/contract/common/failure.ts';

const MAX_LOG_BYTES = 1 << 20;

export const getLogPath = () => join(app.getPath('userData'), 'logs', 'metamer.log');

/** Appends a line. A log larger than MAX_LOG_BYTES is first rotated; one previous log is retained. */
export function writeLog(text: string): void {
  const file = getLogPath();
  try {
    mkdirSync(dirname(file), { recursive: true });
    if (existsSync(file) && statSync(file).size > MAX_LOG_BYTES) renameSync(file, `${file}.old`);
    appendFileSync(file, `${new Date().toISOString()} ${text}\n`);
  } catch {
    // A failure to log, such as a full disk, must not raise a second error.
  }
}

export function logFailure(operation: string, failure: Failure): void {
  if (failure.kind !== 'cancelled') writeLog(`${operation}: ${formatFailureDetails(failure)}`);
}
