import { until } from '@vueuse/core';
import { computed, onScopeDispose, ref, shallowRef } from 'vue';
import type * as z from 'zod';
import { toFailure, type Failure } from '../../worker/contract/common/failure.ts';
import type { Job, JobReport } from '../../worker/contract/jobs/job.ts';
import { isActive, type outputItemSpecSchema } from '../../worker/contract/data/project.ts';
import { invokeCommand } from '../bridge.ts';
import { useAppStore } from '../stores/app.ts';
import { useProjectStore } from '../stores/project.ts';

export interface JobOptions {
  /**
   * Lists the job in Jobs, where it outlives the screen. Without a title, the job is cancelled when its
   * screen unmounts.
   */
  title?: string;
  /**
   * Assigns a project directory as the job's `out`, and registers the output as an item with the job's id.
   */
  outputItem?: z.input<typeof outputItemSpecSchema>;
}

/** `out` is optional because `outputItem` can assign it. */
export type JobInput<Schema extends z.ZodType> = Omit<z.input<Schema>, 'out'> & { out?: string };

export function createJobRequest<Schema extends z.ZodType>(
  { kind }: Job<Schema>,
  params: JobInput<Schema>,
  options: JobOptions = {},
) {
  return { id: crypto.randomUUID(), kind, params, ...options };
}

/** Runs a job to completion. A failure that the caller does not catch is shown to the user. */
export async function runJob<Schema extends z.ZodType, Outcome>(
  job: Job<Schema, Outcome>,
  params: JobInput<Schema>,
  options?: JobOptions,
): Promise<JobReport<Outcome> & { id: string }> {
  const request = createJobRequest(job, params, options);
  return { ...((await invokeCommand('runJob', request)) as JobReport<Outcome>), id: request.id };
}

/** Resolves once the job is listed. Its card then shows its progress and any failure. */
export async function launchJob<Schema extends z.ZodType>(
  job: Job<Schema>,
  params: JobInput<Schema>,
  options: Required<JobOptions>,
): Promise<void> {
  const project = useProjectStore();
  const request = createJobRequest(job, params, options);
  const listedPromise = until(() => project.jobs.some(({ id }) => id === request.id)).toBe(true);
  await Promise.race([listedPromise, invokeCommand('runJob', request)]);
}

/** Errors are ignored here because the job's card shows them. */
export function restartJob(id: string): void {
  invokeCommand('restartJob', { id }).catch(() => {});
}

/**
 * Reactive state of a job, for `<JobStatus :job>`. On mount, it attaches to an active listed job of the same
 * kind.
 */
export function useJob<Schema extends z.ZodType, Outcome, Event>(job: Job<Schema, Outcome, Event>) {
  const app = useAppStore();
  const project = useProjectStore();
  const id = ref(project.jobs.find((record) => record.kind === job.kind && isActive(record))?.id);
  const record = computed(() => project.jobs.find((candidate) => candidate.id === id.value));
  const isPending = ref(false);
  const report = shallowRef<JobReport<Outcome>>();
  const startFailure = shallowRef<Failure>();
  const activity = computed(() => (id.value ? app.activity.get(id.value) : undefined));

  function cancel(): void {
    if (id.value) void invokeCommand('cancelJob', { id: id.value });
  }

  function cancelUnlisted(): void {
    if (isPending.value && !record.value) cancel();
  }

  /** Resolves to undefined if the job fails, is cancelled or is superseded by another `start`. */
  async function start(params: JobInput<Schema>, options?: JobOptions) {
    cancelUnlisted();
    const request = createJobRequest(job, params, options);
    [id.value, isPending.value, report.value, startFailure.value] = [request.id, true, undefined, undefined];
    try {
      const jobReport = (await invokeCommand('runJob', request)) as JobReport<Outcome>;
      if (id.value !== request.id) return undefined;
      report.value = jobReport;
      return { ...jobReport, id: request.id };
    } catch (error) {
      const failure = toFailure(error);
      if (id.value === request.id && failure.kind !== 'cancelled') startFailure.value = failure;
      return undefined;
    } finally {
      if (id.value === request.id) isPending.value = false;
    }
  }

  onScopeDispose(cancelUnlisted);
  return {
    start,
    cancel,
    report,
    running: computed(() => isPending.value || Boolean(record.value && isActive(record.value))),
    progress: computed(() => activity.value?.progress),
    events: computed(() => (activity.value?.events ?? []) as Event[]),
    failure: computed(() => startFailure.value ?? record.value?.failure),
  };
}

export type JobHandle = Pick<ReturnType<typeof useJob>, 'cancel' | 'running' | 'progress' | 'failure'>;
