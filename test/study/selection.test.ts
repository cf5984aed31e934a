import { describe, expect, test } from 'vitest';
import { findResults } from '../../worker/classifier/stored-result.ts';
import { studySettings } from '../../worker/contract/data/study.ts';
import { compareRuns } from '../../worker/study/compare-runs.ts';
import { buildSankeyFlow } from '../../worker/study/flow.ts';
import { openStudy } from '../../worker/study/study.ts';
import { buildTaxonTable } from '../../worker/study/taxon-table.ts';
import { runCli } from '../support/helpers.ts';
import { createRun, exportToString, parseTsvRows } from '../support/results.ts';

const ORGANELLES = [
  ['Bacteria;Cyanobacteriota;class:Chloroplast;family:Chloroplast;genus:Streptophyta', 30],
  ['Bacteria;Pseudomonadota;family:Mitochondria', 10],
];
const run = createRun({
  a: [
    ['Bacteria;Bacillota;Bacillus', 40],
    ['Bacteria;Bacillota;Rare', 10],
    ['Eukaryota;Chordata;Homo', 10],
    ...ORGANELLES,
  ],
  b: [
    ['Bacteria;Bacillota;Bacillus', 20],
    ['Eukaryota;Chordata;Homo', 20],
  ],
  c: [['Bacteria;Bacillota;Bacillus', 5], ...ORGANELLES],
});
const sampleData = {
  columns: ['diet', 'day'],
  rows: [
    ['a', 'fat, high', '1'],
    ['b', 'lean', '10'],
    ['c', 'none', '20'],
  ].map(([sample, ...values]) => ({ sample, values })),
};
const openRun = (directory) => openStudy(findResults(directory));
const listResults = (directory) => openRun(directory).samples.map(({ result }) => result);
const getFirstColumn = (text) =>
  Object.fromEntries(
    parseTsvRows(text)
      .slice(1)
      .map((row) => [row[0], +row[3]]),
  );

test('organelles are excluded by default, and still counted', async () => {
  expect(getFirstColumn(await exportToString(run, 'table'))).toMatchObject({
    'Chloroplast (excluded)': 30,
    'Mitochondria (excluded)': 10,
  });
  expect(getFirstColumn(await exportToString(run, 'table', { values: 'shares' })).Bacillus).toBeCloseTo(
    40 / 60,
  );
  expect(
    getFirstColumn(await exportToString(run, 'table', { values: 'shares', keepOrganelles: true })).Bacillus,
  ).toBe(0.4);
});

test('every --host counts, whether repeated or in a list', () => {
  const { stdout, stderr } = runCli([
    'export',
    run,
    ...'--format table --values shares --keep-organelles --host Homo --host Chloroplast,Mitochondria'.split(
      ' ',
    ),
  ]);
  expect(getFirstColumn(stdout)).toEqual({ Bacillus: 0.8, Rare: 0.2, Unclassified: 0 });
  expect(stderr).toMatch(/Excluded reads: Chloroplast, 60 \(32.4%\); Mitochondria, 20 .*Homo, 30/);
});

test('the table, the Sankey, BIOM and Two runs have the same reads', async () => {
  const options = { rank: 'genus', exclude: ['Homo'], minPrevalence: 0.5 };
  const [study, settings] = [openRun(run), studySettings.parse(options)];
  expect(buildTaxonTable(study, settings).samples.map(({ total }) => total)).toEqual([40, 20, 5]);
  const { reads, nodes } = buildSankeyFlow(study, study.samples[0], settings);
  expect([reads, ...nodes.map((node) => `${node.name} ${node.reads}`)]).toEqual([
    40,
    'Bacteria 40',
    'Bacillota 40',
    'Bacillus 40',
  ]);
  expect(JSON.parse(await exportToString(run, 'biom', options)).data.map((cell) => cell[2])).toEqual([
    40, 20, 5,
  ]);
  expect(compareRuns(listResults(run), listResults(run), settings)).toMatchObject({
    reads: [65, 65],
    byRead: { verdicts: { same: 65 } },
  });
});

test.each([
  [{ where: ['diet=fat, high'] }, 'a'],
  [{ where: ['Diet = LEAN,none'] }, 'bc'],
  [{ where: ['diet=lean', 'diet=none', 'day<20'] }, 'b'],
  [{ where: ['diet!=lean'] }, 'ac'],
  [{ minReads: 40 }, 'ab'],
])('%j selects the samples %s', async (options, expected) => {
  expect(
    parseTsvRows(await exportToString(run, 'table', { sampleData, ...options }))[0]
      .slice(3)
      .join(''),
  ).toBe(expected);
});

test.each([
  ['diet=keto', /no sample has the value "keto"/],
  ['sex=f', /no column "sex"/],
  ['diet>2', /needs a numeric column/],
  ['day>99', /selection is empty/],
  ['lean', /not a condition/],
])('the condition %s is refused with its cause', async (condition, cause) => {
  await expect(exportToString(run, 'table', { sampleData, where: [condition] })).rejects.toThrow(cause);
});

test('excluding the host does not hide a contaminant', () => {
  const study = openRun(
    createRun({
      biopsy: [
        ['E;C;Homo', 990],
        ['B;P;Ralstonia', 10],
      ],
      blank: [['B;P;Ralstonia', 10]],
    }),
  );
  const { rows } = buildTaxonTable(study, studySettings.parse({ host: ['Homo'], controls: ['blank'] }));
  expect(rows[0]).toMatchObject({ label: 'Ralstonia', contaminant: true });
});

describe('two runs on different references', () => {
  const compareWith = (first, second, rank = 'genus') => {
    const [a, b] = [first, second].map((lineages) =>
      listResults(createRun({ s: lineages.map((lineage) => [lineage, 5]) })),
    );
    return compareRuns(a, b, studySettings.parse({ rank }));
  };

  test.each([
    ['other rank names', ['l1:B;l2:P;l3:X', 'l1:B;l2:P;l3:Z', 'l1:B;l2:P']],
    ['no domain', ['phylum:P;genus:X', 'phylum:P;genus:Z', 'phylum:P']],
    ['an extra rank', ['B;P;family:F;genus:X', 'B;P;family:F;genus:Z', 'B;P;family:F']],
  ])('are matched by lineage with %s', (_, lineages) => {
    expect(compareWith(['B;P;X', 'B;P;Y', 'B;P;X'], lineages).byRead.verdicts).toEqual({
      same: 5,
      conflict: 5,
      'first-deeper': 5,
      'second-deeper': 0,
      neither: 0,
    });
  });

  test('say when they cannot be compared', () => {
    expect(compareWith(['B;P;X'], ['group:panel'])).toMatch(/no lineage in common/);
    expect(compareWith(['B;P;X'], ['B;genus:X'], 'phylum')).toMatch(/cannot be compared at phylum/);
  });
});
