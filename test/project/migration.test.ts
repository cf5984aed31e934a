/** Format version 1 wrote test/fixtures/study-v1. Never recreate it: every release must read it. */
import { cpSync, globSync } from 'node:fs';
import { join } from 'node:path';
import Database from 'better-sqlite3';
import { afterAll, expect, test } from 'vitest';
import * as z from 'zod';
import { migrateValue } from '../../worker/storage/migrations.ts';
import { Project } from '../../worker/project/project.ts';
import { readClassifier } from '../../worker/classifier/stored-classifier.ts';
import { readResult } from '../../worker/classifier/stored-result.ts';
import { readComparison } from '../../worker/comparison/store.ts';
import { toStoredSchema } from '../../worker/contract/common/stored.ts';
import { readValidation } from '../../worker/evaluation/store.ts';
import { getInheritedSettings } from '../../worker/pipeline/run-settings.ts';
import { readDocuments, writeDocuments } from '../../worker/storage/documents.ts';
import { createTemporaryDirectory } from '../support/helpers.ts';
import { createQueue } from './support.ts';
import { readReportCard } from '../../worker/methods/calibration/stored-report-card.ts';
import { exportToString } from '../support/results.ts';
import { resultInfoSchema } from '../../worker/contract/data/result.ts';

const directory = createTemporaryDirectory();
cpSync(join(import.meta.dirname, '../fixtures/study-v1'), directory, { recursive: true });
const project = new Project(directory);
afterAll(() => project.close());

const findItem = (name) => project.listItems().find((item) => item.name === name);
const findJobId = (title) => project.listJobs().find((job) => job.title === title).id;

test('items, parameters and outcomes have their current keys', () => {
  const run = findItem('Finished');
  expect(run.report.outcome[0]).toMatchObject({ sample: 'gut', directory: join(run.directory, 'gut') });
  expect(findItem('Copied').params).toEqual({ directories: [join(run.directory, 'gut')] });
  expect(readResult(join(findItem('Kraken').directory, 'pond')).info).toMatchObject({
    reads: 100,
    imported: { program: 'Kraken' },
  });
});

test('an interrupted classification resumes, and reuses its finished sample', async () => {
  const { outcome } = await createQueue(project).restart(findJobId('Interrupted'));
  expect(outcome.map(({ reused }) => reused)).toEqual([true, false, false]);
  expect(readResult(outcome[1].directory).info.settings).toMatchObject({ matchCutoff: 30, trim: false });
});

test('an interrupted classifier import restarts', async () => {
  await createQueue(project).restart(findJobId('Copy'));
  expect(readClassifier(findItem('Copy').directory).info.id).toBe(
    project.getReport(findJobId('Genes')).outcome.id,
  );
});

test('no stored field of a validation, a comparison or a result is lost', () => {
  function readRawDocument(file, name) {
    const database = new Database(file, { readonly: true });
    const { json } = database.prepare('SELECT json FROM documents WHERE name = ?').get(name);
    database.close();
    return JSON.parse(json);
  }
  const validation = findItem('Validation').directory;
  const [runFile] = globSync(join(validation, 'runs/*/run.sqlite'));
  expect(readValidation(validation)).toMatchObject({
    ...readRawDocument(join(validation, 'validation.sqlite'), 'info'),
    runs: [readRawDocument(runFile, 'run')],
  });
  const comparison = findItem('Comparison').directory;
  for (const name of ['info', 'ids', 'taxa', 'views']) {
    expect(readComparison(comparison)[name]).toMatchObject(
      readRawDocument(join(comparison, 'comparison.sqlite'), name),
    );
  }
  const result = join(findItem('Finished').directory, 'gut');
  expect(
    readDocuments(result, 'result', ({ readRequired }) => readRequired('info', resultInfoSchema)),
  ).toMatchObject(migrateValue('result/info', readRawDocument(join(result, 'result.sqlite'), 'info'), 1));
});

test('preferences keep the recent projects', () => {
  const stored = { recent: [{ folder: '/a', name: 'A' }], lastFolder: '/b' };
  expect(migrateValue('preferences', stored, 1)).toEqual({
    recent: [{ directory: '/a', name: 'A' }],
    lastDirectory: '/b',
  });
  expect(migrateValue('preferences', stored, 2)).toBe(stored);
});

test('a document that violates its schema is reported with the field', () => {
  const target = createTemporaryDirectory();
  writeDocuments(target, 'result', { info: { reads: 'many' } });
  const schema = z.object({ reads: z.number() });
  expect(() => readDocuments(target, 'result', ({ readRequired }) => readRequired('info', schema))).toThrow(
    /result.sqlite: corrupt file: invalid field "info.reads"/,
  );
});

test('a stored run keeps its behaviour when an option is added', () => {
  const schema = z.object({
    trim: z.boolean().default(true).meta({ legacy: false }).describe('Trim.'),
    limit: z.int().default(5),
  });
  const stored = toStoredSchema(schema).parse({});
  expect(stored).toEqual({ trim: false, limit: 5 });
  expect(getInheritedSettings(stored, schema.parse({}), schema)).toEqual({ trim: false });
  expect(getInheritedSettings(schema.parse({}), schema.parse({}), schema)).toEqual({});
});

test('report cards and CoMeta evidence are read under their current keys', async () => {
  const card = readReportCard(join(import.meta.dirname, '../fixtures/calibrated-cometa-v1'));
  expect(card.bands[0].ranks[0].classifiedCounts).toHaveLength(101);
  const result = join(findItem('Finished').directory, 'gut');
  expect(await exportToString(result, 'evidence')).toContain('Bacteroides');
  expect(await exportToString(result, 'read-evidence')).toContain('Bacteroides');
});
