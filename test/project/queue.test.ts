import { existsSync, readdirSync, readFileSync, renameSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, expect, test, vi } from 'vitest';
import { recordMoves } from '../../worker/project/inputs.ts';
import { Project } from '../../worker/project/project.ts';
import { readRun } from '../../worker/queries/run-cache.ts';
import { writeCommunity } from '../support/community.ts';
import { createTemporaryDirectory } from '../support/helpers.ts';
import { createQueue, createJobRequest } from './support.ts';

const home = createTemporaryDirectory();
const { reference, labels, samples } = writeCommunity(home, 2);
const createBuildRequest = (name: string) =>
  createJobRequest(
    'build',
    { method: 'cometa', reference: [reference], taxonomy: [labels] },
    'classifier',
    name,
  );

let project: Project;
let classifier: string;
const getRecord = ({ id }) => project.getJob(id)!.record;

beforeAll(async () => {
  project = await Project.create(home, 'Queue');
  await createQueue(project).run(createBuildRequest('Genes'));
  classifier = project.listItems()[0].directory!;
});
afterAll(() => project.close());

test('jobs run sequentially, a queued job cancels immediately, and closing interrupts the rest', async () => {
  const jobs = createQueue(project);
  const requests = ['Twin', 'Twin', 'Twin'].map(createBuildRequest);
  const outcomes = requests.map((queued) => jobs.run(queued).catch((error) => error.name));
  jobs.cancel(requests[1].id);
  expect(await outcomes[1]).toBe('AbortError');
  expect(requests.map((queued) => getRecord(queued).state)).toEqual(['running', 'cancelled', 'queued']);
  expect(new Set(requests.map((queued) => getRecord(queued).directory)).size).toBe(3);
  await jobs.close();
  expect(requests.map((queued) => getRecord(queued).state)).toEqual([
    'interrupted',
    'cancelled',
    'interrupted',
  ]);
  expect(readdirSync(join(project.directory, 'classifiers'))).toEqual(['Genes']);
});

test('a sample with a missing file fails alone, and finishes once the file is located', async () => {
  const jobs = createQueue(project);
  const [missingPath] = samples[1].lanes[0];
  const newPath = join(home, 'found.fastq.gz');
  renameSync(missingPath, newPath);
  const run = createJobRequest('classify', { with: classifier, samples }, 'run', 'Run');
  const first = await jobs.run(run);
  expect(first.outcome.map(({ failure }) => failure?.kind)).toEqual([undefined, 'input', undefined]);

  recordMoves(project, new Map([[missingPath, newPath]]));
  const second = await jobs.restart(run.id);
  expect(second.outcome.map(({ reused }) => reused)).toEqual([true, false, true]);
  expect(project.listItems().filter(({ kind }) => kind === 'run')).toHaveLength(1);

  await jobs.dismiss(run.id);
  expect(readRun(project.listItems().at(-1)!.directory!).samples).toHaveLength(3);
});

test('a job is reported as failed even when the disk is too full to record it', async () => {
  const updateSpy = vi.spyOn(project, 'updateJob').mockImplementation(() => {
    throw Object.assign(new Error('full'), { code: 'SQLITE_FULL' });
  });
  const jobs = createQueue(project);
  await expect(jobs.run(createBuildRequest('No room'))).rejects.toThrow('full');
  updateSpy.mockRestore();
  expect(jobs.listRecords()[0]).toMatchObject({
    state: 'failed',
    failure: { message: expect.stringContaining('disk is full') },
  });
});

test('external classifier and result directories are copied into the project', async () => {
  const other = await Project.create(home, 'Other');
  const jobs = createQueue(other);
  await jobs.run(createJobRequest('import-classifier', { directory: classifier }, 'classifier', 'Copy'));
  const [{ directory: copy }] = other.listItems();
  const classifyRequest = createJobRequest('classify', { with: copy, samples: [samples[0]] }, 'run', 'Made');
  await jobs.run(classifyRequest);
  const source = other.getJob(classifyRequest.id)!.record.directory!;
  await jobs.run(createJobRequest('import-results', { directories: [source] }, 'run', 'Imported'));
  const imported = other.listItems().at(-1)!.directory!;
  expect(readFileSync(join(imported, 'gut', 'calls.bin'))).toEqual(
    readFileSync(join(source, 'gut', 'calls.bin')),
  );

  writeFileSync(join(home, 'classifier.sqlite'), 'not a database');
  const invalidRequest = createJobRequest('import-classifier', { directory: home }, 'classifier', 'Bad');
  await expect(jobs.run(invalidRequest)).rejects.toThrow('damaged');
  const { state, directory } = other.getJob(invalidRequest.id)!.record;
  other.close();
  expect([state, existsSync(directory!)]).toEqual(['failed', false]);
});
