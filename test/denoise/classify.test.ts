import { hash } from 'node:crypto';
import { readdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { beforeAll, expect, test } from 'vitest';
import { writeRun } from '../../bench/amplicons/designs.ts';
import { V4_DESIGN } from '../../bench/amplicons/simulate.ts';
import { findNearestReferences } from '../../worker/comparison/nearest-references.ts';
import { buildSchema } from '../../worker/contract/jobs/build.ts';
import { classifySchema } from '../../worker/contract/jobs/classify.ts';
import { findSamples } from '../../worker/io/samples.ts';
import runBuildJob from '../../worker/jobs/kinds/build.ts';
import runClassifyJob from '../../worker/jobs/kinds/classify.ts';
import { reverseComplement } from '../support/dna.ts';
import { createTemporaryDirectory, createTestContext } from '../support/helpers.ts';
import { exportToBuffers, exportToString, parseTsvRows } from '../support/results.ts';

const directory = createTemporaryDirectory();
const [reads, classifier, run] = ['reads', 'classifier', 'run'].map((name) => join(directory, name));
const simulated = writeRun(
  reads,
  { ...V4_DESIGN, seed: 5, variantCount: 6 },
  { sampleCount: 2, readCount: 400 },
);
const topVariant = simulated.readCounts.indexOf(Math.max(...simulated.readCounts));
const topSequence = simulated.variants[topVariant];
const topId = hash('md5', topSequence);

async function classifyReads(path: string, out: string, params: object) {
  const { samples } = await findSamples([path]);
  const parsed = classifySchema.parse({ samples, with: classifier, out, ...params });
  return runClassifyJob(parsed, createTestContext({ threads: 1 }));
}

const exportRows = async (...request: Parameters<typeof exportToString>) =>
  parseTsvRows(await exportToString(...request)).slice(1);
const sumCells = (rows: string[][]) =>
  rows.flatMap((row) => row.slice(3)).reduce((sum, cell) => sum + Number(cell), 0);

beforeAll(async () => {
  const reference = join(directory, 'genes.fasta');
  writeFileSync(
    reference,
    simulated.variants.map((dna, i) => `>v${i} d__Bacteria;g__Genus${i}\n${dna}\n`).join(''),
  );
  const params = { reference: [reference], method: 'cometa', calibrate: false, out: classifier };
  await runBuildJob(buildSchema.parse(params), createTestContext({ threads: 1 }));
  await classifyReads(reads, run, { denoise: true });
});

test('every read is in a variant’s row or removed, at every rank', async () => {
  const rows = await exportRows(run, 'table', { rank: 'asv' });
  expect(rows[0].slice(0, 3)).toEqual([topId, 'asv', `Bacteria;Genus${topVariant};${topId}`]);
  expect(sumCells(rows)).toBe(800);
  const removedRow = rows.at(-1);
  expect(removedRow[0]).toBe('Removed by denoising');
  expect((await exportRows(run, 'table', { rank: 'genus' })).at(-1)).toEqual(removedRow);
  const removed = (await exportRows(run, 'reads', { rank: 'asv' })).filter(([, lineage]) => !lineage);
  expect(removed).toHaveLength(sumCells([removedRow]));
  expect(removed.map((row) => row[6])).toContain('no-variant');
  expect(readdirSync(run)).not.toContain('.metamer-denoise');
});

test('variants are the features of biom and qiime2, and a variant’s reads can be saved', async () => {
  const { rows, data } = JSON.parse(await exportToString(run, 'biom'));
  expect((await exportRows(run, 'qiime2')).map(([id]) => id)).toEqual(rows.map(({ id }) => id));
  const row = rows.findIndex(({ id }) => id === topId);
  expect(rows[row].metadata.taxonomy).toEqual(['k__Bacteria', `g__Genus${topVariant}`]);
  const files = await exportToBuffers(run, 'sequences', { taxon: topId, samples: ['s1'] });
  const [, , readCount] = data.find(([feature, sample]) => feature === row && sample === 0);
  expect(String(files[`s1.${topId}_R2.fastq`]).match(/^@s1:/gm)).toHaveLength(readCount);
});

test('the report has read QC, and its methods name the primers', async () => {
  const html = await exportToString(run, 'report', { rank: 'asv', sections: ['read-qc', 'taxa'] });
  for (const text of [
    'Reads left after each step',
    'primers 515F/806R (16S)',
    `Genus${topVariant} ${topId.slice(0, 8)}`,
  ])
    expect(html).toContain(text);
});

test('an imported table has the rank asv, and a run that is classified read by read says that it has none', async () => {
  const imported = createTemporaryDirectory({
    'asvs.fasta': `>ASV1\n${topSequence}\n>ASV2\n${'ACGGT'.repeat(40)}\n`,
    'counts.tsv': 'id\tsoil\tlake\nASV1\t5\t0\nASV2\t2\t9\n',
  });
  await classifyReads(join(imported, 'asvs.fasta'), join(imported, 'run'), {
    counts: join(imported, 'counts.tsv'),
  });
  expect(
    await exportRows(join(imported, 'run'), 'table', { rank: 'asv', samples: ['soil', 'lake'] }),
  ).toEqual([
    ['ASV2', 'asv', 'ASV2', '2', '9'],
    ['ASV1', 'asv', `Bacteria;Genus${topVariant};ASV1`, '5', '0'],
    ['Unclassified', '', '', '0', '0'],
  ]);
  await classifyReads(reads, join(imported, 'plain'), {});
  await expect(exportToString(join(imported, 'plain'), 'table', { rank: 'asv' })).rejects.toThrow(
    /classify it with --denoise/,
  );
  await expect(
    classifyReads(reads, join(imported, 'paper'), { denoise: true, rule: 'paper' }),
  ).rejects.toThrow(/cannot be combined/);
});

test('the nearest reference is found on either strand, with its identity', async () => {
  const query = topSequence.slice(0, 100) + (topSequence[100] === 'A' ? 'C' : 'A') + topSequence.slice(101);
  const [nearest] = await findNearestReferences(classifier, reverseComplement(query));
  expect(nearest).toMatchObject({
    lineage: ['Bacteria', `Genus${topVariant}`],
    differences: 1,
    coverage: 1,
    identity: 1 - 1 / query.length,
  });
});
