/** Sample discovery: which files are mates, lanes or chunks of one sample, and which belong to none. */
import { basename, resolve } from 'node:path';
import { InputError } from '../contract/common/failure.ts';
import { formatCount } from '../contract/common/format.ts';
import { LIMITS } from '../contract/common/limits.ts';
import { comparePaths, createNameAllocator } from '../contract/common/names.ts';
import type { Discovery, ExcludedSample } from '../contract/data/discovery.ts';
import { findCopies, findRedundantLanes } from './discovery/duplicates.ts';
import { findIndexFiles, findLeftovers } from './discovery/exclusions.ts';
import { pairFiles } from './discovery/mates.ts';
import { splitByLabel } from './discovery/multiplexed.ts';
import { groupLanes, type LaneGroup } from './discovery/naming-schemes.ts';
import { ReadFileCollector, type Lane, type ReadFile } from './discovery/read-files.ts';
import { MAX_PAIR_LENGTH, SRA_READ_ID, UNSPLIT_ADVICE } from './read-conventions.ts';
import { overlapAsMates } from './record-text.ts';

interface DiscoveryOptions {
  /** Set to false for ASVs or OTUs, whose headers keep the label of the sample that they were first seen in. */
  splitsByLabel?: boolean;
}

/** Names become directories, so they must differ by more than case. */
function resolveUniqueNames(choices: string[][]): string[] {
  const names = choices.map(([shortest]) => shortest);
  for (const samples of Map.groupBy(names.keys(), (sample) => names[sample].toLowerCase()).values()) {
    const level = choices[samples[0]].findIndex(
      (_, level) =>
        new Set(samples.map((sample) => choices[sample][level]?.toLowerCase())).size === samples.length,
    );
    for (const sample of samples) names[sample] = choices[sample][level] ?? names[sample];
  }
  return names.map(
    createNameAllocator({ formatDuplicate: (name, copyNumber) => `${name}_${copyNumber}`, ignoreCase: true }),
  );
}

const getLanePaths = (lanes: Lane[]) =>
  lanes.map(({ files }) => files.map(({ path }) => path)).sort(([a], [b]) => comparePaths(a, b));

/** Two files of one name, such as a.fastq and a.fastq.gz, that are not copies. */
function findVersionConflict({ lanes }: LaneGroup): string | undefined {
  const versions = Map.groupBy(lanes, ({ files }) => `${files[0].directory}\0${files[0].stem}`);
  const paths = versions
    .values()
    .find(({ length }) => length > 1)
    ?.map(({ files }) => files[0].path);
  return paths && `${paths.join(' and ')} are named as the same lane, but contain different reads.`;
}

/** Mates that overlap are split when they are read. Others look like one read that is too long for Illumina. */
function mayBeUnsplit({ records }: ReadFile): boolean {
  const length = records[0]?.bases.length;
  return (
    [500, 502, 600, MAX_PAIR_LENGTH].includes(length) &&
    records.every(({ id, bases }) => SRA_READ_ID.test(id) && bases.length === length) &&
    !records.some(({ bases }) => overlapAsMates(bases.slice(0, length / 2), bases.slice(length / 2)))
  );
}

export function assertSampleCount(sampleCount: number): void {
  if (sampleCount <= LIMITS.samples) return;
  throw new InputError(
    `These files are ${formatCount(sampleCount)} samples, and the limit is ${formatCount(LIMITS.samples)} at a time.`,
  );
}

/** Finds the samples in files, directories and archives. An unreadable file fails only its own sample, when read. */
export async function findSamples(
  paths: string[],
  { splitsByLabel = true }: DiscoveryOptions = {},
): Promise<Discovery> {
  const collector = new ReadFileCollector();
  for (const path of paths) await collector.addPath(path);
  const { ignored } = collector;
  if (collector.files.length === 0) {
    const examples = ignored
      .slice(0, 3)
      .map(({ path, reason }) => ` ${basename(path)}: ${reason.replace(/\.$/, '')}.`);
    throw new InputError(`found no FASTA or FASTQ files, nor BAM.${examples.join('')}`, {
      file: resolve(paths[0]),
    });
  }
  const warnings: string[] = [];
  const warn = (message: string) => void warnings.push(message);
  const excluded: ExcludedSample[] = [];
  const excludeFile = ({ stem, path }: ReadFile, reason: string) =>
    excluded.push({ name: stem, lanes: [[path]], reason });
  const excludeLeftovers = (groups: LaneGroup[]) => {
    const reasons = findLeftovers(groups);
    for (const [{ names, lanes }, reason] of reasons)
      excluded.push({ name: names[0], lanes: getLanePaths(lanes), reason });
    return groups.filter((group) => !reasons.has(group));
  };

  const indexFiles = findIndexFiles(collector.files);
  for (const file of indexFiles) excludeFile(file, 'index reads');
  const readFiles = collector.files.filter((file) => !indexFiles.has(file));
  const copies = await findCopies(readFiles);
  for (const [copy, original] of copies) excludeFile(copy, `the same reads as ${original.path}`);

  const lanes = pairFiles(
    readFiles.filter((file) => !copies.has(file)),
    warn,
  );
  let groups = excludeLeftovers(groupLanes(lanes, warn));
  assertSampleCount(groups.length);
  const redundantLanes = await findRedundantLanes(groups, warn);
  for (const [lane, reason] of redundantLanes)
    excluded.push({ name: lane.prefix, lanes: getLanePaths([lane]), reason });
  for (const group of groups) {
    group.lanes = group.lanes.filter((lane) => !redundantLanes.has(lane));
    group.ambiguity ??= findVersionConflict(group);
  }
  groups = groups.filter((group) => group.lanes.length);
  if (splitsByLabel)
    groups = excludeLeftovers((await Array.fromAsync(groups.values().map(splitByLabel))).flat());
  assertSampleCount(groups.length);

  for (const { files } of groups.flatMap((group) => group.lanes)) {
    if (files.length === 1 && mayBeUnsplit(files[0]))
      warn(`Each read of ${files[0].path} may be two mates end to end. If so: ${UNSPLIT_ADVICE}`);
  }
  const names = resolveUniqueNames(groups.map((group) => group.names));
  const samples = groups.map(({ lanes, ambiguity }, index) => ({
    name: names[index],
    lanes: getLanePaths(lanes),
    ...(ambiguity && { ambiguity }),
  }));
  return { samples, excluded, ignored, warnings };
}
