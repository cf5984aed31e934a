import { join } from 'node:path';
import { crc32 } from 'node:zlib';
import { expect, test } from 'vitest';
import { createFingerprint } from '../../worker/io/paths.ts';
import { locateFiles } from '../../worker/pipeline/locate.ts';
import { createTemporaryDirectory, createTestContext } from '../support/helpers.ts';
import { createRun } from '../support/results.ts';

test('moved files with the same name are distinguished by directory, and ambiguous ones stay unmatched', async () => {
  const directory = createTemporaryDirectory({
    'bc1/reads.fq': '',
    'bc2/reads.fq': '',
    'x/twin.fq': '',
    'y/twin.fq': '',
    'deep/a.fq': '',
    '$RECYCLE.BIN/gone.fq': '',
  });
  const lost = ['D:\\run\\bc2\\reads.fq', '/run/bc3/reads.fq', '/run/twin.fq', '/run/a.fq', '/run/gone.fq'];
  expect((await locateFiles({ lost, directory, runs: [], moved: {} }, createTestContext())).moves).toEqual([
    { from: lost[0], to: join(directory, 'bc2', 'reads.fq') },
    { from: lost[3], to: join(directory, 'deep', 'a.fq') },
  ]);
});

test('a classified file is found by checksum, and a file with the same name but other content is rejected', async () => {
  const classified = { '/run/a.fq': 'AAAA', '/run/b.fq': 'CCCC', '/run/c.fq': 'GGGG', '/run/empty.fq': '' };
  const lanes = Object.entries(classified).map(([path, text]) => [
    createFingerprint(path, text.length, crc32(text)),
  ]);
  const runs = [createRun({ sample: [] }, { lanes }), createTemporaryDirectory()];
  const directory = createTemporaryDirectory({
    'run/a.fq': 'TTTT',
    'old/a.fq': 'AAAA',
    'b.fq': 'CCCT',
    'renamed.fq': 'GGGG',
    'x.log': '',
  });
  const lost = ['/run/a.fq', '/usb/b.fq', '/run/c.fq', '/run/empty.fq'];
  expect(
    await locateFiles({ lost, directory, runs, moved: { '/run/b.fq': '/usb/b.fq' } }, createTestContext()),
  ).toEqual({
    moves: [
      { from: '/run/a.fq', to: join(directory, 'old', 'a.fq') },
      { from: '/run/c.fq', to: join(directory, 'renamed.fq') },
    ],
    different: [join(directory, 'b.fq')],
  });
});
