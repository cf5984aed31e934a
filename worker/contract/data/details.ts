import type { Failure } from '../common/failure.ts';

/** A library may quote its input in an error message, and bug reports must contain no sequence data. */
const SEQUENCE_PATTERN = /[ACGTUNRYKMSWBDHV]{16,}/gi;

/** Formats a failure for the log and for "Copy details". */
export function formatFailureDetails({ kind, message, details }: Failure): string {
  return [`[${kind}] ${message}`, details].filter(Boolean).join('\n').replace(SEQUENCE_PATTERN, '[sequence]');
}
