/** Electron limits WebAssembly memories and V8 flags in ways that Node does not. */
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { createGenes, createReferenceFiles, getReferencePaths } from '../test/evaluation/labelled.ts';
import { expect, test } from './support/app.ts';

test('jobs run with 128 threads, and near their memory limit', async ({ app }) => {
  for (const [name, text] of Object.entries(
    createReferenceFiles(createGenes({ genusCount: 17, length: 100 })),
  ))
    writeFileSync(join(app.home, name), text);
  const files = getReferencePaths(app.home);
  await app.createProject();
  await app.allowPaths(...files.reference, ...files.taxonomy);

  const comparison = await app.createItem(
    'compare',
    { ...files, align: true, threads: 128 },
    { kind: 'experiment', name: 'Threads' },
  );
  expect((await app.invokeCommand('itemReport', { id: comparison.id })).outcome).toBeTruthy();

  const params = { ...files, method: 'cometa', calibrate: false, memory: '400M' };
  const classifier = await app.createItem('build', params, { kind: 'classifier', name: 'Capped' });
  expect((await app.invokeCommand('itemReport', { id: classifier.id })).outcome).toMatchObject({
    method: 'cometa',
    reference: { sequences: 136 },
  });
});
