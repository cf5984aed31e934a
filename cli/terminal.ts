import { pipeline } from 'node:stream/promises';
import { toFailure, type Failure } from '../worker/contract/common/failure.ts';

const { stderr } = process;
const STATUS_LOG_INTERVAL_MS = 10_000;
let lastStatusLogTime = performance.now();

/** Names come from users' files and must not inject terminal escape sequences. */
const replaceControlCharacters = (text: string) => text.replace(/[^\P{Cc}\n\t]/gu, '?');

/** On a TTY, overwrites the status line. Otherwise logs `text` at most once per STATUS_LOG_INTERVAL_MS. */
export function showStatus(text: string): void {
  if (stderr.isTTY) {
    stderr.write(`\r\x1b[K${replaceControlCharacters(text).slice(0, stderr.columns - 1)}`);
  } else if (text && performance.now() - lastStatusLogTime > STATUS_LOG_INTERVAL_MS) {
    lastStatusLogTime = performance.now();
    writeStderr(text);
  }
}

export function writeStderr(text: string): void {
  showStatus('');
  stderr.write(`${replaceControlCharacters(text)}\n`);
}

export const writeWarning = (text: string) => writeStderr(`Note: ${text}`);

/** Reports a failure and sets the exit code: 2 for bad input, 1 for anything else. */
export function reportFailure({ kind, message, details }: Failure): void {
  writeStderr(`metamer: ${kind === 'internal' ? (details ?? message) : message}`);
  process.exitCode = kind === 'input' && process.exitCode !== 1 ? 2 : 1;
}

/** EPIPE, from a consumer such as `head` that closes the pipe early, is not an error. */
process.stdout.on('error', (error: NodeJS.ErrnoException) => {
  if (error.code !== 'EPIPE') reportFailure(toFailure(error));
});

/** Streams `chunks` to standard output until they end or a write fails. */
export async function writeStdout(
  chunks: Iterable<string | Uint8Array> | AsyncIterable<string | Uint8Array>,
) {
  try {
    await pipeline(chunks, process.stdout, { end: false });
  } catch (error) {
    // Write errors were already reported by the stream's error listener.
    if ((error as NodeJS.ErrnoException).syscall !== 'write') throw error;
  }
}

export const writeJson = (value: unknown) => writeStdout([`${JSON.stringify(value, null, 2)}\n`]);
