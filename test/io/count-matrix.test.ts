import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import { zipSync } from 'fflate';
import h5wasm from 'h5wasm/node';
import { expect, test } from 'vitest';
import { readCountMatrix } from '../../worker/io/count-matrix.ts';
import { createTemporaryDirectory, hasShared, SHARED_DIRECTORY } from '../support/helpers.ts';
import { writeTemporaryFiles } from './support.ts';

/** Returns each sample's counts in the order of `ids`, and the warnings. */
async function readCounts(content: string | Uint8Array, ids = ['A1', 'A2']) {
  const warnings: string[] = [];
  const [file] = writeTemporaryFiles({ table: content });
  const { featureIds, samples } = await readCountMatrix(file, (id) => ids.includes(id), {
    warn: (message) => warnings.push(message),
  });
  const entries = samples.map(({ name, counts }) => [name, ids.map((id) => counts[featureIds.indexOf(id)])]);
  return { counts: Object.fromEntries(entries), warnings };
}

const EXPECTED = { pond: [1200, 20], soil: [0, 3] };
const BIOM_AXES = { rows: [{ id: 'A1' }, { id: 'A2' }], columns: [{ id: 'pond' }, { id: 'soil' }] };
const SPARSE_BIOM = JSON.stringify({
  ...BIOM_AXES,
  matrix_type: 'sparse',
  data: [
    [0, 0, 1200],
    [1, 0, 20],
    [1, 1, 3],
  ],
});

test.each<[string, string | Uint8Array]>([
  ['sizes and totals', 'id,size,length,pond,soil,Grand Total\nA1,1200,250,1200,0,1200\nA2,23,250,20,3,23\n'],
  ['remarks under any heading', 'ASV,pond,soil,Checked by\nA1,1200,0,me\nA2,20,3,\n'],
  ['row numbers', '"","ASV","pond","soil"\n"1","A1",1200,0\n"2","A2",20,3\n'],
  ['a total row', 'ASV,pond,soil\nA1,1200,\nA2,20,3\nTotal,1220,3\n'],
  ['a row of sample attributes', 'ASV,pond,soil\nhabitat,water,land\nA1,1200,0\nA2,20,3\n'],
  [
    'samples in rows, with attributes and totals',
    'No.,Sample,site,A2,A1,Total\n1,pond,x,20,1200,1220\n2,soil,y,3,0,3\n3,Sum,,23,1200,1223\n',
  ],
  ['commas between thousands', 'ASV\tpond\tsoil\nA1\t1,200\t0\nA2\t20\t3\n'],
  ['points between thousands', 'ASV;pond;soil\nA1;1.200;0\nA2;20;3\n'],
  ['fixed decimals', 'ASV,pond,soil\nA1,1200.000,0.000\nA2,20.000,3.000\n'],
  ['mothur’s shared file', 'label\tGroup\tnumOtus\tA1\tA2\n0.03\tpond\t2\t1200\t20\n0.03\tsoil\t2\t0\t3\n'],
  [
    'mothur’s compressed table',
    '#Compressed Format: groupIndex,abundance.\n#1,pond\t2,soil\nRepresentative_Sequence\ttotal\tpond\tsoil\nA1\t1200\t1,1200\nA2\t23\t1,20\t2,3\n',
  ],
  ['sparse BIOM', SPARSE_BIOM],
  ['compressed BIOM', gzipSync(SPARSE_BIOM)],
  [
    'dense BIOM',
    JSON.stringify(
      {
        ...BIOM_AXES,
        matrix_type: 'dense',
        data: [
          [1200, 0],
          [20, 3],
        ],
      },
      null,
      1,
    ),
  ],
])('reads a table with %s', async (_, content) => {
  expect((await readCounts(content)).counts).toEqual(EXPECTED);
});

test('reads HDF5 BIOM, also from a QIIME 2 artifact', async () => {
  await h5wasm.ready;
  const path = join(createTemporaryDirectory(), 'table.biom');
  const hdf5 = new h5wasm.File(path, 'w');
  hdf5.create_group('observation').create_dataset({ name: 'ids', data: ['A1', 'A2'] });
  const sampleGroup = hdf5.create_group('sample');
  sampleGroup.create_dataset({ name: 'ids', data: ['pond', 'soil'] });
  const matrix = sampleGroup.create_group('matrix');
  matrix.create_dataset({ name: 'data', data: Float64Array.of(1200, 20, 3) });
  matrix.create_dataset({ name: 'indices', data: Int32Array.of(0, 1, 1) });
  matrix.create_dataset({ name: 'indptr', data: Int32Array.of(0, 2, 3) });
  hdf5.close();
  const bytes = readFileSync(path);
  for (const content of [
    bytes,
    zipSync({ 'uuid/VERSION': Buffer.from('QIIME 2'), 'uuid/data/feature-table.biom': bytes }),
  ])
    expect((await readCounts(content)).counts).toEqual(EXPECTED);
  await expect(readCounts(bytes.subarray(0, 2000))).rejects.toThrow(/not a valid BIOM table/);
});

test.skipIf(!hasShared)('reads an HDF5 table written by biom-format', async () => {
  const file = join(SHARED_DIRECTORY, 'data/amplicons/hdf5-table.biom');
  const { featureIds, samples } = await readCountMatrix(file, () => true, { warn() {} });
  const { attrs } = new h5wasm.File(file, 'r');
  const cellCount = samples.flatMap(({ counts }) => [...counts].filter(Boolean)).length;
  expect([featureIds.length, samples.length]).toEqual([...(attrs.shape.value as Int32Array)].map(Number));
  expect(cellCount).toBe(Number(attrs.nnz.value));
});

test('a heading decides the orientation when samples and sequences are both numbered', async () => {
  const readNumbered = (corner: string) => readCounts(`${corner},1,2\n1,10,20\n2,3,4\n`, ['1', '2']);
  expect((await readNumbered('sample')).counts).toEqual({ 1: [10, 20], 2: [3, 4] });
  expect((await readNumbered('OTU')).counts).toEqual({ 1: [10, 3], 2: [20, 4] });
  await expect(readNumbered('x')).rejects.toThrow(/rows and columns are ambiguous/);
});

test('names what it leaves out, and keeps a sample whose name only resembles a total', async () => {
  expect(await readCounts('ASV,a,Total_RNA,all samples\nA1,1,2,3\nA2,5,1,6\n')).toEqual({
    counts: { a: [1, 5], Total_RNA: [2, 1] },
    warnings: [expect.stringMatching(/: all samples\.$/)],
  });
});

test.each([
  ['ASV,pond\nA1,1.5\nA2,2\n', /line 2: "1.5", for pond, is not a whole number/],
  ['ASV,pond\nA1,1.000\nA2,2\n', /"1.000", for pond/],
  ['ASV,pond\nA1,12\nA2,l3\n', /line 3: "l3", for pond/],
  ['ASV,pond\nA1,1\nA9,2\n', /line 3 \(A9\): no sequence has this id/],
  [SPARSE_BIOM.replace('1200', '0.5'), /not relative abundances/],
  [SPARSE_BIOM.slice(0, -9), /not a valid BIOM table/],
])('rejects invalid table %#', (content, message) => expect(readCounts(content)).rejects.toThrow(message));
