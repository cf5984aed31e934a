import type { Command } from 'commander';
import { classifyJob, type SampleOutcome } from '../../worker/contract/jobs/classify.ts';
import { formatPercent, pluralize, divideOrZero } from '../../worker/contract/common/format.ts';
import { REFERENCE_MISMATCH_MESSAGES } from '../../worker/contract/data/reference-fit.ts';
import { UNCLASSIFIED_CAUSES, type UnclassifiedCause } from '../../worker/contract/queries/results.ts';

import { addOptions, parseOptions } from '../options.ts';
import { runInTerminal } from '../run.ts';
import { addSampleArguments, resolveSamples } from '../samples.ts';
import { reportFailure, writeJson, writeStderr } from '../terminal.ts';

function reportSampleOutcome(outcome: SampleOutcome): void {
  if (outcome.failure) return reportFailure(outcome.failure);
  const { sample, reads, classifiedCount, causes, referenceMismatch, reused } = outcome;
  const formatReadPercent = (count: number) => formatPercent(divideOrZero(count, reads));
  const unclassifiedParts = Object.entries(causes ?? {}).flatMap(([cause, count]) =>
    count
      ? `${formatReadPercent(count)} ${UNCLASSIFIED_CAUSES[cause as UnclassifiedCause].title.toLowerCase()}`
      : [],
  );
  const summary = [`${formatReadPercent(classifiedCount)} classified`, ...unclassifiedParts].join(', ');
  writeStderr(`${sample}: ${pluralize(reads, 'read')}, ${summary}${reused ? ' (finished earlier)' : ''}.`);
  if (referenceMismatch)
    writeStderr(
      `Warning: the reference does not seem to fit ${sample}. ${REFERENCE_MISMATCH_MESSAGES[referenceMismatch]}`,
    );
}

/** Returns the `--list` output. `finished` is true for a sample whose result is up to date. */
async function listSamples(options: object) {
  const { samples, ...requestedSettings } = parseOptions(classifyJob.params, options);
  const { listRunSamples } = await import('../../worker/pipeline/run-directory.ts');
  return listRunSamples(samples, requestedSettings).map(({ directory, ...sample }) => ({
    ...sample,
    folder: directory,
  }));
}

export default function configureClassifyCommand(command: Command): void {
  addSampleArguments(addOptions(command, classifyJob.params, ['samples']))
    .option('--list', 'Print the samples found and their result directories as JSON, and classify nothing.')
    .action(async (paths: string[], options) => {
      const samples = await resolveSamples(paths, options);
      if (options.list) await writeJson(await listSamples({ ...options, samples }));
      else await runInTerminal(classifyJob, { ...options, samples }, reportSampleOutcome);
    });
}
