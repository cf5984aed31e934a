/** Starts job threads. This module imports no schemas, so that a command can use it before loading its own code. */
import { getDefaultMemoryLimit, getHeapLimits } from '../runtime/memory.ts';
import { resolveThreadEntry, startThread, type Thread } from '../runtime/threads.ts';
import type { JobApi, RunnerApi } from './job.thread.ts';

let prestarted: { thread: Thread<JobApi>; runner: Partial<RunnerApi>; memory: number } | undefined;

function createJobThread(runner: Partial<RunnerApi>, memory: number): Thread<JobApi> {
  return startThread<JobApi>(
    resolveThreadEntry('job', import.meta.url),
    runner,
    getHeapLimits(true, { memory }),
  );
}

/** Starts the thread of the next job, with the default memory limit, and has it load the code for `kind`. */
export function prestartJobThread(kind: string): void {
  const [runner, memory] = [{}, getDefaultMemoryLimit()];
  prestarted = { thread: createJobThread(runner, memory), runner, memory };
  // A failure to load is reported when the job runs.
  prestarted.thread.call.preload(kind).catch(() => {});
}

/** Stops the prestarted thread, unless a job has taken it. */
export function discardPrestartedThread(): void {
  void prestarted?.thread.stop();
  prestarted = undefined;
}

export function startJobThread(runner: RunnerApi, memory: number): Thread<JobApi> {
  if (prestarted?.memory !== memory) return createJobThread(runner, memory);
  const { thread } = prestarted;
  Object.assign(prestarted.runner, runner);
  prestarted = undefined;
  return thread;
}
