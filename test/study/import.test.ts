import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import runImportJob from '../../worker/jobs/kinds/import.ts';
import { createTemporaryDirectory, createTestContext } from '../support/helpers.ts';
import { exportToString, parseTsvRows } from '../support/results.ts';

const TREE: [clade: number, direct: number, code: string, rank: string, taxid: number, name: string][] = [
  [20, 20, 'U', 'no rank', 0, 'unclassified'],
  [80, 2, 'R', 'no rank', 1, 'root'],
  [78, 0, 'R1', 'cellular root', 131567, '  cellular organisms'],
  [78, 3, 'R2', 'domain', 2, '    Bacteria'],
  [75, 5, 'G', 'genus', 1386, '      Bacillus'],
  [70, 10, 'G1', 'species group', 86661, '        Bacillus cereus group'],
  [60, 54, 'S', 'species', 1396, '          Bacillus cereus'],
  [6, 6, 'S1', 'strain', 226900, '            Bacillus cereus ATCC 14579'],
];
const formatReport = (getMiddleCells: (row: (typeof TREE)[0]) => unknown[]) =>
  TREE.map(
    (row) => `${[row[0].toFixed(2), row[0], row[1], ...getMiddleCells(row), row[5]].join('\t')}\n`,
  ).join('');
const KRAKEN = formatReport(([, , code, , taxid]) => [code, taxid]);

async function importFiles(files: Record<string, string>, threads = 1) {
  const directory = createTemporaryDirectory(files);
  const out = join(directory, 'run');
  const outcomes = await runImportJob(
    { files: Object.keys(files).map((name) => join(directory, name)), out },
    createTestContext({ threads }),
  );
  return { out, outcomes };
}

test.each(
  Object.entries({
    'Kraken 2': KRAKEN,
    'Kraken 2 with minimizers': formatReport(([, , code, , taxid]) => [900, 80, code, taxid]),
    'Kraken 2 saved on Windows': `\uFEFF${KRAKEN.replaceAll('\n', '\r\n')}\r\n`,
    Metabuli: `#clade_proportion\tclade_count\ttaxon_count\trank\ttaxID\tname\n${formatReport(([, , , rank, taxid]) => [rank, taxid])}`,
    KrakenUniq: `# KrakenUniq\n%\treads\ttaxReads\tkmers\tdup\tcov\ttaxID\trank\ttaxName\n${formatReport(([, , , rank, taxid]) => [9, 1.1, 'NA', taxid, rank])}`,
  }),
)('a report of %s keeps its main ranks and NCBI’s taxids', async (_, text) => {
  const { out, outcomes } = await importFiles({ 'soil.kraken2.report.txt': text });
  expect(outcomes).toMatchObject([{ sample: 'soil', reads: 100, classifiedCount: 78 }]);
  expect(
    parseTsvRows(await exportToString(out, 'kraken-report', { confidence: 1 })).map((row) =>
      row.slice(1).join(' '),
    ),
  ).toEqual([
    '22 22 U 0 unclassified',
    '78 0 R 1 root',
    '78 3 D 2   Bacteria',
    '75 15 G 1386     Bacillus',
    '60 60 S 1396       Bacillus cereus',
  ]);
});

test('a merged Bracken table becomes its samples', async () => {
  const { out } = await importFiles({
    'all.tsv':
      'name\ttaxonomy_id\ttaxonomy_lvl\ta.bracken_num\ta.bracken_frac\tb_num\tb_frac\nBacillus cereus\t1396\tS\t7\t1\t0\t0\n',
  });
  expect(parseTsvRows(await exportToString(out, 'table')).slice(0, 2)).toEqual([
    ['taxon', 'rank', 'lineage', 'a', 'b'],
    ['Bacillus cereus', 'species', 'Bacillus cereus', '7', '0'],
  ]);
  await expect(exportToString(out, 'reads')).rejects.toThrow('lists no reads');
});

test('an invalid report gives its cause, and the other reports are imported', async () => {
  const { out, outcomes } = await importFiles({
    cut: KRAKEN.split('\n').slice(0, 6).join('\n'),
    flat: KRAKEN.replace(/\t +/g, '\t'),
    reads: 'C\tread1\t562\t86\t562:13\n',
    words: KRAKEN.replace('\t75\t', '\tmany\t'),
    good: KRAKEN,
  });
  expect(outcomes.map(({ failure }) => failure?.message)).toEqual([
    expect.stringMatching(/cut, line 6: .*cut short/),
    expect.stringMatching(/flat, line 3: .*not indented/),
    expect.stringMatching(/--report/),
    expect.stringMatching(/line 5: "many"/),
    undefined,
  ]);
  expect(readdirSync(out)).toEqual(['good']);
});

/** Returns `taxon=count` of each sample at `rank`, without the rows whose counts are all 0. */
async function importTable(text: string, rank: string) {
  const { out, outcomes } = await importFiles({ 'input.txt': text });
  const [header, ...rows] = parseTsvRows(await exportToString(out, 'table', { rank }));
  const sampleColumns = outcomes.map(({ sample }) => header.indexOf(sample));
  const counts = rows
    .map((row) => `${row[0]}=${sampleColumns.map((column) => row[column])}`)
    .filter((row) => !/=[0,]+$/.test(row));
  return { out, counts, samples: outcomes.map(({ sample }) => sample) };
}

const toTsv = (rows: unknown[][]) => rows.map((row) => `${row.join('\t')}\n`).join('');
const GENERA: [clade: number, direct: number, code: string, taxid: number, depth: number, name: string][] = [
  [90, 0, 'R', 1, 0, 'root'],
  [90, 0, 'D', 2, 1, 'Bacteria'],
  [90, 0, 'P', 1239, 2, 'Bacillota'],
  [90, 0, 'C', 91061, 3, 'Bacilli'],
  [90, 0, 'O', 1385, 4, 'Bacillales'],
  [60, 0, 'F', 186817, 5, 'Bacillaceae'],
  [60, 60, 'G', 1386, 6, 'Bacillus'],
  [30, 0, 'F', 186820, 5, 'Listeriaceae'],
  [30, 30, 'G', 1637, 6, 'Listeria'],
];
const indent = (depth: number, name: string) => '  '.repeat(depth) + name;
const formatGenera = (getCells) => toTsv(GENERA.map((row, index) => [0, row[0], ...getCells(row, index)]));

test.each([
  [
    'Bracken at genus',
    true,
    formatGenera(([, , code, taxid, depth, name]) => [0, code, taxid, indent(depth, name)]),
  ],
  [
    'a depth column',
    true,
    formatGenera(([, direct, code, taxid, depth, name]) => [direct, code, taxid, depth, indent(depth, name)]),
  ],
  [
    'numbered codes and prefixes',
    false,
    formatGenera(([, direct, code, , depth, name], index) => [
      direct,
      `R${depth || ''}`,
      index + 1,
      indent(depth, depth ? `${code.toLowerCase()}__${name}` : name),
    ]),
  ],
  [
    'numbered codes alone',
    false,
    formatGenera(([, direct, , , depth, name], index) => [
      direct,
      `R${depth || ''}`,
      index + 1,
      indent(depth, name),
    ]),
  ],
])('a report with %s keeps its genera, and only taxids that are NCBI’s', async (_, isNcbi, text) => {
  const { out, counts } = await importTable(text, 'genus');
  expect(counts).toEqual(['Bacillus=60', 'Listeria=30']);
  const taxids = parseTsvRows(await exportToString(out, 'kraken-report')).map((row) => Number(row[4]));
  if (isNcbi) expect(taxids).toEqual(GENERA.map((row) => row[3]));
  else expect(taxids.filter((taxid) => taxid < 2e9)).toEqual([1]);
});

test('Centrifuge’s species group is not a species', async () => {
  const { counts } = await importTable(KRAKEN.replace('\tG1\t', '\tS\t'), 'species');
  expect(counts).toContain('Bacillus cereus=60');
  expect(counts.join()).not.toContain('group');
});

test('Centrifuge’s summary counts unique reads, and strains for their species', async () => {
  const text = toTsv([
    ['name', 'taxID', 'taxRank', 'genomeSize', 'numReads', 'numUniqueReads', 'abundance'],
    ['Bacillus cereus', 1396, 'species', 5e6, 50, 40, 0.5],
    ['Bacillus cereus ATCC 14579', 226900, 'leaf', 5e6, 30, 20, 0.5],
  ]);
  expect((await importTable(text, 'species')).counts).toEqual(['Bacillus cereus=60']);
});

test('a combined Kraken report becomes its samples', async () => {
  const text = toTsv([
    ['#Number of Samples: 2'],
    ['#S1', 'reports/soil.kreport'],
    ['#S2', 'reports/gut.kreport'],
    ['#perc', 'tot_all', 'tot_lvl', '1_all', '1_lvl', '2_all', '2_lvl', 'lvl_type', 'taxid', 'name'],
    [0, 7, 7, 3, 3, 4, 4, 'U', 0, 'unclassified'],
    ...GENERA.map(([clade, direct, code, taxid, depth, name]) => [
      ...[0, 3 * clade, 3 * direct, clade, direct, 2 * clade, 2 * direct],
      ...[code, taxid, indent(depth, name)],
    ]),
  ]);
  expect(await importTable(text, 'genus')).toMatchObject({
    samples: ['soil', 'gut'],
    counts: ['Bacillus=60,120', 'Listeria=30,60', 'Unclassified=3,4'],
  });
});

const CLADES = [
  ['k__Bacteria', 80],
  ['k__Bacteria|g__Bacillus', 80],
  ['k__Bacteria|g__Bacillus|s__Bacillus_cereus', 50.5],
  ['k__Bacteria|g__Bacillus|s__Bacillus_cereus|t__SGB7703', 50.5],
  ['k__Bacteria|g__Bacillus|s__Bacillus_subtilis', 29.5],
];

test.each([
  [
    'MetaPhlAn 4',
    [
      ['#mpa_vJan21'],
      ['#SampleID', 'Metaphlan_Analysis'],
      ['#clade_name', 'NCBI_tax_id', 'relative_abundance', 'additional_species'],
      ['UNCLASSIFIED', -1, 20],
      ...CLADES.map(([clade, percent]) => [clade, '2|1386', percent, '']),
    ],
    ['Bacillus cereus=505000', 'Bacillus subtilis=295000', 'Unclassified=200000'],
  ],
  [
    'a merged MetaPhlAn table',
    [
      ['#mpa_v30'],
      ['clade_name', 'NCBI_tax_id', 'a', 'b'],
      ...CLADES.map(([clade, percent]) => [clade, 2, percent, percent / 2]),
    ],
    ['Bacillus cereus=505000,252500', 'Bacillus subtilis=295000,147500'],
  ],
  [
    'Kraken’s MPA style',
    CLADES.map(([clade, percent]) => [clade, 2 * percent]),
    ['Bacillus cereus=101', 'Bacillus subtilis=59'],
  ],
])('the profile of %s counts each clade once', async (_, rows, expectedCounts) => {
  expect((await importTable(toTsv(rows), 'species')).counts).toEqual(expectedCounts);
});

test('threads name samples in the order of their files, and report each failure', async () => {
  // The comments make the first file the slowest to parse, and the input large enough for two threads.
  const { out, outcomes } = await importFiles(
    {
      'a/gut.kreport': `${'# a comment of the pipeline\n'.repeat(50_000)}${KRAKEN}`,
      'b/gut.kreport': KRAKEN.replace('\t20\t20\t', '\t30\t30\t'),
      'c/gut.kreport': 'not a report',
    },
    2,
  );
  expect(outcomes).toMatchObject([
    { sample: 'gut', reads: 100 },
    { reads: 110 },
    { failure: { kind: 'input' } },
  ]);
  expect(new Set(outcomes.map(({ sample }) => sample)).size).toBe(3);
  expect(readdirSync(out)).toHaveLength(2);
});
