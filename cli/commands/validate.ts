import type { Command } from 'commander';
import { formatFlag } from '../../worker/contract/common/command-line.ts';
import { InputError } from '../../worker/contract/common/failure.ts';
import { formatDuration, formatPercent } from '../../worker/contract/common/format.ts';
import { resourceParams } from '../../worker/contract/jobs/job.ts';
import { scoreJob } from '../../worker/contract/jobs/score.ts';
import { validateJob, type ValidateParams } from '../../worker/contract/jobs/validate.ts';
import { formatConfigurationTitle, type Run } from '../../worker/contract/data/validation.ts';
import { createRunTable, createTaxonScoreTable } from '../../worker/figures/validation/tables.ts';
import { formatTsv } from '../../worker/io/delimited.ts';
import { addOptions, parseOptions } from '../options.ts';
import { runInTerminal } from '../run.ts';
import { writeStdout, writeStderr } from '../terminal.ts';

const reportRun = (run: Run) =>
  writeStderr(
    `${formatConfigurationTitle(run)}: ${formatPercent(run.accuracy)} right (± ${formatPercent(run.spread.accuracy)})`,
  );

/**
 * Rejects options that the selected method would ignore. Only the CLI knows which `options` were passed
 * explicitly.
 */
function assertOptionsApply({ method, reads, cometaK }: ValidateParams, options: object): void {
  const inapplicableOptions: [
    isInapplicable: boolean,
    keys: (keyof ValidateParams)[],
    requirement: string,
  ][] = [
    [!method.includes('pcmer'), ['model', 'encoding', 'strand'], '--method pcmer'],
    [!method.includes('cometa'), ['cometaK', 'matchCutoff'], '--method cometa'],
    [!method.includes('pcmer') && Boolean(cometaK), ['k'], '--method pcmer, once --cometa-k is given'],
    [reads === 'given', ['readLength', 'readCount', 'errorRate'], 'simulated reads, not to --reads given'],
  ];
  for (const [isInapplicable, keys, requirement] of inapplicableOptions) {
    const key = keys.find((key) => key in options);
    if (isInapplicable && key) throw new InputError(`${formatFlag(key)} applies only to ${requirement}.`);
  }
}

export default function configureValidateCommand(command: Command): void {
  const [validateKeys, scoreKeys] = [validateJob, scoreJob].map((job) => Object.keys(job.params.shape));
  addOptions(command, validateJob.params.partial({ reference: true }));
  addOptions(command, scoreJob.params.partial(), validateKeys);
  for (const option of command.options) {
    if (!validateKeys.includes(option.attributeName())) {
      option.conflicts(validateKeys.filter((key) => !scoreKeys.includes(key) && !(key in resourceParams)));
    }
  }
  command.option('--json', 'Print everything as JSON, with each taxon’s scores, in place of a table.');
  command.action(async ({ json, ...options }) => {
    if (!options.reference && !(options.result && options.truth)) {
      throw new InputError('Give --reference to cross-validate, or --result and --truth to score a result.');
    }
    if (options.reference) assertOptionsApply(parseOptions(validateJob.params, options), options);
    const params = { ...options, perTaxon: json || options.perTaxon };
    const { outcome, seconds, memory } = await (options.reference
      ? runInTerminal(validateJob, params, reportRun)
      : runInTerminal(scoreJob, params));
    writeStderr(`${outcome.protocol.summary} It took ${formatDuration(seconds)}.`);
    if (json) await writeStdout([`${JSON.stringify({ ...outcome, seconds, memory })}\n`]);
    else
      await writeStdout([
        formatTsv(options.perTaxon ? createTaxonScoreTable(outcome.runs) : createRunTable(outcome.runs)),
      ]);
  });
}
