import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { planAlignment } from '../../worker/comparison/alignments.ts';
import { readComparison, readPairAlignment, readSequenceDetail } from '../../worker/comparison/store.ts';
import { compareSchema } from '../../worker/contract/jobs/compare.ts';
import runCompareJob from '../../worker/jobs/kinds/compare.ts';
import runExportComparisonJob from '../../worker/jobs/kinds/export-comparison.ts';
import { Random } from '../../worker/runtime/random.ts';
import { reverseComplement } from '../support/dna.ts';
import {
  hasShared,
  runCli,
  mutate,
  generateDna,
  createTemporaryDirectory,
  SHARED_DIRECTORY,
  createTestContext,
} from '../support/helpers.ts';
import { parseTsvRows, createRun } from '../support/results.ts';

const random = new Random(1);
const ancestor = generateDna(random, 400);
const genera = [0, 1, 2].map(() => mutate(random, ancestor, 0.12));
const GENES = Array.from({ length: 12 }, (_, i) => [
  `s${i};tax=f:F${i % 3 ? 'a' : 'b'},g:G${i % 3};`,
  mutate(random, genera[i % 3], 0.02),
]);

async function runComparison(records: string[][], params = {}, overrides = {}) {
  const directory = createTemporaryDirectory({
    'in.fasta': records.map(([header, dna]) => `>${header}\n${dna}\n`).join(''),
  });
  const out = join(directory, 'out');
  const parsed = compareSchema.parse({
    reference: [join(directory, 'in.fasta')],
    out,
    align: true,
    ...params,
  });
  const info = await runCompareJob(parsed, createTestContext({ threads: 1, ...overrides }));
  const texts = Object.fromEntries(
    readdirSync(out)
      .filter((name) => /\.(tsv|phy|nwk)$/.test(name))
      .map((name) => [name, readFileSync(join(out, name), 'utf8')]),
  );
  return { info, out, texts };
}
const parseMatrix = (text: string) =>
  parseTsvRows(text)
    .slice(1)
    .map((row) => row.slice(1).map(Number));

describe.skipIf(!hasShared)('the published families', () => {
  test.each([
    ['Acetobacteraceae', 5_707_376, 1_762_841, [0.9534, 0.9397, 0.9558, 0.967]],
    ['Actinomycetaceae', 1_759_206, 612_586, [0.7407, 0.7545, 0.9447, 0.9193]],
  ])('%s gives what parasail and scikit-learn do', (family, scoreSum, distanceSum, expectedStatistics) => {
    const out = join(createTemporaryDirectory(), 'out');
    const { stdout } = runCli([
      'compare',
      join(SHARED_DIRECTORY, `data/compare/${family}.fasta`),
      '--align',
      '--out',
      out,
      '--json',
    ]);
    const { pcmer, alignment } = JSON.parse(stdout).measures;
    expect(
      [pcmer.auc, alignment.auc, pcmer.pearson, pcmer.spearman].map((value) => +value.toFixed(4)),
    ).toEqual(expectedStatistics);
    const sumLowerTriangle = (name) =>
      parseMatrix(readFileSync(join(out, name), 'utf8'))
        .flatMap((row, i) => row.slice(0, i))
        .reduce((a, b) => a + b);
    expect([sumLowerTriangle('alignment-scores.tsv'), sumLowerTriangle('pcmer.tsv')]).toEqual([
      scoreSum,
      distanceSum,
    ]);
  });
});

test('output files do not depend on input strands or thread count', async () => {
  const reversedGenes = GENES.map(([header, dna], i) => [header, i % 4 === 3 ? dna : reverseComplement(dna)]);
  const [plain, mixed] = [await runComparison(GENES), await runComparison(reversedGenes, {}, { threads: 3 })];
  expect(Object.keys(plain.texts)).toHaveLength(20);
  expect(mixed.texts).toEqual(plain.texts);
  expect(mixed.info.measures).toEqual(plain.info.measures);
  expect(plain.info.measures.pcmer.auc).toBe(1);
});

test('the files, the details and the exports of a comparison agree', async () => {
  const { out, texts } = await runComparison(GENES, { k: 4 });
  const [scores, dissimilarities, distances] = ['alignment-scores', 'alignment', 'pcmer'].map((name) =>
    parseMatrix(texts[`${name}.tsv`]),
  );
  expect(dissimilarities[5][2]).toBeCloseTo(1 - (2 * scores[2][5]) / (scores[2][2] + scores[5][5]), 7);
  expect(readPairAlignment(out, 5, 2).score).toBe(scores[5][2]);
  expect(texts['pcmer.phy'].split('\n').slice(0, 2)).toEqual(['12', `s0         ${distances[0].join(' ')}`]);
  const { pcmer, nearest } = readSequenceDetail(out, 4);
  expect(pcmer.map((counts) => [counts.length, counts.reduce((a, b) => a + b)])).toEqual(
    Array(3).fill([16, 397]),
  );
  expect(nearest.pcmer.map(({ distance }) => distance)).toEqual(
    distances[4].toSorted((a, b) => a - b).slice(1),
  );
  const saved = join(createTemporaryDirectory(), 'tree.nwk');
  await runExportComparisonJob(
    { comparison: out, measure: 'fcgr', format: 'nj', out: saved },
    createTestContext(),
  );
  expect(readFileSync(saved, 'utf8')).toBe(texts['fcgr-nj.nwk']);
});

test('an alignment option enables alignment', () => {
  const directory = createTemporaryDirectory({
    'a.fa': '>a\nACGTTGCAAGGC\n>b\nACGTTGCTAGGC\n>c\nTTGACCGATAGA\n',
  });
  const { stdout } = runCli(['compare', 'a.fa', '--gap-open', '12', '--json'], directory);
  expect(JSON.parse(stdout).alignment.scoring.gapOpen).toBe(12);
});

test('the report shows a comparison’s table, figures and command', async () => {
  const { out } = await runComparison(GENES);
  const results = createRun({ soil: [['Bacteria;Bacillota;Bacillus', 3]] });
  const { stdout } = runCli(['export', results, '--format', 'report', '--include', out]);
  for (const part of [
    'Pearson with alignment',
    'WalkIm against Smith-Waterman',
    'Principal components of PC-mer',
    'metamer compare ',
  ]) {
    expect(stdout.includes(part), part).toBe(true);
  }
});

test('a clade is compared alone', async () => {
  const { info, out } = await runComparison(GENES, { clade: 'fa', align: false });
  expect([info.name, info.sequences, info.rank]).toEqual(['Fa', 8, 'genus']);
  expect(readComparison(out).taxonomy.names).toEqual(['root', 'Fa', 'G1', 'G2']);
});

test('a sample is labelled, seeded, and scored as the whole set is', async () => {
  const [full, sample, repeated] = [
    await runComparison(GENES),
    await runComparison(GENES, { pairs: 30 }),
    await runComparison(GENES, { pairs: 30 }),
  ];
  expect(sample.info.alignment).toMatchObject({ sampled: true, pairs: 30 });
  expect(sample.info.notes[0]).toMatch(/all 66 pairs would take about .* random sample of 30/);
  expect(sample.texts).toEqual(repeated.texts);
  const scores = parseMatrix(full.texts['alignment-scores.tsv']);
  const rows = parseTsvRows(sample.texts['alignment-sample.tsv']).slice(1);
  expect(rows).toHaveLength(30);
  for (const [a, b, score] of rows) expect(+score).toBe(scores[a.slice(1)][b.slice(1)]);
});

test('1,000 genes are aligned in full, and 10,000 as a sample', () => {
  const params = compareSchema.parse({ reference: ['genes'] });
  const planAlignmentForCount = (count) =>
    planAlignment(Array(count).fill(new Uint8Array(1500)), params, 2).summary;
  expect([planAlignmentForCount(1000).sampled, planAlignmentForCount(10_000).sampled]).toEqual([false, true]);
});

test.each([
  ['one label', GENES.map(([, dna], i) => [`s${i};tax=g:G;`, dna]), /no AUC.*single label/],
  ['no labels', GENES.map(([, dna], i) => [`s${i}`, dna]), /no AUC.*no labels/],
  [
    'no shared label',
    GENES.map(([, dna], i) => [`s${i};tax=g:G${i};`, dna]),
    /no AUC.*no two sequences share/,
  ],
  ['identical sequences', GENES.map(([header]) => [header, ancestor]), /all identical/],
  ['nothing to count', GENES.map(([header], i) => [header, i % 2 ? 'NNNN' : 'ACGTA']), /under k = 10/],
])('%s: an explanation, and no NaN', async (_, records, explanation) => {
  const { info, out, texts } = await runComparison(records);
  expect(info.measures.pcmer.auc).toBeNull();
  expect(info.notes.join(' ')).toMatch(explanation);
  expect(Object.values(texts).join()).not.toMatch(/NaN|Infinity/);
  // JSON stores NaN as null.
  expect(JSON.stringify(readComparison(out).views)).not.toContain('null');
});

test('duplicate ids are made unique, and none becomes a spreadsheet formula', async () => {
  const { texts } = await runComparison(
    ['a', 'a', 'a.2', '=1+1'].map((id, i) => [id, GENES[i][1]]),
    { align: false },
  );
  expect(parseTsvRows(texts['pcmer.tsv'])[0]).toEqual(['id', 'a', 'a.3', 'a.2', '_=1+1']);
});

test.each([
  [GENES.slice(0, 2), {}, /at least 3 sequences.*only 2/],
  [
    [...GENES, ['long;tax=f:Fa,g:G1;', 'ACGT'.repeat(12_501)]],
    {},
    /long.*too long to align. The limit is 50,000/,
  ],
  [
    Array.from({ length: 12_001 }, (_, i) => [`s${i}`, 'ACGT']),
    {},
    /12,001 sequences, and the limit is 12,000/,
  ],
  [GENES, { rank: 'phylum' }, /no rank "phylum".*family, genus/],
  [GENES, { clade: 'Fc' }, /no taxon "Fc"/],
  [GENES, { gapOpen: 1, gapExtend: 2 }, /cannot cost more/],
])('bad input %# is refused with its cause', async (records, params, cause) => {
  await expect(runComparison(records, params)).rejects.toThrow(cause);
});
