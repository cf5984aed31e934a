import type { Command } from 'commander';
import { divideOrZero, formatPercent, pluralize } from '../../worker/contract/common/format.ts';
import { denoiseJob } from '../../worker/contract/jobs/denoise.ts';
import { addOptions } from '../options.ts';
import { runInTerminal } from '../run.ts';
import { addSampleArguments, resolveSamples } from '../samples.ts';
import { reportFailure, writeStderr } from '../terminal.ts';

export default function configureDenoiseCommand(command: Command): void {
  addSampleArguments(addOptions(command, denoiseJob.params, ['samples'])).action(
    async (paths: string[], options) => {
      const samples = await resolveSamples(paths, options);
      const { outcome } = await runInTerminal(denoiseJob, { ...options, samples });
      for (const { sample, steps, variantCount } of outcome.samples) {
        const keptPercent = formatPercent(divideOrZero(steps.nonchimeric, steps.input));
        writeStderr(
          `${sample}: ${pluralize(steps.input, 'read')}, ${keptPercent} kept in ${pluralize(variantCount, 'variant')}.`,
        );
      }
      outcome.failures.forEach(reportFailure);
      if (outcome.samples.length === 0) return;
      const primers = outcome.primers ? `Primers cut: ${outcome.primers}.` : 'No primers were found.';
      writeStderr(
        `${pluralize(outcome.variantCount, 'variant')} in ${pluralize(outcome.samples.length, 'sample')}. ${primers}`,
      );
    },
  );
}
