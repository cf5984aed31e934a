import { availableParallelism } from 'node:os';
import { parseSize } from '../contract/jobs/job.ts';
import { getBudget, getDefaultMemoryLimit, type Resources } from './memory.ts';

/** Reports the completed `fraction` of a task, from 0 to 1. Cheap enough to call once per batch. */
export type ProgressCallback = (fraction: number, stage: string) => void;

/**
 * The services that the runner provides to a job. A job does not poll for cancellation: the runner terminates
 * its threads, then removes every path passed to `registerCleanup`.
 */
export interface JobContext<Event = never> {
  threads: number;
  /** The budget for the whole process, in bytes. */
  memory: number;
  progress: ProgressCallback;
  /** Reports a non-fatal warning to the user. */
  warn(message: string): void;
  /** Publishes a partial result as soon as it is available. */
  emit(event: Event): void;
  /** Registers a temporary `path` for removal when the job succeeds, fails or is cancelled. */
  registerCleanup(path: string): void;
}

/** The subset of a context that reports progress and warnings. */
export type Reporter = Pick<JobContext, 'progress' | 'warn'>;

export const SILENT_REPORTER: Reporter = { progress() {}, warn() {} };

/** The subset of a context that file writers need. */
export type CleanupRegistry = Pick<JobContext, 'registerCleanup'>;

/** Returns a context that maps a subtask's progress onto [`startFraction`, `endFraction`] of the parent's. */
export function createSubtaskContext<Event>(
  context: JobContext<Event>,
  startFraction: number,
  endFraction: number,
): JobContext<Event> {
  return {
    ...context,
    progress: (fraction, stage) =>
      context.progress(startFraction + fraction * (endFraction - startFraction), stage),
  };
}

/** Electron allows 124 WebAssembly memories per process. A thread uses up to 3, and the app needs some. */
const MAX_THREADS = process.versions.electron ? 32 : Infinity;

/** A job without a `memory` parameter inherits the limit of the command that starts it. */
export function resolveResources(params: { threads?: number; memory?: string }): Resources {
  return {
    threads: Math.min(MAX_THREADS, params.threads ?? availableParallelism()),
    memory: params.memory ? parseSize(params.memory) : (getBudget()?.memory ?? getDefaultMemoryLimit()),
  };
}

/** Returns a context that also appends each warning to `warnings`, for storage with the job's output. */
export function collectWarnings<Event>(parentContext: JobContext<Event>): {
  context: JobContext<Event>;
  warnings: string[];
} {
  const warnings: string[] = [];
  const warn = (message: string) => {
    warnings.push(message);
    parentContext.warn(message);
  };
  return { context: { ...parentContext, warn }, warnings };
}
