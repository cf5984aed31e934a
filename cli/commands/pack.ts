import { resolve } from 'node:path';
import type { Command } from 'commander';
import { packClassifierJob } from '../../worker/contract/jobs/transfer-classifier.ts';
import { addOptions } from '../options.ts';
import { runInTerminal } from '../run.ts';
import { writeStderr } from '../terminal.ts';

export default function configurePackCommand(command: Command): void {
  addOptions(command, packClassifierJob.params, ['directory'])
    .argument('<classifier>', packClassifierJob.params.shape.directory.description)
    .action(async (path: string, options: { out: string }) => {
      const { outcome } = await runInTerminal(packClassifierJob, { ...options, directory: resolve(path) });
      writeStderr(`Saved ${outcome.summary} to ${options.out}.`);
    });
}
