import { copyFileSync, cpSync, readFileSync, rmSync, statSync, truncateSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import Database from 'better-sqlite3';
import { beforeAll, expect, test } from 'vitest';
import runClassifyJob from '../../worker/jobs/kinds/classify.ts';
import runImportResultsJob from '../../worker/jobs/kinds/import-results.ts';
import { runJob } from '../../worker/jobs/run.ts';
import { readClassifier } from '../../worker/classifier/stored-classifier.ts';
import { listRunResults, readResult } from '../../worker/classifier/stored-result.ts';
import { buildJob } from '../../worker/contract/jobs/build.ts';
import { classifyJob, classifySchema } from '../../worker/contract/jobs/classify.ts';
import { exportSettings } from '../../worker/contract/jobs/export.ts';
import { prepareExport } from '../../worker/export/export.ts';
import { openStudy } from '../../worker/study/study.ts';
import { createTemporaryDirectory, createTestContext, runCli } from '../support/helpers.ts';
import { buildSmallPanel } from '../support/panel.ts';
import { exportToString } from '../support/results.ts';

let panel;
let reads;
beforeAll(async () => {
  panel = await buildSmallPanel();
  reads = createTemporaryDirectory({
    'a.fastq': panel.fastq({ Alpha: 10 }),
    'b.fastq': panel.fastq({ Beta: 10 }),
    'bad.fastq': '@r\nACGT\n+\nII\n',
  });
});

const toSample = (name, ...files) => ({
  name,
  lanes: (files.length ? files : [name]).map((file) => [join(reads, `${file}.fastq`)]),
});
const createOutputPath = () => join(createTemporaryDirectory(), 'run');

function classify(out, samples, options = {}) {
  const params = classifySchema.parse({ with: panel.classifier, out, samples, ...options });
  return runClassifyJob(params, createTestContext({ threads: 1 }));
}

async function buildAnother(options) {
  const out = join(createTemporaryDirectory(), 'classifier');
  await runJob(buildJob, { reference: [panel.reference], out, ...options });
  return out;
}

async function openExport(results, options = {}) {
  const context = createTestContext();
  const { failures } = await prepareExport(
    exportSettings.parse({ results, format: 'table', ...options }),
    context,
  );
  return { messages: failures.map(({ message }) => message), warnings: context.notes };
}

test('a run rejects another classifier or other settings, but accepts an identical rebuild', async () => {
  const out = createOutputPath();
  await classify(out, [toSample('a')]);
  await expect(classify(out, [toSample('b')], { rule: 'paper' })).rejects.toThrow(
    '--rule: stored "default", requested "paper"',
  );
  const untrimmed = createOutputPath();
  await classify(untrimmed, [toSample('a')], { trim: false });
  await expect(classify(untrimmed, [toSample('b')])).rejects.toThrow(
    '--no-trim: stored true, requested false',
  );
  const other = await buildAnother({ k: 20 });
  await expect(classify(out, [toSample('b')], { with: other })).rejects.toThrow(
    /another classifier.*k = 24.*k = 20/,
  );
  expect((await openExport([out])).messages).toEqual([]);

  const outcomes = await classify(out, [toSample('a'), toSample('b')], { with: await buildAnother({}) });
  expect(outcomes.map(({ reused }) => reused)).toEqual([true, false]);

  await classify(out, [toSample('a'), toSample('b')], { with: other, overwrite: true });
  expect(readResult(join(out, 'a')).info.classifier.k).toBe(20);

  const mixed = createTemporaryDirectory();
  cpSync(panel.classifier, mixed, { recursive: true });
  copyFileSync(join(other, 'kmers.bin'), join(mixed, 'kmers.bin'));
  expect(() => readClassifier(mixed)).toThrow(/kmers.bin: .*belongs to another classifier/);
});

test('separate runs are exported together with their differences, and are not imported as one', async () => {
  const runs = [createOutputPath(), createOutputPath()];
  await classify(runs[0], [toSample('a')]);
  await classify(runs[1], [toSample('b')], { matchCutoff: 40 });
  expect((await openExport(runs)).warnings).toEqual([
    expect.stringContaining('--match-cutoff: these have 40, a has unset'),
  ]);
  await expect(
    runImportResultsJob({ directories: runs, out: createOutputPath() }, createTestContext()),
  ).rejects.toThrow('--match-cutoff');
});

test('failed and incomplete samples are named by exports and imports until they are removed', async () => {
  const out = createOutputPath();
  await classify(
    out,
    ['a', 'b', 'bad'].map((name) => toSample(name)),
  );
  rmSync(join(out, 'b'), { recursive: true });
  const { status, stdout, stderr } = runCli(['export', out, '--format', 'table']);
  expect([status, stdout]).toEqual([2, expect.stringContaining('Alpha')]);
  expect(stderr).toMatch(/Sample "b" is incomplete.*\n.*Sample "bad" failed.*bad.fastq, record 1/);
  expect((await openExport([out], { samples: ['a'] })).messages).toEqual([]);
  expect(await exportToString(out, 'report')).toMatch(/bad\S* failed/);

  const copy = createOutputPath();
  await runImportResultsJob({ directories: [out], out: copy }, createTestContext());
  expect((await openExport([copy])).messages).toHaveLength(2);

  expect(runCli(['remove', out, 'b', 'bad']).status).toBe(0);
  expect((await openExport([out])).messages).toEqual([]);
});

test('a sample with more lanes is classified again, and one with other reads is rejected', async () => {
  const out = createOutputPath();
  await classify(out, [toSample('a')]);
  expect((await classify(out, [toSample('a', 'a', 'bad')]))[0].failure.message).toContain('bad.fastq');
  expect(readResult(join(out, 'a')).info.reads).toBe(10);
  expect(await classify(out, [toSample('a', 'b', 'a')])).toMatchObject([{ reads: 20, reused: false }]);
  expect((await classify(out, [toSample('a')]))[0].failure.message).toContain('other reads');
  expect(readResult(join(out, 'a')).info.reads).toBe(20);
});

test.each([
  ['belongs to another sample', (file, out) => copyFileSync(join(out, 'b', 'calls.bin'), file)],
  ['is truncated', (file) => truncateSync(file, statSync(file).size - 20)],
  ['is missing', (file) => rmSync(file)],
])('a calls.bin that %s is rejected, and a rerun replaces it', async (_, corrupt) => {
  const out = createOutputPath();
  const samples = [toSample('a'), toSample('b')];
  await classify(out, samples);
  const file = join(out, 'a', 'calls.bin');
  const expected = readFileSync(file);
  corrupt(file, out);
  expect((await openExport([out])).messages).toEqual([expect.stringMatching(/a.calls.bin: corrupt file/)]);
  expect((await classify(out, samples)).map(({ reused }) => reused)).toEqual([false, true]);
  expect(readFileSync(file)).toEqual(expected);
});

test('the .bin files of format version 1 are checked by content', async () => {
  const fixtures = join(import.meta.dirname, '../fixtures');
  const run = createTemporaryDirectory();
  cpSync(join(fixtures, 'study-v1/results/Finished'), run, { recursive: true });
  copyFileSync(join(run, 'soil/calls.bin'), join(run, 'gut/calls.bin'));
  await expect(exportToString(join(run, 'gut'), 'reads')).rejects.toThrow(/calls.bin: .*another result/);
  copyFileSync(join(run, 'soil/counts.bin'), join(run, 'water/counts.bin'));
  expect(() => readResult(join(run, 'water'))).toThrow('counts.bin: corrupt file');

  const classifier = createTemporaryDirectory();
  cpSync(join(fixtures, 'project-v1/classifiers/neighbours'), classifier, { recursive: true });
  writeFileSync(join(classifier, 'references.bin'), readFileSync(join(run, 'soil/calls.bin')));
  expect(() => readClassifier(classifier)).toThrow(/references.bin: .*another classifier/);
});

test('parallel jobs share a run, unless they have the same sample or different settings', async () => {
  const samples = [toSample('a'), toSample('b')];
  const classifyInParallel = async (out, ...options) =>
    (
      await Promise.all(
        options.map((each) =>
          runJob(classifyJob, { with: panel.classifier, out, samples, threads: 1, ...each }).catch(
            (error) => error,
          ),
        ),
      )
    ).map((report) => report.outcome?.[0].failure?.message ?? report.message);
  const [shared, mixed, repeated] = [createOutputPath(), createOutputPath(), createOutputPath()];
  expect(await classifyInParallel(shared, { only: 'a' }, { only: 'b' })).toEqual([undefined, undefined]);
  expect(openStudy([shared]).samples).toHaveLength(2);

  expect((await classifyInParallel(mixed, { only: 'a' }, { only: 'b', seed: 2 })).join()).toContain('--seed');
  expect(listRunResults(mixed).length).toBeLessThan(2);

  const outcomes = (await Promise.all([1, 2].map(() => classify(repeated, [samples[0]])))).flat();
  for (const { failure } of outcomes.filter(({ failure }) => failure)) {
    expect(failure).toEqual({
      kind: 'input',
      message: expect.stringContaining('another process has classified'),
    });
  }
  expect(openStudy([repeated])).toMatchObject({ samples: [{ name: 'a' }], failures: [] });
});

test('a write-once database opens where SQLite cannot get a lock', () => {
  const directory = createTemporaryDirectory();
  cpSync(panel.classifier, directory, { recursive: true });
  const holder = new Database(join(directory, 'classifier.sqlite')).exec('BEGIN EXCLUSIVE');
  expect(readClassifier(directory).info.k).toBe(24);
  holder.close();
});
