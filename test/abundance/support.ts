import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { readResult } from '../../worker/classifier/stored-result.ts';
import { buildSchema } from '../../worker/contract/jobs/build.ts';
import { classifySchema } from '../../worker/contract/jobs/classify.ts';
import { exportSchema } from '../../worker/contract/jobs/export.ts';
import runBuildJob from '../../worker/jobs/kinds/build.ts';
import runClassifyJob from '../../worker/jobs/kinds/classify.ts';
import runExportJob from '../../worker/jobs/kinds/export.ts';
import { createTemporaryDirectory, createTestContext } from '../support/helpers.ts';
import { mutate, reverseComplement } from '../support/dna.ts';

const createContext = (resources = {}) => createTestContext({ threads: 1, ...resources });

/** `files` maps file names to their content; all but a .tsv are reference sequences. */
export async function buildClassifier(files: Record<string, string>, params = {}) {
  const directory = createTemporaryDirectory(files);
  const paths = Object.keys(files).map((name) => join(directory, name));
  const { true: taxonomy = [], false: reference } = Object.groupBy(paths, (path) =>
    String(path.endsWith('.tsv')),
  );
  const out = join(directory, 'classifier');
  await runBuildJob(buildSchema.parse({ reference, taxonomy, out, ...params }), createContext());
  return out;
}

/** Each read's id is `name`, a colon and a number. Its qualities state `errorRate`. */
export function simulateReads(
  random,
  name: string,
  genome: string,
  count: number,
  { length = 150, errorRate = 0.002 } = {},
) {
  const quality = String.fromCharCode(33 + Math.round(-10 * Math.log10(errorRate))).repeat(length);
  return Array.from({ length: count }, (_, index) => {
    const start = random.nextInt(genome.length - length + 1);
    const bases = mutate(random, genome.slice(start, start + length), errorRate);
    return `@${name}:${index}\n${index % 2 ? bases : reverseComplement(bases)}\n+\n${quality}\n`;
  }).join('');
}

export const toFasta = (fastq: string) => fastq.replace(/^@(.*\n.*\n)\+\n.*\n/gm, '>$1');

export async function classifyReads(classifier: string, fastq: string, settings = {}, resources = {}) {
  const directory = createTemporaryDirectory({ 'reads.fastq': fastq });
  const samples = [{ name: 'S', lanes: [[join(directory, 'reads.fastq')]] }];
  const params = classifySchema.parse({
    samples,
    with: classifier,
    out: join(directory, 'run'),
    ...settings,
  });
  const [outcome] = await runClassifyJob(params, createContext(resources));
  if (outcome.failure) throw new Error(outcome.failure.message);
  const result = readResult(outcome.directory);
  const verdicts = Object.fromEntries(
    (result.profile?.species ?? []).map((verdict) => [result.taxonomy.names[verdict.taxon], verdict]),
  );
  return { ...result, verdicts, params };
}

export async function exportResult({ directory }, format: string, settings = {}) {
  const out = join(createTemporaryDirectory(), 'out');
  await runExportJob(exportSchema.parse({ results: [directory], format, out, ...settings }), createContext());
  return out;
}

export async function exportRows(result, format: string, settings = {}) {
  const lines = readFileSync(await exportResult(result, format, settings), 'utf8').split('\n');
  const [header, ...rows] = lines.slice(0, -1).map((line) => line.split('\t'));
  return rows.map((row) => Object.fromEntries(header.map((name, index) => [name, row[index]])));
}

/** Counts the exported reads by "source > last name". */
export async function countCalls(result, settings = {}) {
  const counts: Record<string, number> = {};
  for (const { id, lineage } of await exportRows(result, 'reads', settings)) {
    const key = `${id.split(':')[0]} > ${lineage.split(';').at(-1)}`.trim();
    counts[key] = (counts[key] ?? 0) + 1;
  }
  return counts;
}
