/** The read arguments and `--sample-sheet`, for every command that takes samples. */
import { basename, dirname, resolve } from 'node:path';
import type { Command } from 'commander';
import { InputError } from '../worker/contract/common/failure.ts';
import { groupExclusions, type Exclusions } from '../worker/contract/data/discovery.ts';
import type { Sample } from '../worker/contract/data/files.ts';
import { sampleSheetParam } from '../worker/contract/jobs/inspect.ts';
import { writeStderr, writeWarning } from './terminal.ts';

export function addSampleArguments(command: Command): Command {
  return command
    .argument(
      '[reads...]',
      'FASTQ, FASTA, BAM or zip files, or directories of them. Mates and lanes are found by name.',
    )
    .option('--sample-sheet <path>', sampleSheetParam.description!, (path) => resolve(path));
}

export const formatLane = (lane: string[]) => lane.map((file) => basename(file)).join(' + ');

/** Lists `paths` with one line for each directory. */
function formatByDirectory<Entry>(
  entries: Entry[],
  getPath: (entry: Entry) => string,
  format: (entry: Entry) => string,
): string[] {
  const groups = Map.groupBy(entries, (entry) => dirname(getPath(entry)));
  return Array.from(groups, ([directory, members]) => `  ${directory}: ${members.map(format).join(', ')}`);
}

export function formatExclusions(exclusions: Exclusions): string[] {
  return [...groupExclusions(exclusions)].flatMap(([reason, paths]) => [
    `Left out (${reason.replace(/\.$/, '')}):`,
    ...formatByDirectory(
      paths,
      (path) => path,
      (path) => basename(path),
    ),
  ]);
}

/** Returns the samples, and writes their files and the files left out to standard error. */
export async function resolveSamples(
  paths: string[],
  { sampleSheet, counts, only }: { sampleSheet?: string; counts?: string; only?: string },
): Promise<Sample[]> {
  if (!sampleSheet && paths.length === 0)
    throw new InputError('Give read files or directories, or --sample-sheet.');
  const { samples, warnings, ...exclusions } = sampleSheet
    ? await (await import('../worker/io/sample-sheet.ts')).readSampleSheet(sampleSheet, paths)
    : await (await import('../worker/io/samples.ts')).findSamples(paths, { splitsByLabel: !counts });
  const ambiguous = samples.find(({ ambiguity }) => ambiguity);
  if (ambiguous) {
    throw new InputError(
      `Sample ${ambiguous.name} is ambiguous: ${ambiguous.ambiguity} Choose its files with --sample-sheet.`,
    );
  }
  const lines = samples
    .filter(({ name }) => name === (only ?? name))
    .flatMap(({ name, lanes }) => [
      `Files of ${name}:`,
      ...formatByDirectory(lanes, ([file]) => file, formatLane),
    ]);
  for (const line of [...lines, ...formatExclusions(exclusions)]) writeStderr(line);
  warnings.forEach((warning) => writeWarning(warning));
  return samples.map(({ name, lanes }) => ({ name, lanes }));
}
