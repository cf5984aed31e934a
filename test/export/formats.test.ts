import { mkdirSync, renameSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import readXlsxFile from 'read-excel-file/node';
import { describe, expect, test } from 'vitest';
import { FORMAT_NAMES, FORMATS } from '../../worker/contract/jobs/export.ts';
import type { FileFingerprint } from '../../worker/contract/data/files.ts';
import { readSample } from '../../worker/io/reads.ts';
import { runCli, createTemporaryDirectory } from '../support/helpers.ts';
import {
  exportToString,
  exportToBuffers,
  parseTsvRows,
  createRun,
  type ReadGroup,
} from '../support/results.ts';

const run = createRun({
  'S-1': [
    ['Bacteria;Firmicutes;[Clostridium] #2', 2],
    ['Bacteria;Firmicutes;Bacillus', 4],
    ['Bacteria;Firmicutes;Listeria', 1, [100, 90, 50]],
    ['Bacteria;genus:Orphan', 1],
    ['', 1],
  ],
  S2: [['Bacteria;Firmicutes;Bacillus', 3]],
});
const firstResult = join(run, 'S-1');
const exportLines = async (...request: Parameters<typeof exportToString>) =>
  (await exportToString(...request)).split('\n').slice(0, -1);

describe('other tools’ formats', () => {
  test('kraken-report', async () => {
    expect(await exportLines(firstResult, 'kraken-report')).toEqual([
      ' 11.11\t1\t1\tU\t0\tunclassified',
      ' 88.89\t8\t0\tR\t1\troot',
      ' 88.89\t8\t0\tD\t2000000002\t  Bacteria',
      ' 77.78\t7\t1\tP\t2000000003\t    Firmicutes',
      ' 44.44\t4\t4\tG\t2000000004\t      Bacillus',
      ' 22.22\t2\t2\tG\t2000000006\t      [Clostridium] _2',
      ' 11.11\t1\t1\tG\t2000000007\t    Orphan',
    ]);
  });

  test('kraken, with the taxids of the report and the dump, whichever samples are exported', async () => {
    expect((await exportLines(firstResult, 'kraken')).slice(5)).toEqual([
      'C\tr5\t2000000004\t10\t0:0',
      'C\tr6\t2000000003\t10\t0:0',
      'C\tr7\t2000000007\t10\t0:0',
      'U\tr8\t0\t10\t0:0',
    ]);
    const dump = await exportToBuffers(join(run, 'S2'), 'taxdump');
    expect(String(dump['nodes.dmp'])).toContain('2000000004\t|\t2000000003\t|\tgenus\t|\n');
    expect(String(dump['names.dmp'])).toContain('4\t|\tBacillus\t|\t\t|\tscientific name\t|\n');
  });

  test('mpa', async () => {
    expect((await exportLines(firstResult, 'mpa')).slice(3)).toEqual([
      'd__Bacteria|p__Firmicutes|g__[Clostridium]_#2\t2',
      'd__Bacteria|g__Orphan\t1',
    ]);
    expect((await exportLines(run, 'mpa')).slice(0, 2)).toEqual([
      '#Classification\tS-1\tS2',
      'd__Bacteria\t8\t3',
    ]);
  });

  test('bracken, whose fractions add up to exactly 1', async () => {
    expect((await exportLines(firstResult, 'bracken')).slice(1)).toEqual([
      'Bacillus\t2000000004\tG\t4\t0\t4\t0.57143',
      '[Clostridium] #2\t2000000006\tG\t2\t0\t2\t0.28571',
      'Orphan\t2000000007\tG\t1\t0\t1\t0.14286',
    ]);
    expect((await exportLines(run, 'bracken', { rank: 'phylum' }))[1]).toBe(
      'Firmicutes\t2000000003\tP\t7\t1.00000\t3\t1.00000',
    );
  });

  test('krona, which counts each read once', async () => {
    expect(await exportLines(firstResult, 'krona', { rank: 'phylum' })).toEqual([
      '1\tUnclassified',
      '1\tBacteria',
      '7\tBacteria\tFirmicutes',
    ]);
  });

  test('cami', async () => {
    const profile = await exportLines(run, 'cami');
    expect(profile.filter((line) => line.startsWith('@SampleID'))).toEqual(['@SampleID:S_1', '@SampleID:S2']);
    expect(profile).toContain('2000000002\tsuperkingdom\t2000000002\tBacteria\t88.888888');
    expect(profile).toContain(
      '2000000006\tgenus\t2000000002|2000000003||||2000000006\tBacteria|Firmicutes||||_Clostridium_ _2\t22.222222',
    );
  });

  test('biom and qiime2 share their ids', async () => {
    const sampleData = { columns: ['day'], rows: [{ sample: 'S2', values: ['9'] }] };
    const biom = JSON.parse(await exportToString(run, 'biom', { sampleData }));
    expect(biom).toMatchObject({
      date: '2026-01-01T00:00:00',
      shape: [5, 2],
      columns: [{}, { id: 'S2', metadata: { day: '9' } }],
    });
    expect(biom.data.reduce((sum, [, , reads]) => sum + reads, 0)).toBe(12);
    expect(biom.rows.at(-1).metadata.taxonomy).toEqual(['k__Bacteria', 'p__', 'g__Orphan']);
    const [header, ...rows] = parseTsvRows(await exportToString(run, 'qiime2'));
    expect(header).toEqual(['Feature ID', 'Taxon']);
    expect(rows.map(([id]) => id)).toEqual(biom.rows.map(({ id }) => id));
    expect([rows[0][1], rows[1][1], rows[4][1]]).toEqual([
      'Unassigned',
      'd__Bacteria; p__Firmicutes',
      'd__Bacteria; p__; g__Orphan',
    ]);
  });

  test('qiime2 by sequence, unless two sequences share an id', async () => {
    const options = { features: 'sequences' };
    expect((await exportLines(firstResult, 'qiime2', options))[7]).toBe(
      'r6\td__Bacteria; p__Firmicutes\t0.90',
    );
    await expect(exportToString(run, 'qiime2', options)).rejects.toThrow('Duplicate sequence id "r0"');
  });
});

describe('tables', () => {
  const formulaRun = createRun({
    '=1+1': [
      ['Bacteria;P;=2+2', 3],
      ['', 1],
    ],
  });

  test('state the denominator of their relative abundances', async () => {
    expect(await exportLines(formulaRun, 'table', { values: 'shares', out: 'a.csv' })).toEqual([
      "taxon (share of all reads),rank,lineage,'=1+1",
      "'=2+2,genus,Bacteria;P;=2+2,0.75",
      'Unclassified,,,0.25',
    ]);
  });

  test('in a workbook keep names as text', async () => {
    const sheets = await readXlsxFile((await exportToBuffers(formulaRun, 'xlsx'))['']);
    expect(sheets.map(({ sheet }) => sheet)).toEqual(['Counts', 'Shares', 'Samples', 'About']);
    expect(sheets[0].data.slice(0, 2)).toEqual([
      ['taxon', 'rank', 'lineage', '=1+1'],
      ['=2+2', 'genus', 'Bacteria;P;=2+2', 3],
    ]);
  });

  test('omit a corrupt sample, with an error message', () => {
    const corruptRun = createRun({ good: [['B', 2]], bad: [['B', 1]] });
    writeFileSync(join(corruptRun, 'bad', 'counts.bin'), 'oops');
    const { status, stdout, stderr } = runCli(['export', corruptRun, '--format', 'table']);
    expect([status, parseTsvRows(stdout)[0].slice(3)]).toEqual([2, ['good']]);
    expect(stderr).toMatch(/bad.counts.bin: corrupt file/);
  });
});

test.each(
  FORMAT_NAMES.filter(
    (format) =>
      !['xlsx', 'sequences', 'differential', 'group-tests', 'phyloseq'].includes(format) &&
      !FORMATS[format].cometaOnly,
  ),
)('%s has no NaN for a sample with no reads', async (format) => {
  const empty = createRun({ empty: [], full: [['B;P;G', 1]] });
  for (const results of [empty, join(empty, 'empty')]) {
    const text = Object.values(await exportToBuffers(results, format, { values: 'shares' })).join('');
    expect(text).not.toMatch(/NaN|Infinity|undefined/);
  }
});

describe('sequences', () => {
  const createRecordFormatter = (mate: number) => (read: number) =>
    `@r${read} ${mate}:N:0\n${'ACGT'[read].repeat(5)}\n+\nII#${read}${mate}\n`;
  const formatFastq = (mate: number, reads = [0, 1, 2, 3]) => reads.map(createRecordFormatter(mate)).join('');
  const groups: ReadGroup[] = [
    ['B;P;X', 1],
    ['B;P', 1],
    ['B;Q;Y', 1],
    ['', 1],
  ];

  async function createPairedRun() {
    const directory = createTemporaryDirectory({
      's_R1.fastq': formatFastq(1),
      's_R2.fastq': formatFastq(2),
    });
    const paths = [1, 2].map((mate) => join(directory, `s_R${mate}.fastq`));
    const fingerprints: FileFingerprint[] = [];
    await Array.fromAsync(readSample({ lanes: [paths] }, { onFile: (file) => fingerprints.push(file) }));
    fingerprints.sort((a, b) => a.path.localeCompare(b.path));
    return { directory, paths, results: createRun({ s: groups }, { lanes: [fingerprints], paired: true }) };
  }
  const exportSequenceTexts = async (results: string, options: object) =>
    Object.fromEntries(
      Object.entries(await exportToBuffers(results, 'sequences', options)).map(([name, bytes]) => [
        name,
        String(bytes),
      ]),
    );

  test('of a taxon keep their mates, headers and qualities', async () => {
    const { results } = await createPairedRun();
    expect(await exportSequenceTexts(results, { taxon: 'P' })).toEqual({
      's.P_R1.fastq': formatFastq(1, [0, 1]),
      's.P_R2.fastq': formatFastq(2, [0, 1]),
    });
    expect((await exportSequenceTexts(results, { taxon: 'P', select: 'exact' }))['s.only_P_R1.fastq']).toBe(
      formatFastq(1, [1]),
    );
    expect((await exportSequenceTexts(results, { taxon: 'P', select: 'others' }))['s.not_P_R2.fastq']).toBe(
      formatFastq(2, [2, 3]),
    );
  });

  test('of every group include the unassigned reads', async () => {
    const files = await exportSequenceTexts((await createPairedRun()).results, { rank: 'genus' });
    expect(Object.keys(files)).toHaveLength(6);
    expect(files).toMatchObject({
      's.X_R1.fastq': formatFastq(1, [0]),
      's.unassigned_R2.fastq': formatFastq(2, [1, 3]),
    });
  });

  test('are located after a move, and rejected if they have changed', async () => {
    const { directory, paths, results } = await createPairedRun();
    const moved = join(directory, 'moved');
    mkdirSync(moved);
    renameSync(paths[1], join(moved, 'renamed.fastq'));
    await expect(exportSequenceTexts(results, { taxon: 'X' })).rejects.toThrow(
      /s_R2.fastq: this read file has moved/,
    );
    expect(await exportSequenceTexts(results, { taxon: 'X', moved: [moved] })).toEqual({
      's.X_R1.fastq': formatFastq(1, [0]),
      's.X_R2.fastq': formatFastq(2, [0]),
    });
    writeFileSync(paths[0], formatFastq(1).replace('AAAAA', 'AAAAC'));
    await expect(exportSequenceTexts(results, { taxon: 'X', moved: [moved] })).rejects.toThrow(
      'not the file that s was classified from',
    );
  });
});
