import { basename, join } from 'node:path';
import { gzipSync } from 'node:zlib';
import { zipSync } from 'fflate';
import { describe, expect, test } from 'vitest';
import { sum } from '../../worker/contract/common/numbers.ts';
import { groupExclusions, type Discovery } from '../../worker/contract/data/discovery.ts';
import { readSample } from '../../worker/io/reads.ts';
import { readSampleSheet } from '../../worker/io/sample-sheet.ts';
import { findSamples } from '../../worker/io/samples.ts';
import { createTemporaryDirectory, runCli } from '../support/helpers.ts';
import {
  createBam,
  createFastq,
  createIlluminaFastq,
  createIlluminaPair,
  createNanoporeFastq,
} from '../support/read-files.ts';

type Files = Record<string, string | Uint8Array>;

/** Formats each sample as `name 8` for single reads, or `name 8x2` for pairs. */
async function summarizeSamples({ samples }: Discovery) {
  const summaries = await Array.fromAsync(samples, async (sample) => {
    const batches = await Array.fromAsync(readSample(sample));
    const readCount = sum(batches.map(({ count, sizes }) => (sizes ? sum(sizes) : count)));
    return `${sample.name} ${readCount}${batches[0].mates === 2 ? 'x2' : ''}`;
  });
  return summaries.join(', ');
}

const discover = (files: Files) => findSamples([createTemporaryDirectory(files)]);
const createChunkName = (alias: string, chunk: number, status = 'pass') =>
  `FAX001_${status}_${alias}_1a2b3c4d_5e6f7a8b_${chunk}.fastq`;
const createLanes = (...templates: string[]): Files =>
  Object.assign(
    {},
    ...templates.map((template, index) => createIlluminaPair(template, index + 1, { lane: index + 1 })),
  );
const createChunks = (...names: string[]) =>
  Object.fromEntries(names.map((name, index) => [name, createNanoporeFastq(index + 1)]));
const createCounterFastq = (seed: number, options = {}) =>
  createFastq(seed, (index) => `read${index}`, options);
const createSraFastq = (mate: 1 | 2, options = {}) =>
  createFastq(1, (index) => `SRR0000001.${index + 1}`, { mate, ...options });
const toZip = (files: Files) =>
  zipSync(Object.fromEntries(Object.entries(files).map(([name, content]) => [name, Buffer.from(content)])));

const LANES = createLanes('a_S1_L001_R?_001.fastq', 'a_S1_L002_R?_001.fastq');
const CHUNKS = createChunks(...[0, 1, 2].map((chunk) => `barcode01/${createChunkName('barcode01', chunk)}`));
const [chunk0, chunk1, chunk2] = Object.values(CHUNKS);

test.each<[string, Files, string, (string | RegExp)?]>([
  ['Illumina lanes', LANES, 'a 8x2'],
  [
    'BaseSpace directories',
    createLanes('a_L1_ds.0a/a_S1_L001_R?_001.fq', 'a_L2_ds.3d/a_S1_L002_R?_001.fq'),
    'a 8x2',
  ],
  [
    'MGI lanes',
    createLanes('L01/V300000001_L01_17_?.fq', 'L02/V300000001_L02_17_?.fq', 'L02/V300000001_L02_18_?.fq'),
    'V300000001_17 8x2, V300000001_18 4x2',
  ],
  [
    'Novogene flow cells',
    createLanes('a/a_FKDN220000001-1A_H2ABCDSX3_L1_?.fq', 'a/a_FKDN220000001-1A_H3XYZDSX3_L4_?.fq'),
    'a 8x2',
  ],
  ['short lane suffixes', createLanes('a_L1_R?.fq', 'a_L2_R?.fq'), 'a 8x2'],
  ['sample codes like lanes', createLanes('a_L101_R?.fq', 'a_L102_R?.fq'), 'a_L101 4x2, a_L102 4x2'],
  [
    'larval stages in one lane',
    { ...createIlluminaPair('a_L1_R?.fq', 1), ...createIlluminaPair('a_L2_R?.fq', 2) },
    'a_L1 4x2, a_L2 4x2',
  ],
  [
    'lane suffixes with different indices',
    {
      ...createIlluminaPair('a_L1_R?.fq', 1),
      ...createIlluminaPair('a_L2_R?.fq', 2, { lane: 2, index: 'TTGGCCAA' }),
    },
    'a_L1 4x2, a_L2 4x2',
    /named like lanes/,
  ],
  [
    'barcodes in one directory',
    createChunks(...['barcode01', 'barcode02'].map((alias) => `fastq_pass/${createChunkName(alias, 0)}`)),
    'barcode01 4, barcode02 4',
  ],
  [
    'aliases',
    createChunks(...[0, 1].map((chunk) => `fastq_pass/my_pond/${createChunkName('my_pond', chunk)}`)),
    'my_pond 8',
  ],
  [
    'a run without barcodes',
    createChunks(
      ...[0, 1].map(
        (chunk) =>
          `pond/20240101_1200_MN1_FAX001_1a2b3c4d/fastq_pass/FAX001_pass_1a2b3c4d_5e6f7a8b_${chunk}.fastq`,
      ),
    ),
    'pond 8',
  ],
  [
    'Guppy chunks',
    createChunks('pass/barcode03/fastq_runid_ab12_0_0.fastq', 'pass/barcode03/fastq_runid_ab12_1_0.fastq'),
    'barcode03 8',
  ],
  [
    'numbered samples in fastq_pass',
    createChunks('fastq_pass/patient_1.fq', 'fastq_pass/patient_2.fq'),
    'patient_1 4, patient_2 4',
  ],
  [
    'one barcode in two runs',
    createChunks(
      ...['x', 'y'].map((run) => `${run}/fastq_pass/barcode01/${createChunkName('barcode01', 0)}`),
    ),
    'x_fastq_pass_barcode01 4, y_fastq_pass_barcode01 4',
  ],
  ['replicates named R1 and R2', createLanes('a_R1_?.fq', 'a_R2_?.fq'), 'a_R1 4x2, a_R2 4x2'],
  [
    'single-end replicates',
    { 'a_R1.fq': createIlluminaFastq(1), 'a_R2.fq': createIlluminaFastq(2) },
    'a_R1 4, a_R2 4',
  ],
  ['KneadData', createLanes('gut_R1_kneaddata_paired_?.fastq'), 'gut 4x2'],
  [
    'undelimited letters',
    { 'a1F.fq': createIlluminaFastq(1), 'a1R.fq': createIlluminaFastq(1, { mate: 2 }) },
    'a1 4x2',
  ],
  ['a directory for each mate', createIlluminaPair('R?/a.fq', 1), 'a 4x2'],
  [
    'counters as ids',
    { 'patient_1.fq': createCounterFastq(1), 'patient_2.fq': createCounterFastq(2) },
    'patient_1 4, patient_2 4',
    /only counters/,
  ],
  [
    'counters as ids of overlapping mates',
    {
      'a_1.fq': createCounterFastq(1, { fragmentLength: 150 }),
      'a_2.fq': createCounterFastq(1, { fragmentLength: 150, mate: 2 }),
    },
    'a 4x2',
  ],
  [
    'counters as ids of R1 and R2',
    { 'a_R1.fq': createCounterFastq(1), 'a_R2.fq': createCounterFastq(1, { mate: 2 }) },
    'a 4x2',
  ],
  [
    'counters as ids under an SRA accession',
    { 'SRR1_1.fq': createCounterFastq(1), 'SRR1_2.fq': createCounterFastq(1, { mate: 2 }) },
    'SRR1 4x2',
  ],
  [
    'a renamed barcode directory',
    createChunks(`fastq_pass/pond/${createChunkName('barcode01', 0)}`),
    'pond 4',
  ],
  ['copies under other names', { 'a.fq': chunk0, 'b.fq': chunk0 }, 'a 4, b 4', /start with the same read/],
  ['only undetermined reads', createLanes('Undetermined_S0_L001_R?_001.fastq'), 'Undetermined 4x2'],
  ['a zip of a run', { 'run.zip': toZip({ ...LANES, 'x/b.fq.gz': gzipSync(chunk0) }) }, 'a 8x2, b 4'],
  [
    'zipped mates',
    Object.fromEntries(
      Object.entries(createLanes('a_R?.fq')).map(([name, text]) => [`${name}.zip`, toZip({ [name]: text })]),
    ),
    'a 4x2',
  ],
  [
    'a QIIME 2 artifact',
    { 'demux.qza': toZip({ ...createLanes('id/data/a_7_L001_R?_001.fastq'), 'id/VERSION': '2' }) },
    'a 4x2',
  ],
  [
    'sample labels',
    { 'all.fa': '>1;sample=gut;size=3\nAC\n>2;sample=gut2;\nAC\n>3;sample=gut\nAC\n>4;sample=é/x\nAC' },
    'é/x 1, gut 4, gut2 1',
  ],
  ['QIIME 1 labels', { 'seqs.fna': '>a_1_0 x orig_bc=AC\nAC\n>b_1 y orig_bc=GT\nAC\n' }, 'a_1 1, b 1'],
  [
    'barcodes in one BAM file',
    {
      'calls.bam': createBam(
        ['kit_barcode01', 'kit_barcode02', 'kit_barcode01', 'unclassified'].map((barcode, index) => ({
          name: `r${index}`,
          bases: 'ACGT',
          barcode,
        })),
      ),
    },
    'barcode01 2, barcode02 1',
  ],
  ['swarm abundances', { 'a.fa': '>a1b2c3_900\nAC\n>d4e5f6_10\nGT\n' }, 'a 910'],
  ['numbered ids that are not abundances', { 'a.fa': '>abcdef_2\nAC\n>abcdef_1\nGT\n' }, 'a 2'],
])('finds the samples in %s', async (_, files, expected, warning) => {
  const discovery = await discover(files);
  expect(await summarizeSamples(discovery)).toBe(expected);
  expect(discovery.warnings).toEqual(warning ? [expect.stringMatching(warning)] : []);
});

test.each<[string, Files, string, RegExp, string]>([
  [
    'joined lanes',
    {
      ...LANES,
      ...Object.fromEntries(
        [1, 2].map((mate) => [
          `a_S1_R${mate}_001.fastq`,
          `${LANES[`a_S1_L001_R${mate}_001.fastq`]}${LANES[`a_S1_L002_R${mate}_001.fastq`]}`,
        ]),
      ),
    },
    'a 8x2',
    /concatenation/,
    'a_S1_R1_001.fastq a_S1_R2_001.fastq',
  ],
  [
    'chunks joined in another order and recompressed',
    { ...CHUNKS, 'merged/pond.fq.gz': Buffer.concat([chunk2, chunk0, chunk1].map((text) => gzipSync(text))) },
    'barcode01 12',
    /concatenation/,
    'pond.fq.gz',
  ],
  [
    'joined samples',
    { 'a.fq': chunk0, 'b.fq': chunk1, 'all.fq': chunk0 + chunk1 },
    'a 4, b 4',
    /concatenation/,
    'all.fq',
  ],
  [
    'a compressed copy',
    { 'a.fq': chunk0, 'a.fq.gz': gzipSync(chunk0) },
    'a 4',
    /same reads as .*a\.fq\.gz$/,
    'a.fq',
  ],
  [
    'a zip beside its files',
    { 'a.zip': toZip({ 'b.fq': chunk0 }), 'x/b.fq': chunk0 },
    'b 4',
    /same reads as .*x.b\.fq$/,
    'b.fq',
  ],
  [
    'undetermined reads',
    { ...LANES, 'Undetermined_S0_L001_R1_001.fq': chunk0 },
    'a 8x2',
    /no sample/,
    'Undetermined_S0_L001_R1_001.fq',
  ],
  [
    'failed reads',
    {
      ...CHUNKS,
      [`fastq_fail/barcode01/${createChunkName('barcode01', 0, 'fail')}`]: createNanoporeFastq(9),
    },
    'barcode01 12',
    /quality filter/,
    createChunkName('barcode01', 0, 'fail'),
  ],
  [
    'index reads',
    { ...createLanes('a_R?.fq'), 'a_I1.fq': createIlluminaFastq(1, { fragmentLength: 8 }) },
    'a 4x2',
    /index/,
    'a_I1.fq',
  ],
  [
    'index reads numbered as a mate',
    {
      'SRR0000001_1.fq': createSraFastq(1),
      'SRR0000001_2.fq': createSraFastq(1, { fragmentLength: 8 }),
      'SRR0000001_3.fq': createSraFastq(2),
    },
    'SRR0000001 4x2',
    /index/,
    'SRR0000001_2.fq',
  ],
  [
    'SRA orphans',
    { 'SRR0000001_1.fq': createSraFastq(1), 'SRR0000001_2.fq': createSraFastq(2), 'SRR0000001.fq': chunk0 },
    'SRR0000001 4x2',
    /unpaired/,
    'SRR0000001.fq',
  ],
  [
    'a trimmer’s orphans',
    { ...createLanes('a_R?_paired.fq'), 'a_R1_unpaired.fq': chunk0 },
    'a 4x2',
    /unpaired/,
    'a_R1_unpaired.fq',
  ],
  ['an unsupported format', { 'a.fq': chunk0, 'b.sra': 'NCBI.sra' }, 'a 4', /fasterq-dump/, 'b.sra'],
  [
    'other files',
    { 'a.fq': chunk0, 'notes.txt': 'x', 'project.sqlite': chunk1 },
    'a 4',
    /not a FASTQ/,
    'notes.txt project.sqlite',
  ],
])('leaves out %s, with the reason', async (_, files, expected, reason, names) => {
  const discovery = await discover(files);
  expect(await summarizeSamples(discovery)).toBe(expected);
  const exclusions = Array.from(groupExclusions(discovery), ([text, paths]) => [
    text,
    paths.map((path) => basename(path)).join(' '),
  ]);
  expect(exclusions).toEqual([[expect.stringMatching(reason), names]]);
});

test.each<[Files, RegExp]>([
  [
    { ...CHUNKS, [`barcode01/${createChunkName('barcode01', 3)}`]: chunk0 + createNanoporeFastq(9) },
    /count reads twice/,
  ],
  [
    { 'a_S1_L001_R1_001.fq': chunk0, 'a_S1_L001_R1_001.fq.gz': gzipSync(chunk1) },
    /same lane, but contain different reads/,
  ],
  [{ 'all.fa': '>1;sample=a\nAC\n>2\nAC\n' }, /record 2.*no sample label/],
])('reports ambiguity %#', async (files, cause) => {
  expect((await discover(files)).samples.map(({ ambiguity }) => ambiguity)).toEqual([
    expect.stringMatching(cause),
  ]);
});

describe('sample sheets', () => {
  const directory = createTemporaryDirectory({
    ...Object.fromEntries(
      Object.entries({ ...LANES, ...CHUNKS, 'b.fq': createNanoporeFastq(9) }).map(([name, text]) => [
        `reads/${name}`,
        text,
      ]),
    ),
  });
  const reads = join(directory, 'reads');
  const formatLane = (lane: number, prefix = '') =>
    [1, 2].map((mate) => `${prefix}a_S1_L00${lane}_R${mate}_001.fastq`);
  const readSheet = (text: string, paths = [reads]) =>
    readSampleSheet(join(createTemporaryDirectory({ 'sheet.csv': text }), 'sheet.csv'), paths);

  test.each([
    [
      'nf-core',
      `sample,fastq_1,fastq_2,x\nq,${formatLane(1)},1\nr,b.fq,,1\nq,${formatLane(2)},1\n`,
      'q 8x2, r 4',
    ],
    [
      'ampliseq',
      `Title\n\nsampleID;forwardReads;reverseReads\nq;${formatLane(1, '/other/computer/').join(';')}\n`,
      'q 4x2',
    ],
    [
      'QIIME 2 manifest',
      `sample-id,absolute-filepath,direction\nq,${formatLane(1)[1]},reverse\nq,${formatLane(1)[0]},forward\n`,
      'q 4x2',
    ],
    ['a directory and an exclusion', 'sample,fastq_1,exclude\nq,barcode01,\nr,b.fq,yes\n', 'q 12'],
  ])('%s', async (_, text, expected) => {
    expect(await summarizeSamples(await readSheet(text))).toBe(expected);
  });

  test.each([
    ['name,x\nq,b.fq\n', /needs the columns/],
    ['sample,fastq_1\nq,c.fq\n', /line 2: "c.fq" is not among the selected/],
    ['sample,fastq_1\nq,b.fq\nr,b.fq\n', /line 3.*already listed on line 2/],
    ['sample,fastq_1\nq,s3://bucket/b.fq\n', /is a URL/],
    ['sample,fastq_1\nq,b.fq\n,barcode01\n', /line 3.*no sample name/],
  ])('rejects %j', (text, message) => expect(readSheet(text)).rejects.toThrow(message));

  test('rejects a file outside the selected paths', async () => {
    await expect(
      readSheet(`sample,fastq_1\nq,${join(reads, 'b.fq')}\n`, [join(reads, 'barcode01')]),
    ).rejects.toThrow(/not among the selected/);
  });

  test('classify reads the sheet that inspect prints, and lists each sample’s files', () => {
    const sheet = runCli(['inspect', reads, '--print-sample-sheet']).stdout.replace(/^b\t/m, 'renamed\t');
    const cwd = createTemporaryDirectory({ 'sheet.tsv': sheet });
    const { stdout, stderr } = runCli(
      ['classify', '--sample-sheet', 'sheet.tsv', '--with', 'c', '--out', 'run', '--list'],
      cwd,
    );
    expect(JSON.parse(stdout).map(({ name, lanes }) => `${name} ${lanes.length}`)).toEqual([
      'a 2',
      'renamed 1',
      'barcode01 3',
    ]);
    expect(stderr).toMatch(/Files of renamed:\n.*: b\.fq\n/);
  });
});
