/** KILLS=100 makes this the full stress run. */
import { fork } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, readdirSync, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { findSamples } from '../../worker/io/samples.ts';
import { Project } from '../../worker/project/project.ts';
import { Random } from '../../worker/runtime/random.ts';
import { readClassifier } from '../../worker/classifier/stored-classifier.ts';
import { readCalls, readResult } from '../../worker/classifier/stored-result.ts';
import { createTemporaryDirectory } from '../support/helpers.ts';
import { buildSmallPanel } from '../support/panel.ts';

const KILLS = Number(process.env.KILLS ?? 4);
const JOB_KINDS = ['build', 'classify', 'validate', 'export'];

/** Runs session.ts in a child process, and kills it `delay` ms after the job of `kind` starts. */
async function runSession(directory, inputs, kind?, delay?) {
  const child = fork(join(import.meta.dirname, 'session.ts'), [directory, JSON.stringify(inputs)], {
    execArgv: [],
  });
  const observed = { opened: [], started: {}, durations: {} };
  child.on('message', (message) => {
    if (message.opened) observed.opened = message.opened;
    if (message.state === 'done')
      observed.durations[message.kind] = performance.now() - observed.started[message.kind];
    if (message.state !== 'running') return;
    observed.started[message.kind] ??= performance.now();
    if (message.kind === kind) setTimeout(() => child.kill('SIGKILL'), delay);
  });
  const [code] = await once(child, 'close');
  return { ...observed, code };
}

const listVisibleEntries = (directory) =>
  existsSync(directory)
    ? readdirSync(directory)
        .filter((name) => name[0] !== '.')
        .map((name) => join(directory, name))
    : [];

/**
 * Reads every output that appears finished, which throws if one is incomplete. Returns each sample's
 * modification time.
 */
function verifyFinishedOutputs(directory) {
  listVisibleEntries(join(directory, 'classifiers')).forEach(readClassifier);
  const samples = listVisibleEntries(join(directory, 'results')).flatMap(listVisibleEntries);
  for (const sample of samples) {
    const recordCount = [...readCalls(sample)].reduce((sum, block) => sum + block.taxa.length, 0);
    expect(recordCount).toBe(readResult(sample).info.reads);
  }
  return Object.fromEntries(samples.map((sample) => [sample, statSync(join(sample, 'calls.bin')).mtimeMs]));
}

function readOutputs(directory) {
  const project = new Project(directory);
  const accuracies = project.getReport('validate').outcome.runs.map((run) => run.accuracy);
  project.close();
  return { accuracies, reads: readFileSync(join(directory, 'reads.tsv'), 'utf8') };
}

test('a project survives SIGKILL at any point of any job', { timeout: 60_000 * (KILLS + 1) }, async () => {
  const panel = await buildSmallPanel();
  const files = [1, 2, 3, 4, 5, 6].map((n) => [
    `s${n}x.fastq`,
    panel.fastq({ Alpha: 300 * n, Beta: 900 }).repeat(8),
  ]);
  const inputs = {
    reference: panel.reference,
    samples: (await findSamples([createTemporaryDirectory(Object.fromEntries(files))])).samples,
  };
  async function createProject() {
    const project = await Project.create(createTemporaryDirectory(), 'Étude 1');
    project.close();
    return project.directory;
  }
  const baselineDirectory = await createProject();
  const { durations } = await runSession(baselineDirectory, inputs);
  const expected = readOutputs(baselineDirectory);
  const random = new Random(5);
  const interruptedKinds = [];

  for (let killCount = 0; killCount < KILLS; killCount += JOB_KINDS.length) {
    const directory = await createProject();
    let finished = {};
    for (const kind of [...JOB_KINDS, undefined]) {
      // A job spends its first half starting threads, so kill times are biased towards its end.
      const { opened, code } = await runSession(
        directory,
        inputs,
        kind,
        durations[kind] * Math.sqrt(random.nextFloat()),
      );
      expect(code).toBeFalsy();
      const unfinished = opened.filter(({ state }) => state !== 'done');
      expect(unfinished.filter(({ state }) => state !== 'interrupted')).toEqual([]);
      interruptedKinds.push(...unfinished.map((job) => job.kind));
      const current = verifyFinishedOutputs(directory);
      expect(current).toMatchObject(finished);
      finished = current;
      const table = join(directory, 'reads.tsv');
      if (existsSync(table)) expect(readFileSync(table, 'utf8') === expected.reads).toBe(true);
    }
    expect(readOutputs(directory).accuracies).toEqual(expected.accuracies);
    expect(readdirSync(directory, { recursive: true }).filter((path) => path.includes('partial'))).toEqual(
      [],
    );
  }
  console.log(
    'Jobs cut short:',
    Object.entries(Object.groupBy(interruptedKinds, String))
      .map(([kind, entries]) => `${kind} ${entries.length}`)
      .join(', '),
  );
  expect(interruptedKinds.length).toBeGreaterThan(0);
});
