/**
 * CoMeta on generated genomes. The options are sizes of reference in Mbp; the default is 56 500 3000.
 * `caps MBP` compares the calls under 4 GB and 8 GB instead.
 */
import { createHash } from 'node:crypto';
import { appendFileSync, createReadStream, existsSync, renameSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { formatBases, formatBytes, formatCount } from '../worker/contract/common/format.ts';
import { parseSize } from '../worker/contract/jobs/job.ts';
import { readClassifier } from '../worker/classifier/stored-classifier.ts';
import { NEWLINE, writeGenomes } from './generated/genomes.ts';
import {
  clearPath,
  METAMER,
  requirePackages,
  printTable,
  timeProcess,
  formatTimeAndMemory,
  getWorkDirectory,
  type Timing,
} from './harness.ts';

const READ_COUNT = 1e6;

function generateInputs(directory: string, bases: number): void {
  const reads = writeGenomes(join(directory, 'reference.fasta'), { bases, reads: READ_COUNT, seed: 1 });
  const records = Buffer.concat(reads.flatMap((read, i) => [Buffer.from(`>${i}\n`), read, NEWLINE]));
  writeFileSync(join(directory, 'few.fasta'), records);
  const temporaryPath = clearPath(join(directory, 'partial'));
  for (let copy = 0; copy < 10; copy++) appendFileSync(temporaryPath, records);
  renameSync(temporaryPath, join(directory, 'many.fasta'));
}

function timeUnderMemoryCap(cap: string, command: string[]): Timing {
  const timing = timeProcess([...METAMER, ...command, '--threads', '2', '--memory', cap]);
  if (timing.peakBytes > parseSize(cap))
    throw new Error(`${command[0]} took ${formatBytes(timing.peakBytes)} under a cap of ${cap}.`);
  return timing;
}

export async function computeDigest(file: string): Promise<string> {
  const hash = createHash('sha256');
  for await (const chunk of createReadStream(file)) hash.update(chunk);
  return hash.digest('hex');
}

/** A directory with reference.fasta, few.fasta and many.fasta. */
export function prepareInputs(bases: number): string {
  const directory = getWorkDirectory(`cometa-${bases / 1e6}`);
  if (!existsSync(join(directory, 'many.fasta'))) generateInputs(directory, bases);
  return directory;
}

const timeBuild = (directory: string) =>
  timeUnderMemoryCap('4G', [
    'build',
    '--reference',
    join(directory, 'reference.fasta'),
    '--out',
    clearPath(join(directory, 'cometa')),
  ]);

const timeClassification = (directory: string, reads: string, cap: string) =>
  timeUnderMemoryCap(cap, [
    'classify',
    join(directory, `${reads}.fasta`),
    '--with',
    join(directory, 'cometa'),
    '--out',
    clearPath(join(directory, `${reads}-${cap}`)),
  ]);

async function assertSameCalls(directory: string, ...caps: string[]): Promise<void> {
  for (const file of ['calls.bin', 'revisions.bin', 'counts.bin']) {
    const digests = await Promise.all(
      caps.map((cap) => computeDigest(join(directory, `few-${cap}/few/${file}`))),
    );
    if (new Set(digests).size > 1) throw new Error(`${file} differs between the caps ${caps.join(' and ')}.`);
  }
}

async function compareCaps(bases: number): Promise<void> {
  const directory = prepareInputs(bases);
  const timings = {
    'Build, 4 GB cap': timeBuild(directory),
    '1 M reads, 4 GB cap': timeClassification(directory, 'few', '4G'),
    '1 M reads, 8 GB cap': timeClassification(directory, 'few', '8G'),
  };
  await assertSameCalls(directory, '4G', '8G');
  printTable(
    `${formatBases(bases)} in an index of ${formatBytes(readClassifier(join(directory, 'cometa')).info.bytes)}. The calls under both caps are equal.`,
    ['Job', 'Time, peak memory', 'CPU seconds'],
    Object.entries(timings).map(([job, timing]) => [
      job,
      formatTimeAndMemory(timing),
      timing.cpuSeconds.toFixed(0),
    ]),
  );
}

async function measureReferenceSize(bases: number): Promise<string[]> {
  const directory = prepareInputs(bases);
  const resolvePath = (name: string) => join(directory, name);
  const build = timeBuild(directory);
  const [few, many, lowMemory] = [
    timeClassification(directory, 'few', '4G'),
    timeClassification(directory, 'many', '4G'),
    timeClassification(directory, 'few', '1G'),
  ];
  clearPath(resolvePath('many-4G'));
  await assertSameCalls(directory, '4G', '1G');
  const readsPerSecond = formatCount(
    Number(((9 * READ_COUNT) / (many.seconds - few.seconds)).toPrecision(2)),
  );
  return [
    formatBases(bases),
    formatTimeAndMemory(build),
    formatBytes(readClassifier(resolvePath('cometa')).info.bytes),
    formatTimeAndMemory(few),
    formatTimeAndMemory(many),
    readsPerSecond,
    formatTimeAndMemory(lowMemory),
  ];
}

export default async function benchmarkScale(sizes: string[]): Promise<void> {
  requirePackages();
  if (sizes[0] === 'caps') return compareCaps(1e6 * Number(sizes[1]));
  const rows = [];
  for (const size of sizes.length ? sizes : ['56', '500', '3000'])
    rows.push(await measureReferenceSize(1e6 * Number(size)));
  printTable(
    'CoMeta at scale, 2 threads (time, peak memory). The calls under 1 GB equal those under 4 GB.',
    [
      'Reference',
      'Build, 4 GB cap',
      'Index',
      '1 M reads, 4 GB cap',
      '10 M reads, 4 GB cap',
      'Further reads a second',
      '1 M reads, 1 GB cap',
    ],
    rows,
  );
}
