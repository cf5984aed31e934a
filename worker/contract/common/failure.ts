/** The location of an error in an input file. `record` and `line` are 1-based. */
export interface InputLocation {
  file?: string;
  record?: number;
  line?: number;
  id?: string;
}

/** An error in user input. Its message is displayed verbatim, and never contains sequence data. */
export class InputError extends Error {
  override name = 'InputError';

  constructor(cause: string, { file, record, line, id }: InputLocation = {}) {
    const position = [file, record && `record ${record}`, line && `line ${line}`].filter(Boolean).join(', ');
    const location = id ? `${position} (${id})`.trim() : position;
    super(location ? `${location}: ${cause}` : cause);
  }
}

/** An error as plain data, so that it keeps its kind across threads and processes. */
export interface Failure {
  kind: 'input' | 'system' | 'cancelled' | 'internal';
  message: string;
  /** The stack, for the log and "Copy details". */
  details?: string;
}

export class FailureError extends Error {
  readonly failure: Failure;

  constructor(failure: Failure) {
    super(failure.message);
    this.failure = failure;
  }
}

const DISK_FULL = 'the disk is full. Free some space and try again.';
const NO_ACCESS = 'Metamer is not allowed to read or write here.';
const READ_ONLY = 'this location is read-only. Choose another directory.';

const KNOWN_CODES: Record<string, [Failure['kind'], string]> = {
  ENOENT: ['input', 'there is no such file or directory. It may have been moved or renamed.'],
  ENOTDIR: ['input', 'a part of this path is a file, not a directory.'],
  EISDIR: ['input', 'this is a directory, where a file is needed.'],
  EACCES: ['system', NO_ACCESS],
  EPERM: ['system', NO_ACCESS],
  EBUSY: ['system', 'another program has this open, or it is read-only. Close it there and try again.'],
  EROFS: ['system', READ_ONLY],
  SQLITE_READONLY: ['system', READ_ONLY],
  ENOSPC: ['system', DISK_FULL],
  EDQUOT: ['system', DISK_FULL],
  SQLITE_FULL: ['system', DISK_FULL],
  ERR_WORKER_OUT_OF_MEMORY: [
    'system',
    'the job ran out of memory. Close other programs, or use a smaller input.',
  ],
};

export function toFailure(error: unknown): Failure {
  if (error instanceof FailureError) return error.failure;
  if (!(error instanceof Error)) return { kind: 'internal', message: String(error) };
  if (error instanceof InputError) return { kind: 'input', message: error.message };
  if (error.name === 'AbortError') return { kind: 'cancelled', message: 'Cancelled.' };
  const { code, path } = error as { code?: string; path?: string };
  const knownError = code && KNOWN_CODES[code];
  if (!knownError) return { kind: 'internal', message: error.message, details: error.stack };
  const [kind, cause] = knownError;
  const message = path ? `${path}: ${cause}` : cause[0].toUpperCase() + cause.slice(1);
  return { kind, message, details: error.stack };
}

export const createAbortError = () => new DOMException('Cancelled.', 'AbortError');
