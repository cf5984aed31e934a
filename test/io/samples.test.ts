import { symlinkSync } from 'node:fs';
import { join, relative } from 'node:path';
import { expect, test } from 'vitest';
import { findSamples } from '../../worker/io/samples.ts';
import { createTemporaryDirectory } from '../support/helpers.ts';

/** Each sample as `name: file+mate file+mate`. */
async function discoverSampleSummaries(names: string) {
  const directory = createTemporaryDirectory(Object.fromEntries(names.split(' ').map((name) => [name, ''])));
  const formatLane = (lane: string[]) =>
    lane.map((file) => relative(directory, file).replaceAll('\\', '/')).join('+');
  return (await findSamples([directory])).samples.map(
    ({ name, lanes }) => `${name}: ${lanes.map(formatLane).join(' ')}`,
  );
}

test.each([
  ['mates', 'a_R1.fq a_R2.fq.gz', ['a: a_R1.fq+a_R2.fq.gz']],
  ['a mark inside the name', 'a.R1.cut.fq a.R2.cut.fq', ['a: a.R1.cut.fq+a.R2.cut.fq']],
  [
    'trimmed mates beside the raw ones',
    'a_R1.fq a_R2.fq a_R1_val_1.fq a_R2_val_2.fq',
    ['a: a_R1.fq+a_R2.fq', 'a_val: a_R1_val_1.fq+a_R2_val_2.fq'],
  ],
  ['a bare mark given twice', 'a_1_val_1.fq a_2_val_2.fq', ['a: a_1_val_1.fq+a_2_val_2.fq']],
  ['a trimmer’s mark alone', 'a_1_val_1.fq a_1_val_2.fq', ['a_1_val: a_1_val_1.fq+a_1_val_2.fq']],
  [
    'reads that lost their mates',
    'a_1_unpaired.fq a_2_unpaired.fq',
    ['a_1_unpaired: a_1_unpaired.fq', 'a_2_unpaired: a_2_unpaired.fq'],
  ],
  ['words for marks', 'a-fwd.fa a-rev.fa', ['a: a-fwd.fa+a-rev.fa']],
  [
    'numbered samples',
    'a_1_1.fq a_1_2.fq a_2_1.fq a_2_2.fq',
    ['a_1: a_1_1.fq+a_1_2.fq', 'a_2: a_2_1.fq+a_2_2.fq'],
  ],
  ['a series', 'a_1.fq a_2.fq a_3.fq', ['a_1: a_1.fq', 'a_2: a_2.fq', 'a_3: a_3.fq']],
  ['forward reads alone', 'a_1_R1.fq a_2_R1.fq', ['a_1_R1: a_1_R1.fq', 'a_2_R1: a_2_R1.fq']],
  [
    'lanes, without index reads',
    'a_S1_L001_R1_001.fq a_S1_L001_R2_001.fq a_S1_L001_I1_001.fq a_S1_L002_R1_001.fq a_S1_L002_R2_001.fq',
    ['a: a_S1_L001_R1_001.fq+a_S1_L001_R2_001.fq a_S1_L002_R1_001.fq+a_S1_L002_R2_001.fq'],
  ],
  [
    'one name twice on a sample sheet',
    'a_S1_L001_R1_001.fq a_S2_L001_R1_001.fq',
    ['a_S1: a_S1_L001_R1_001.fq', 'a_S2: a_S2_L001_R1_001.fq'],
  ],
  [
    'a directory for each lane',
    'a_L001-ds.x/a_S1_L001_R1_001.fq a_L002-ds.y/a_S1_L002_R1_001.fq',
    ['a: a_L001-ds.x/a_S1_L001_R1_001.fq a_L002-ds.y/a_S1_L002_R1_001.fq'],
  ],
  [
    'barcode directories',
    'barcode01/x_1.fq barcode01/x_2.fq barcode02/y_10.fq barcode02/y_9.fq',
    ['barcode01: barcode01/x_1.fq barcode01/x_2.fq', 'barcode02: barcode02/y_9.fq barcode02/y_10.fq'],
  ],
  [
    'chunks beside their sum',
    'barcode01/x_0.fq barcode01/all.fq',
    ['all: barcode01/all.fq', 'barcode01: barcode01/x_0.fq'],
  ],
  ['equal names in two directories', 'x/a.fq y/A.fq', ['x_a: x/a.fq', 'y_A: y/A.fq']],
  ['other and hidden files', 'a.fq ._a.fq notes.txt $RECYCLE.BIN/b.fq', ['a: a.fq']],
])('%s', async (_, names, expected) => {
  expect(await discoverSampleSummaries(names)).toEqual(expected);
});

test('a directory is searched by content too, and once, however links lead back to it', async () => {
  const directory = createTemporaryDirectory({ 'reads.dat': '>a\nACGTACGTACGT\n' });
  symlinkSync(directory, join(directory, 'again'), 'junction');
  expect((await findSamples([directory, directory])).samples).toHaveLength(1);
  await expect(findSamples([createTemporaryDirectory({ 'notes.txt': 'none' })])).rejects.toThrow(
    /no FASTA or FASTQ/,
  );
});
