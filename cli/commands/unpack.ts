import { resolve } from 'node:path';
import type { Command } from 'commander';
import { unpackClassifierJob } from '../../worker/contract/jobs/transfer-classifier.ts';
import { addOptions } from '../options.ts';
import { runInTerminal } from '../run.ts';
import { writeStderr } from '../terminal.ts';

export default function configureUnpackCommand(command: Command): void {
  addOptions(command, unpackClassifierJob.params, ['file'])
    .argument('<file>', unpackClassifierJob.params.shape.file.description)
    .action(async (path: string, options: { out: string }) => {
      const { outcome } = await runInTerminal(unpackClassifierJob, { ...options, file: resolve(path) });
      writeStderr(`Extracted ${outcome.summary} to ${options.out}.`);
    });
}
