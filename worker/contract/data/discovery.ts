/** The outcome of sample discovery. */
import type { Sample } from './files.ts';

export interface DiscoveredSample extends Sample {
  /** Why the files cannot be used until the user decides, in a sample sheet. */
  ambiguity?: string;
}

/** Reads that are not a sample by default, such as undetermined reads or a copy of another file. */
export interface ExcludedSample extends Sample {
  reason: string;
}

/** A file that contains no reads that Metamer can read. */
export interface IgnoredFile {
  path: string;
  reason: string;
}

/** The input files that are in no sample. */
export interface Exclusions {
  excluded: ExcludedSample[];
  ignored: IgnoredFile[];
}

export interface Discovery extends Exclusions {
  samples: DiscoveredSample[];
  warnings: string[];
}

/** Maps each reason to the paths that were left out for it. */
export function groupExclusions({ excluded, ignored }: Exclusions): Map<string, string[]> {
  const files = [
    ...excluded.flatMap(({ lanes, reason }) => lanes.flat().map((path) => ({ path, reason }))),
    ...ignored,
  ];
  const groups = Map.groupBy(files, ({ reason }) => reason);
  return new Map(groups.entries().map(([reason, group]) => [reason, group.map(({ path }) => path)]));
}

/** Returns the rows of a sample sheet in nf-core's layout, header first. */
export function formatSampleSheet(samples: Sample[]): string[][] {
  const rows = samples.flatMap(({ name, lanes }) =>
    lanes.map(([first, second = '']) => [name, first, second]),
  );
  return [['sample', 'fastq_1', 'fastq_2'], ...rows];
}
