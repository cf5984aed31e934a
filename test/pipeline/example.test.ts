import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { exampleJob } from '../../worker/contract/jobs/example.ts';
import { runJob } from '../../worker/jobs/run.ts';
import { createTemporaryDirectory } from '../support/helpers.ts';

test('the example’s reads are labelled simulated, and come from genes absent from its reference', async () => {
  const { outcome } = await runJob(exampleJob, { out: join(createTemporaryDirectory(), 'example') });
  const referenceIds = new Set(readFileSync(outcome.reference, 'utf8').match(/(?<=^>)\S+/gm));
  const [, ...sources] = new Set(readFileSync(outcome.truth, 'utf8').match(/(?<=\t)\S+$/gm));
  expect(referenceIds.size).toBeGreaterThan(1000);
  expect(sources.length).toBeGreaterThan(15);
  expect(sources.filter((source) => referenceIds.has(source))).toEqual([]);
  expect(outcome.samples.map(({ name }) => name.split('-')[0])).toEqual(Array(9).fill('simulated'));
});
