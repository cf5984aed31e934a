/** The first format version wrote test/fixtures/*-v1. Never remake them: every release must read them. */
import { cpSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, expect, test } from 'vitest';
import { getCountsAtThreshold } from '../../worker/contract/data/result.ts';
import { Project } from '../../worker/project/project.ts';
import { readRun } from '../../worker/queries/run-cache.ts';
import { createTemporaryDirectory } from '../support/helpers.ts';
import { exportToString, parseTsvRows } from '../support/results.ts';
import { createQueue, createJobRequest } from './support.ts';

const CLASSIFIERS = ['neighbours', 'lr', 'cometa'];
const EXPECTED_GUT_COUNTS = { Alistipes: 40, Bacteroides: 120, Lactobacillus: 20 };

const directory = createTemporaryDirectory();
cpSync(join(import.meta.dirname, '../fixtures/project-v1'), directory, { recursive: true });
const project = new Project(directory);
afterAll(() => project.close());

const findItem = (kind: string, name: string) =>
  project.listItems().find((item) => item.kind === kind && item.name === name)!;

function countGenera(run: string) {
  const { taxonomy, samples } = readRun(run);
  const [{ histogram, result }] = samples;
  const { clade } = getCountsAtThreshold(
    taxonomy,
    histogram,
    result.info.reads,
    result.info.confidenceMetric.threshold,
  );
  const genera = [...clade.keys()].filter((taxon) => taxonomy.ranks[taxon] === 'genus' && clade[taxon]);
  return Object.fromEntries(genera.map((taxon) => [taxonomy.names[taxon], clade[taxon]]));
}

test('the stored project opens with its records', () => {
  const { jobs, documents } = project.getState();
  expect(jobs.map(({ state }) => state)).toEqual(Array(6).fill('done'));
  expect(documents.metadata).toEqual({ columns: ['habitat'], rows: [{ sample: 'gut', values: ['mouse'] }] });
  expect(findItem('reference', 'Genes').params.reference).toEqual([join(directory, 'files', 'genes.fasta')]);
});

test.each(CLASSIFIERS)('the stored result of %s has its counts and its calls', async (name) => {
  const run = findItem('run', name).directory!;
  expect(countGenera(run)).toEqual(EXPECTED_GUT_COUNTS);
  const reads = parseTsvRows(await exportToString(run, 'reads'));
  expect(
    reads.filter((row) => row.some((cell) => cell.endsWith(';Alistipes'))).length,
  ).toBeGreaterThanOrEqual(EXPECTED_GUT_COUNTS.Alistipes);
  expect(reads).toHaveLength(201);
});

const STORED_CLASSIFIERS = [
  ...CLASSIFIERS.map((name) => [name, findItem('classifier', name).directory]),
  ['calibrated cometa', join(import.meta.dirname, '../fixtures/calibrated-cometa-v1')],
];

test.each(STORED_CLASSIFIERS)('the stored %s classifier still classifies', async (name, classifier) => {
  const samples = [{ name: 'gut', ...findItem('sample', 'gut').params }];
  const classifyRequest = createJobRequest('classify', { with: classifier, samples }, 'run', `${name} again`);
  await createQueue(project).run(classifyRequest);
  expect(countGenera(project.getJob(classifyRequest.id)!.record.directory!)).toEqual(EXPECTED_GUT_COUNTS);
});
