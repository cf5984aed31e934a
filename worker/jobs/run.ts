import type * as z from 'zod';
import { createAbortError } from '../contract/common/failure.ts';
import { parseParams, type Job, type JobProgress, type JobReport } from '../contract/jobs/job.ts';
import { removePath } from '../storage/file-retry.ts';
import { resolveResources } from '../runtime/context.ts';
import { startJobThread } from './start-thread.ts';

interface RunOptions<Event> {
  signal?: AbortSignal;
  onProgress?(progress: JobProgress): void;
  onWarning?(message: string): void;
  onEvent?(event: Event): void;
}

/**
 * Runs `job` in a dedicated worker thread. When the promise settles, its threads have exited and its
 * temporary files are removed.
 */
export async function runJob<Schema extends z.ZodType, Outcome, Event>(
  job: Job<Schema, Outcome, Event>,
  params: z.input<Schema>,
  { signal, onProgress, onWarning, onEvent }: RunOptions<Event> = {},
): Promise<JobReport<Outcome>> {
  const parsedParams = parseParams(job.params, params) as object;
  signal?.throwIfAborted();
  const startTime = performance.now();
  const getElapsedSeconds = () => (performance.now() - startTime) / 1000;
  const notes: string[] = [];
  const cleanupPaths: string[] = [];
  const memoryMonitor = startMemoryMonitor(getElapsedSeconds);
  const thread = startJobThread(
    {
      progress: (fraction, stage) =>
        onProgress?.({ fraction, stage, secondsLeft: estimateSecondsLeft(fraction, getElapsedSeconds()) }),
      warn(message) {
        notes.push(message);
        onWarning?.(message);
      },
      emit: (event) => onEvent?.(event as Event),
      registerCleanup: (path) => cleanupPaths.push(path),
    },
    resolveResources(parsedParams).memory,
  );
  const onAbort = () => void thread.stop(createAbortError());
  signal?.addEventListener('abort', onAbort);
  try {
    const outcome = (await thread.call.run(job.kind, parsedParams)) as Outcome;
    return { outcome, notes, seconds: getElapsedSeconds(), memory: memoryMonitor.samples };
  } finally {
    signal?.removeEventListener('abort', onAbort);
    memoryMonitor.stop();
    await thread.stop();
    await Promise.all(cleanupPaths.map(removePath));
  }
}

function estimateSecondsLeft(fraction: number, elapsedSeconds: number): number | undefined {
  return fraction > 0.02 && elapsedSeconds > 0.5 ? (elapsedSeconds * (1 - fraction)) / fraction : undefined;
}

const MAX_MEMORY_SAMPLES = 200;

/**
 * Records the peak RSS of each interval, and doubles the interval whenever the series reaches
 * `MAX_MEMORY_SAMPLES`.
 */
function startMemoryMonitor(getElapsedSeconds: () => number) {
  const samples: JobReport<unknown>['memory'] = [];
  let intervalSeconds = 0.05;
  const recordSample = () => {
    const current = { seconds: getElapsedSeconds(), bytes: process.memoryUsage.rss() };
    const previous = samples.at(-1);
    if (previous && current.seconds - previous.seconds < intervalSeconds)
      previous.bytes = Math.max(previous.bytes, current.bytes);
    else samples.push(current);
    if (samples.length < MAX_MEMORY_SAMPLES) return;
    for (let i = 0; i < MAX_MEMORY_SAMPLES / 2; i++) {
      const [first, second] = [samples[2 * i], samples[2 * i + 1]];
      samples[i] = { seconds: first.seconds, bytes: Math.max(first.bytes, second.bytes) };
    }
    samples.length = MAX_MEMORY_SAMPLES / 2;
    intervalSeconds *= 2;
  };
  recordSample();
  const timer = setInterval(recordSample, 50);
  return {
    samples,
    stop() {
      clearInterval(timer);
      recordSample();
    },
  };
}
