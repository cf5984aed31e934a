import { resolve } from 'node:path';
import type { Command } from 'commander';
import { pluralize } from '../../worker/contract/common/format.ts';
import { importJob } from '../../worker/contract/jobs/import.ts';
import { addOptions } from '../options.ts';
import { runInTerminal } from '../run.ts';
import { reportFailure, writeStderr } from '../terminal.ts';

export default function configureImportCommand(command: Command): void {
  addOptions(command, importJob.params, ['files'])
    .argument('<files...>', importJob.params.shape.files.description)
    .action(async (paths: string[], options: object) => {
      const files = paths.map((path) => resolve(path));
      const { outcome } = await runInTerminal(importJob, { ...options, files });
      for (const sample of outcome) {
        if (sample.failure) reportFailure(sample.failure);
        else writeStderr(`${sample.sample}: ${pluralize(sample.reads, 'read')} imported.`);
      }
    });
}
