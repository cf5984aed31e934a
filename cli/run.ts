import type { Command } from 'commander';
import * as z from 'zod';
import { formatDuration, formatPercent } from '../worker/contract/common/format.ts';
import { resourceParams, type Job, type JobProgress, type JobReport } from '../worker/contract/jobs/job.ts';
import { runJob } from '../worker/jobs/run.ts';
import { resolveResources } from '../worker/runtime/context.ts';
import { startBudget } from '../worker/runtime/memory.ts';
import { parseOptions } from './options.ts';
import { writeWarning, showStatus } from './terminal.ts';

function formatStatus({ fraction, stage, secondsLeft }: JobProgress): string {
  const remainingText = secondsLeft === undefined ? '' : `, ${formatDuration(secondsLeft)} left`;
  return `${stage} (${formatPercent(fraction, 0)}${remainingText})`;
}

/**
 * Runs a job and writes its progress to standard error. SIGINT and SIGTERM cancel it and remove partial
 * output.
 */
export async function runInTerminal<Schema extends z.ZodType, Outcome, Event>(
  job: Job<Schema, Outcome, Event>,
  options: object,
  onEvent?: (event: Event) => void,
): Promise<JobReport<Outcome>> {
  const controller = new AbortController();
  const cancel = () => controller.abort();
  process.on('SIGINT', cancel).on('SIGTERM', cancel);
  try {
    return await runJob(job, parseOptions(job.params, options) as z.input<Schema>, {
      signal: controller.signal,
      onProgress: (progress) => showStatus(formatStatus(progress)),
      onWarning: writeWarning,
      onEvent,
    });
  } finally {
    process.off('SIGINT', cancel).off('SIGTERM', cancel);
    showStatus('');
  }
}

/** Applies `--memory` to the work that a command does outside a job, such as an export to standard output. */
export function limitMainThreadMemory(command: Command): void {
  command.hook('preAction', () => {
    const { memory } = parseOptions(z.object({ memory: resourceParams.memory }), {
      memory: command.opts().memory,
    });
    startBudget(resolveResources({ memory }));
  });
}
