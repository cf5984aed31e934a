import { basename } from 'node:path';
import type { Command } from 'commander';
import { writeStderr } from '../terminal.ts';
import { readSampleRecords, removeSampleFromRun } from '../../worker/classifier/sample-records.ts';
import { listRunResults } from '../../worker/classifier/stored-result.ts';
import { InputError } from '../../worker/contract/common/failure.ts';

async function removeSamples(runDirectory: string, names: string[]): Promise<void> {
  const records = readSampleRecords(runDirectory);
  const directoriesByName = new Map([
    ...listRunResults(runDirectory).map((directory) => [basename(directory), directory] as const),
    ...Array.from(records, ([directory, { name }]) => [name, directory] as const),
  ]);
  const unknownName = names.find((name) => !directoriesByName.has(name));
  if (unknownName !== undefined)
    throw new InputError(`this run has no sample "${unknownName}".`, { file: runDirectory });
  for (const name of names) {
    await removeSampleFromRun(directoriesByName.get(name)!);
    writeStderr(`Removed ${name} from ${runDirectory}.`);
  }
}

export default function configureRemoveCommand(command: Command): void {
  command
    .argument('<run>', 'The directory of the run.')
    .argument('<samples...>', 'The names of the samples. Their results are deleted; their reads are not.')
    .action(removeSamples);
}
