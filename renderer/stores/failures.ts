import { shallowReactive } from 'vue';
import { formatFailureDetails } from '../../worker/contract/data/details.ts';
import { FailureError, toFailure, type Failure } from '../../worker/contract/common/failure.ts';
import { invokeCommand } from '../bridge.ts';

/** Failures that no screen displays inline. They remain until dismissed. */
export const failures = shallowReactive(new Map<string, Failure>());

export function showFailure(error: unknown): void {
  const failure = toFailure(error);
  if (failure.kind === 'cancelled') return;
  failures.set(failure.message, failure);
  // The main process has already logged a FailureError.
  if (!(error instanceof FailureError))
    void invokeCommand('logError', { text: formatFailureDetails(failure).slice(0, 10_000) });
}
