import { resolve } from 'node:path';
import type { Command } from 'commander';
import { sizesJob } from '../../worker/contract/jobs/sizes.ts';
import { formatTsv } from '../../worker/io/delimited.ts';
import { createIndexSizeTable } from '../../worker/figures/classifier/cometa.ts';
import { addOptions } from '../options.ts';
import { runInTerminal } from '../run.ts';
import { writeStdout } from '../terminal.ts';

export default function configureSizesCommand(command: Command): void {
  addOptions(command, sizesJob.params, ['beside']).action(async (options) => {
    const { outcome } = await runInTerminal(sizesJob, { ...options, beside: resolve('sizes') });
    await writeStdout([formatTsv(createIndexSizeTable(outcome))]);
  });
}
