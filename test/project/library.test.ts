import { readdirSync, readFileSync, rmSync, statSync, truncateSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { beforeAll, expect, test } from 'vitest';
import { addToLibrary, assertInLibrary, listLibrary } from '../../worker/classifier/library.ts';
import { buildJob } from '../../worker/contract/jobs/build.ts';
import runBuildJob from '../../worker/jobs/kinds/build.ts';
import runImportClassifierJob from '../../worker/jobs/kinds/import-classifier.ts';
import runPackClassifierJob from '../../worker/jobs/kinds/pack-classifier.ts';
import runUnpackClassifierJob from '../../worker/jobs/kinds/unpack-classifier.ts';
import { writeCommunity } from '../support/community.ts';
import { createTemporaryDirectory, createTestContext } from '../support/helpers.ts';

const home = createTemporaryDirectory();
const directory = join(home, 'classifier');
const context = createTestContext();
const readFiles = (path: string) =>
  readdirSync(path).map((name) => [name, readFileSync(join(path, name), 'hex')]);

beforeAll(async () => {
  const { reference, labels } = writeCommunity(join(home, 'data'), 2);
  const params = { reference: [reference], taxonomy: [labels], calibrate: false, out: directory };
  await runBuildJob(buildJob.params.parse(params), context);
});

test('the library lists a classifier once, and a project’s copy shares its files but outlives it', async () => {
  const library = join(home, 'library');
  expect(listLibrary(library)).toEqual([]);
  await addToLibrary(library, { name: 'Genes', directory }, context);
  await addToLibrary(library, { name: 'The same genes', directory }, context);
  writeFileSync(join(library, 'notes.txt'), '');
  const entries = listLibrary(library);
  expect(entries.map(({ name }) => name)).toEqual(['Genes']);
  expect(() => assertInLibrary(library, directory)).toThrow('not in the classifier library');

  const out = join(home, 'linked');
  await runImportClassifierJob({ directory: entries[0].directory, out, preferLinks: true }, context);
  expect(statSync(join(out, 'classifier.sqlite')).nlink).toBe(3);
  rmSync(library, { recursive: true });
  expect(readFiles(out)).toEqual(readFiles(directory));
});

test('a packed classifier unpacks to the same bytes, and a truncated one to nothing', async () => {
  const file = join(home, 'genes.classifier');
  await runPackClassifierJob({ directory, out: file, overwrite: false }, context);
  await runUnpackClassifierJob({ file, out: join(home, 'unpacked') }, context);
  expect(readFiles(join(home, 'unpacked'))).toEqual(readFiles(directory));

  for (const size of [statSync(file).size - 5000, 2000, 10]) {
    truncateSync(file, size);
    await expect(runUnpackClassifierJob({ file, out: join(home, 'partial') }, context)).rejects.toThrow(
      /truncated or corrupt|not a complete Metamer classifier/,
    );
  }
  expect(readdirSync(home).filter((name) => name.includes('partial'))).toEqual([]);
});
