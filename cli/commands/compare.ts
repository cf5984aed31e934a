import { resolve } from 'node:path';
import type { Command } from 'commander';
import { compareJob } from '../../worker/contract/jobs/compare.ts';
import { formatDuration, pluralize } from '../../worker/contract/common/format.ts';
import { formatTsv } from '../../worker/io/delimited.ts';
import { createComparisonTable } from '../../worker/figures/comparison/roc.ts';
import { addOptions } from '../options.ts';
import { runInTerminal } from '../run.ts';
import { writeStdout, writeJson, writeStderr } from '../terminal.ts';

const ALIGNMENT_OPTIONS = ['match', 'mismatch', 'gapOpen', 'gapExtend', 'pairs'];

export default function configureCompareCommand(command: Command): void {
  addOptions(command, compareJob.params, ['reference'])
    .argument('<files...>', 'Sequence files, with or without labels.')
    .option('--json', 'Print the summary as JSON, in place of a table.')
    .action(async (files: string[], options: { json?: boolean }) => {
      const reference = files.map((file) => resolve(file));
      const { outcome: info, seconds } = await runInTerminal(compareJob, { ...options, reference });
      const reversedText = info.reversed ? `, ${info.reversed} of them reverse-complemented,` : '';
      writeStderr(
        `Compared ${pluralize(info.sequences, 'sequence')}${reversedText} in ${formatDuration(seconds)}.`,
      );
      if (options.json) await writeJson(info);
      else await writeStdout([formatTsv(createComparisonTable([{ info }]))]);
    });
  for (const option of command.options)
    if (ALIGNMENT_OPTIONS.includes(option.attributeName())) option.implies({ align: true });
}
