import { resolve } from 'node:path';
import type { Command } from 'commander';
import { exportJob, exportSettings, FORMATS } from '../../worker/contract/jobs/export.ts';
import { InputError } from '../../worker/contract/common/failure.ts';
import { pluralize } from '../../worker/contract/common/format.ts';
import { prepareExport } from '../../worker/export/export.ts';
import { addOptions, parseOptions } from '../options.ts';
import { runInTerminal } from '../run.ts';
import { reportFailure, writeStdout, writeStderr, writeWarning } from '../terminal.ts';

async function printExport(options: object): Promise<void> {
  const settings = parseOptions(exportSettings, options);
  const output = await prepareExport(settings, { progress() {}, warn: writeWarning });
  output.failures.forEach(reportFailure);
  if (!output.directory) return writeStdout(output.file);
  const layoutText =
    FORMATS[settings.format].layout === 'directory' ? 'several files' : 'one file for each sample';
  throw new InputError(`The ${settings.format} format has ${layoutText}. Pass a directory as --out.`);
}

export default function configureExportCommand(command: Command): void {
  const formatLines = Object.entries(FORMATS).map(
    ([name, definition]) => `  ${name.padEnd(15)}${definition.description}`,
  );
  addOptions(command, exportSettings, ['results', 'sampleData', 'colours'])
    .argument('<results...>', 'Result directories: a sample’s, or a whole run’s.')
    .addHelpText('after', `\nFormats:\n${formatLines.join('\n')}`)
    .action(async (results: string[], options: { out?: string }) => {
      if (options.out === undefined || options.out === resolve('-'))
        return printExport({ ...options, results });
      const { outcome } = await runInTerminal(exportJob, { ...options, results });
      outcome.failures.forEach(reportFailure);
      writeStderr(
        `Wrote ${outcome.files === 1 ? '' : `${pluralize(outcome.files, 'file')} in `}${outcome.path}.`,
      );
    });
}
