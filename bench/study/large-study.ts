/** Inputs for up to 96 samples. Each is made once, and kept in the work directory. */
import { existsSync, mkdirSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { pluralize } from '../../worker/contract/common/format.ts';
import { sum } from '../../worker/contract/common/numbers.ts';
import { STARTER } from '../../worker/contract/data/starter.ts';
import { simulateReads } from '../../worker/sequence/simulate.ts';
import { resolvePackagePath } from '../../worker/package.ts';
import { Random } from '../../worker/runtime/random.ts';
import { clearPath, getWorkDirectory } from '../harness.ts';
import { readAllSequences } from '../sequences.ts';
import { timeCli, buildStarterClassifier } from './classifier.ts';

const SAMPLES = Array.from({ length: 96 }, (_, sample) => `S${sample + 1}`);
const READS_PER_GENE = 20;
const SPECIES = 20_000;
const SPECIES_DRAWS = 8_000;

/** An index below `count`: low indices are frequent and most are rare, as taxa in a community. */
const drawSkewedIndex = (random: Random, count: number) => Math.floor(count * random.nextFloat() ** 4);

/** A run of `depth` simulated reads a sample, from all over the starter reference. */
export async function createClassifiedRun(count = SAMPLES.length, depth = 100_000): Promise<string> {
  const samples = SAMPLES.slice(0, count);
  const run = join(getWorkDirectory('study'), `run-${count}`);
  if (existsSync(join(run, samples.at(-1)!))) return run;
  const random = new Random(7);
  const genes = await readAllSequences(resolvePackagePath(STARTER.file));
  const { reads } = simulateReads(random.shuffle(genes), {
    reads: READS_PER_GENE,
    length: 150,
    errorRate: 0.01,
    seed: 7,
  });
  const pool = reads.map((read) => Buffer.from(read).toString());
  const directory = clearPath(join(getWorkDirectory('study'), 'reads'));
  mkdirSync(directory);
  samples.forEach((sample, sampleIndex) => {
    const shift = (sampleIndex % 4) * 50 * READS_PER_GENE;
    const records = Array.from(
      { length: depth },
      (_, read) => `>r${read}\n${pool[(shift + drawSkewedIndex(random, pool.length)) % pool.length]}\n`,
    );
    writeFileSync(join(directory, `${sample}.fasta`), records.join(''));
  });
  const { seconds } = timeCli(
    'classify',
    directory,
    '--with',
    buildStarterClassifier('cometa'),
    '--out',
    clearPath(run),
  );
  console.log(`Classified ${pluralize(count * depth, 'read')} in ${seconds.toFixed(0)} s.`);
  rmSync(directory, { recursive: true });
  return run;
}

/** Kraken reports with about 5,000 species each, as a large database gives for shotgun reads. */
export function writeKrakenReports(
  directory = getWorkDirectory('study/reports'),
  sampleCount = SAMPLES.length,
  random = new Random(7),
): string[] {
  const formatCladeLines = (reads: number[], from: number, to: number, depth: number): string[] => {
    const clade = sum(reads.slice(from, to));
    const code = 'RDPCOFGS'[depth];
    const [taxid, name] = depth ? [8 * from + depth + 1, `${code}${from}`] : [1, 'root'];
    const line = ['0.00', clade, code === 'S' ? clade : 0, code, taxid, '  '.repeat(depth) + name].join('\t');
    if (!clade || code === 'S') return clade ? [line] : [];
    const step = 5 ** (6 - depth);
    const starts = Array.from({ length: Math.ceil((to - from) / step) }, (_, child) => from + child * step);
    return [
      line,
      ...starts.flatMap((start) => formatCladeLines(reads, start, Math.min(to, start + step), depth + 1)),
    ];
  };
  return Array.from({ length: sampleCount }, (_, sampleIndex) => {
    const reads = new Array<number>(SPECIES).fill(0);
    for (let draw = 0; draw < SPECIES_DRAWS; draw++)
      reads[drawSkewedIndex(random, SPECIES)] += 1 + random.nextInt(24);
    const path = join(directory, `S${sampleIndex + 1}.kreport`);
    writeFileSync(path, `${formatCladeLines(reads, 0, SPECIES, 0).join('\n')}\n`);
    return path;
  });
}

export const DESIGN = {
  columns: ['site'],
  rows: SAMPLES.map((sample, sampleIndex) => ({ sample, values: ['ABCD'[sampleIndex % 4]] })),
};
