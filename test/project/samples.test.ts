import { spawnSync } from 'node:child_process';
import { cpSync, renameSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { afterEach, describe, expect, test } from 'vitest';
import { Project } from '../../worker/project/project.ts';
import { listRunResults, readResult } from '../../worker/classifier/stored-result.ts';
import { addSamples } from '../../worker/project/inputs.ts';
import { removeRunSamples } from '../../worker/project/runs.ts';
import { renameItem, synchronizeRuns } from '../../worker/project/sample-names.ts';
import { readRun } from '../../worker/queries/run-cache.ts';
import { createTemporaryDirectory } from '../support/helpers.ts';
import { exportToBuffers, exportToString } from '../support/results.ts';
import { createJobRequest, createQueue } from './support.ts';
import { listFiles, readRawHead } from '../../worker/io/paths.ts';
import { findSamples } from '../../worker/io/samples.ts';

let project;
afterEach(() => project.close());

/** Opens a copy of a version 1 project, in which the control "water" was renamed "blank" after two runs. */
async function openStudyProject(editBeforeLinking = () => {}) {
  const directory = join(createTemporaryDirectory(), 'Study');
  cpSync(join(import.meta.dirname, '../fixtures/study-v1'), directory, { recursive: true });
  project = new Project(directory);
  editBeforeLinking();
  await synchronizeRuns(project);
}

const findItem = (name) => project.listItems().find((item) => item.name === name);
const getHabitats = () =>
  Object.fromEntries(
    project.getState().documents.metadata.rows.map(({ sample, values }) => [sample, values[0]]),
  );
const getControls = () => project.getState().documents.study.controls;
/** Maps each sample name of a run to the directory, which is named after the sample's first name. */
const getResultNames = (run = 'Finished') =>
  Object.fromEntries(
    readRun(findItem(run).directory).samples.map(({ name, result }) => [name, basename(result.directory)]),
  );

describe('renaming a sample', () => {
  test('in format version 1 reaches its results, metadata and controls on migration', async () => {
    await openStudyProject();
    expect(getResultNames()).toEqual({ gut: 'gut', soil: 'soil', blank: 'water' });
    expect(getHabitats()).toEqual({ gut: 'mouse', soil: 'field', blank: 'blank' });
    expect(getControls()).toEqual(['blank']);
  });

  test('in format version 1 keeps a metadata row that was entered under the new name', async () => {
    await openStudyProject(() => {
      const metadata = project.getState().documents.metadata;
      project.saveDocument('metadata', {
        ...metadata,
        rows: [...metadata.rows, { sample: 'blank', values: ['kit'] }],
      });
    });
    expect(getHabitats()).toMatchObject({ water: 'blank', blank: 'kit' });
  });

  test('keeps each name on its own reads through a swap', async () => {
    await openStudyProject();
    const [soil, blank] = [findItem('soil').id, findItem('blank').id];
    for (const [id, name] of [
      [soil, 'x'],
      [blank, 'soil'],
      [soil, 'blank'],
    ])
      await renameItem(project, id, name);
    expect(getResultNames()).toEqual({ gut: 'gut', blank: 'soil', soil: 'water' });
    expect(getHabitats()).toEqual({ gut: 'mouse', blank: 'field', soil: 'blank' });
    expect(getControls()).toEqual(['soil']);

    addSamples(project, [
      { ...findItem('blank').params, id: soil, name: 'soil' },
      { ...findItem('soil').params, id: blank, name: 'blank' },
    ]);
    await synchronizeRuns(project);
    expect(getResultNames()).toEqual({ gut: 'gut', soil: 'soil', blank: 'water' });
    expect(getControls()).toEqual(['blank']);
  });

  test('reaches an interrupted run and the exports, and leaves an imported result its metadata', async () => {
    await openStudyProject();
    await renameItem(project, findItem('gut').id, 'colon');
    const { id } = project.listJobs().find(({ title }) => title === 'Interrupted');
    const { outcome } = await createQueue(project).restart(id);
    expect(outcome.map(({ sample, reused }) => [sample, reused])).toEqual([
      ['colon', true],
      ['soil', false],
      ['blank', false],
    ]);
    expect(await exportToString(findItem('Finished').directory, 'table')).toContain('colon');
    expect(getResultNames('Copied')).toEqual({ gut: 'gut' });
    expect(getHabitats()).toMatchObject({ colon: 'mouse', gut: 'mouse' });
  });

  test('is rejected if a deleted sample still has that name in the same run', async () => {
    await openStudyProject();
    await project.deleteItems([findItem('soil').id]);
    await expect(renameItem(project, findItem('gut').id, 'soil')).rejects.toThrow(
      'already has a result named “soil”',
    );
  });
});

test('samples join, change in and leave a run whose job was cleared, and the others are not classified again', async () => {
  await openStudyProject();
  const jobs = createQueue(project);
  const { id, directory } = findItem('Finished');
  await jobs.dismiss(id);
  const copies = findItem('gut').params.lanes[0].map((path) => {
    cpSync(path, `${path}.copy`);
    return `${path}.copy`;
  });
  const soil = findItem('soil');
  const [addedId] = addSamples(project, [
    { name: 'pond', lanes: [copies] },
    { id: soil.id, name: 'soil', lanes: [...soil.params.lanes, copies] },
  ]);
  await removeRunSamples(project, id, [join(directory, 'water')]);
  const { outcome } = await jobs.restart(id, [addedId]);
  expect(outcome.map(({ sample, reads, reused }) => [sample, reads, reused])).toEqual([
    ['gut', 200, true],
    ['soil', 400, false],
    ['pond', 200, false],
  ]);
  expect(getResultNames()).toEqual({ gut: 'gut', soil: 'soil', pond: 'pond' });
  expect(readRun(directory).failures).toEqual([]);
  await expect(removeRunSamples(project, id, listRunResults(directory))).rejects.toThrow(
    'at least one result',
  );
});

test('merging two samples leaves one result, so that no read is counted twice', async () => {
  await openStudyProject();
  const [gut, soil, run] = ['gut', 'soil', 'Finished'].map(findItem);
  await project.deleteItems([soil.id]);
  addSamples(project, [{ id: gut.id, name: 'gut', lanes: [...gut.params.lanes, ...soil.params.lanes] }]);
  await createQueue(project).restart(run.id);
  const { samples, failures } = readRun(run.directory);
  expect(samples.map(({ name, result }) => [name, result.info.reads])).toEqual([
    ['gut', 400],
    ['blank', 200],
  ]);
  expect(failures).toEqual([]);
});

test('a run is not resumed with a classifier that was rebuilt under the same name', async () => {
  await openStudyProject();
  const jobs = createQueue(project);
  const { id } = project.listJobs().find(({ title }) => title === 'Interrupted');
  const classifier = project.listItems().find(({ kind }) => kind === 'classifier');
  await project.deleteItems([classifier.id]);
  await expect(jobs.restart(id)).rejects.toThrow('has been deleted');
  await jobs.run(createJobRequest('build', { ...classifier.params, k: 20 }, 'classifier', 'Genes'));
  await expect(jobs.restart(id)).rejects.toThrow('another classifier');
});

test('a project that holds its own reads can be moved', async () => {
  await openStudyProject();
  project.close();
  const moved = join(createTemporaryDirectory(), 'Moved');
  renameSync(project.directory, moved);
  project = new Project(moved);
  const result = join(findItem('Finished').directory, 'gut');
  expect(readResult(result).info.lanes[0].map(({ path }) => path)).toEqual(findItem('gut').params.lanes[0]);
  const files = await exportToBuffers(result, 'sequences', { taxon: 'Bacteroides' });
  expect(Object.values(files).join('')).toContain('@r0');
});

test('reading a directory that contains the project keeps its lock', async () => {
  await openStudyProject();
  await findSamples([dirname(project.directory)]);
  listFiles([dirname(project.directory)]);
  expect(() => readRawHead(join(project.directory, 'project.sqlite'))).toThrow('this is a database');
  const script = `new (require('better-sqlite3'))(process.argv[1], { timeout: 0 }).exec('BEGIN EXCLUSIVE')`;
  const { stderr } = spawnSync(process.execPath, ['-e', script, join(project.directory, 'project.sqlite')]);
  expect(String(stderr)).toContain('SQLITE_BUSY');
});
