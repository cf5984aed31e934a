import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { getSampleGroups, mergeMetadata } from '../../worker/contract/data/metadata.ts';
import { readSelectionSchema, studySettings } from '../../worker/contract/data/study.ts';
import { createCompositionFigure } from '../../worker/figures/study/stacked-bars.ts';
import { createTaxonHeatmap } from '../../worker/figures/study/taxon-heatmap.ts';
import { LIGHT } from '../../worker/figures/common/theme.ts';
import { findResults, readResult } from '../../worker/classifier/stored-result.ts';
import { compareRuns } from '../../worker/study/compare-runs.ts';
import { buildSankeyFlow } from '../../worker/study/flow.ts';
import { readMetadata } from '../../worker/study/metadata.ts';
import { readPage } from '../../worker/study/select-reads.ts';
import { openStudy, getSampleByName } from '../../worker/study/study.ts';
import { abridgeTable, getTablePage } from '../../worker/study/table-views.ts';
import { buildTaxonTable } from '../../worker/study/taxon-table.ts';
import { createTemporaryDirectory } from '../support/helpers.ts';
import { createRun } from '../support/results.ts';

const openRuns = (...runs: string[]) => openStudy(runs.flatMap(findResults));

const study = openRuns(
  createRun({
    gut: [
      ['Bacteria;Firmicutes;Bacillus', 40],
      ['Bacteria;Firmicutes;Listeria', 10, [100, 90, 50]],
      ['Bacteria;Proteobacteria;Ralstonia', 5],
      ['Eukaryota;Chordata;Homo', 25],
      ['Eukaryota;Chordata;Mus', 5],
      ['', 15],
    ],
    blank: [
      ['Bacteria;Proteobacteria;Ralstonia', 8],
      ['Bacteria;Firmicutes;Bacillus', 7],
    ],
    empty: [],
  }),
);
const gut = getSampleByName(study, 'gut');
const buildTable = (options: object) => buildTaxonTable(study, studySettings.parse(options));

function getGutColumn(options: object) {
  const { rows, samples } = buildTable(options);
  const column = samples.findIndex(({ name }) => name === 'gut');
  return {
    total: samples[column].total,
    ...Object.fromEntries(rows.map((row) => [row.label, row.counts[column]])),
  };
}

describe('the table', () => {
  test('counts each read once, at any rank and threshold', () => {
    const rest = { total: 100, Unclassified: 15 };
    const genera = { ...rest, Bacillus: 40, Ralstonia: 5, Homo: 25, Mus: 5 };
    expect(getGutColumn({})).toEqual({ ...genera, 'Firmicutes (no genus)': 10 });
    expect(getGutColumn({ confidence: 0.5 })).toEqual({ ...genera, Listeria: 10 });
    expect(getGutColumn({ rank: 'domain' })).toEqual({ ...rest, Bacteria: 55, Eukaryota: 30 });
  });

  test('states its denominator, and leaves out a host below the rank shown', () => {
    expect(['all', 'classified', 'rank'].map((denominator) => getGutColumn({ denominator }).total)).toEqual([
      100, 85, 75,
    ]);
    const options = { rank: 'phylum', host: ['homo'], denominator: 'classified' };
    expect(getGutColumn(options)).toMatchObject({ total: 60, Chordata: 5, 'Homo (host)': 25 });
    expect(buildTable(options).denominator).toBe('classified reads, without Homo');
    expect(() => buildTable({ host: ['Hommo'] })).toThrow('no taxon "Hommo"');
  });

  test('flags taxa enriched in a control but not cross-contamination, and removes neither', () => {
    const rows = buildTable({ controls: ['blank'] }).rows.filter((row) => row.controlReads);
    expect(rows.map((row) => [row.label, row.controlReads, row.contaminant, row.meanFraction])).toEqual([
      ['Bacillus', 7, false, 0.4],
      ['Ralstonia', 8, true, 0.05],
    ]);
    expect(() => buildTable({ controls: ['blanc'] })).toThrow('no sample "blanc"');
  });

  test('merges classifiers by lineage, keeping homonyms apart', () => {
    const merged = openRuns(
      createRun({
        a: [
          ['Bacteria;Firmicutes;uncultured', 1],
          ['Bacteria;Aquificae;uncultured', 2],
        ],
      }),
      createRun({
        a: [
          ['kingdom:Bacteria;Firmicutes;uncultured', 4],
          ['Archaea', 8],
        ],
      }),
    );
    const { samples, rows } = buildTaxonTable(merged, studySettings.parse({}));
    expect(samples.map(({ name }) => name)).toEqual(['a', 'a (2)']);
    expect(Object.fromEntries(rows.map((row) => [row.lineage, [...row.counts]]))).toEqual({
      'Bacteria;Firmicutes;uncultured': [1, 4],
      'Bacteria;Aquificae;uncultured': [2, 0],
      Archaea: [0, 8],
      '': [0, 0],
    });
  });

  test('disambiguates homonyms whose parents are also homonyms', () => {
    const lineages = ['B;P;class:uncultured', 'B;Q;class:uncultured', 'A;P;class:uncultured', 'B;P;class:C'];
    const study = openRuns(
      createRun({ a: lineages.map((parentLineage, i) => [`${parentLineage};genus:uncultured`, 9 - i]) }),
    );
    expect(buildTaxonTable(study, studySettings.parse({})).rows.map(({ label }) => label)).toEqual([
      'uncultured in B;P;uncultured',
      'uncultured in Q',
      'uncultured in A',
      'uncultured in C',
      'Unclassified',
    ]);
  });

  test('disambiguates a taxon from a homonymous descendant by rank', () => {
    const study = openRuns(
      createRun({
        a: [
          ['B;P', 3],
          ['B;P;class:P', 2],
          ['B;P;class:P;genus:G', 1],
        ],
      }),
    );
    expect(buildTaxonTable(study, studySettings.parse({})).rows.map(({ label }) => label)).toEqual([
      'G',
      'phylum P (no genus)',
      'class P (no genus)',
      'Unclassified',
    ]);
  });

  test('keeps a lineage that skips the rank at its nearest rank above', () => {
    const skipping = openRuns(
      createRun({
        a: [
          ['B;P;G', 1],
          ['B;genus:Orphan', 2],
        ],
      }),
    );
    const { rows } = buildTaxonTable(skipping, studySettings.parse({ rank: 'phylum' }));
    expect(rows.map((row) => [row.label, row.counts[0]])).toEqual([
      ['P', 1],
      ['B (no phylum)', 2],
      ['Unclassified', 0],
    ]);
  });
});

describe('the reads of a table count', () => {
  const readGutPage = (options: object, offset = 0) =>
    readPage(
      study,
      gut,
      { ...studySettings.parse(options), ...readSelectionSchema.parse(options) },
      { offset, limit: 3 },
    );

  test.each([{ rank: 'genus' }, { rank: 'phylum', host: ['Homo'] }, { rank: 'genus', confidence: 0.95 }])(
    'are as many as the table says, with %j',
    (options) => {
      const column = getGutColumn(options);
      for (const { label, lineage, kind } of buildTable(options).rows) {
        const choice = {
          taxon: lineage || 'unclassified',
          select: kind === 'unresolved' ? 'exact' : 'clade',
        };
        expect(readGutPage({ ...options, ...choice }).reads, label).toBe(column[label]);
      }
    },
  );

  test('come with or without descendants, or as everything else, a page at a time', () => {
    const counts = ['clade', 'exact', 'others'].map(
      (select) => readGutPage({ taxon: 'Firmicutes', select }).reads,
    );
    expect(counts).toEqual([50, 10, 50]);
    expect(
      readGutPage({ taxon: 'Firmicutes' }, 39).rows.map((row) => [row.id, row.name, row.prediction]),
    ).toEqual([
      ['r39', 'Bacillus', 'Bacillus'],
      ['r40', 'Firmicutes', 'Listeria'],
      ['r41', 'Firmicutes', 'Listeria'],
    ]);
  });
});

test('a Sankey lists each parent before its children, most abundant first', () => {
  const { nodes } = buildSankeyFlow(study, gut, studySettings.parse({ rank: 'phylum' }));
  expect(nodes.map(({ name, parent, reads }) => [name, parent, reads])).toEqual([
    ['Bacteria', -1, 55],
    ['Firmicutes', 0, 50],
    ['Proteobacteria', 0, 5],
    ['Eukaryota', -1, 30],
    ['Chordata', 3, 30],
  ]);
});

test('two runs are compared read by read', () => {
  const [first, second] = [
    createRun({
      s: [
        ['B;P;X', 4],
        ['B;P;X', 3],
        ['B;P', 2],
        ['B;P;Y', 5],
        ['', 1],
      ],
      alone: [],
    }),
    createRun({
      s: [
        ['B;P;X', 4],
        ['B', 3],
        ['B;P;Z', 2],
        ['B;Q;W', 5],
        ['', 1],
      ],
    }),
  ].map((run) => findResults(run).map((directory) => readResult(directory)));
  const { unmatched, byRead, taxa } = compareRuns(first, second, studySettings.parse({ rank: 'genus' }));
  expect(unmatched).toEqual(['alone']);
  expect(byRead).toEqual({
    samples: 1,
    verdicts: { same: 4, 'first-deeper': 3, 'second-deeper': 2, conflict: 5, neither: 1 },
    conflicts: [{ lineages: ['B;P;Y', 'B;Q;W'], reads: 5 }],
  });
  expect(taxa.find(({ label }) => label === 'X')?.reads).toEqual([7, 4]);
});

describe('metadata', () => {
  const parseMetadata = (text: string, samples = ['A-1', 'B_S2_L001', 'C']) =>
    readMetadata(join(createTemporaryDirectory({ 'm.csv': text }), 'm.csv'), samples);

  test('finds the samples wherever their column is, and lists what does not match', async () => {
    expect(await parseMetadata('Study of 2025\n\ndiet;id\nfat;a_1\nNA;B\nlean;D\n')).toEqual({
      columns: ['diet'],
      rows: [
        { sample: 'A-1', values: ['fat'] },
        { sample: 'B_S2_L001', values: [''] },
      ],
      rowsWithoutSample: ['D'],
      samplesWithoutRow: ['C'],
    });
  });

  test('does not match an id that is ambiguous after normalization', async () => {
    expect(
      (await parseMetadata('id,diet\na.1,fat\nC,lean\n', ['A-1', 'A_1', 'C'])).rowsWithoutSample,
    ).toEqual(['a.1']);
  });

  test.each([
    ['id,diet\nC,fat\nC,lean\n', /line 3: an earlier row gives other values for C/],
    ['C,fat\nA-1,lean\n', /no header/],
    ['id,diet\nX,fat\n', /no column holds the name of any sample/],
  ])('refuses %j', (text, message) => expect(parseMetadata(text)).rejects.toThrow(message));

  test('has one group for the spellings of a word, but not of a genotype', () => {
    const spellings = ['Early', 'early', 'EARLY.', 'Ｅarly', '12', '12.0', 'AA', 'Aa', ''];
    const rows = spellings.map((value, index) => ({ sample: `s${index}`, values: [value] }));
    expect([...getSampleGroups({ columns: ['x'], rows }, 0).values()].join()).toBe(
      'Early,Early,Early,Early,12,12,AA,Aa',
    );
  });

  test('from a second table adds to the first', () => {
    const first = { columns: ['day', 'diet'], rows: [{ sample: 'A', values: ['1', 'fat'] }] };
    const second = { columns: ['diet'], rows: ['A', 'B'].map((sample) => ({ sample, values: ['lean'] })) };
    expect(mergeMetadata(first, second).rows.map(({ values }) => values)).toEqual([
      ['1', 'lean'],
      ['', 'lean'],
    ]);
  });
});

describe('a wide table', () => {
  const genera = Array.from({ length: 90 }, (_, index) => [
    `B;P${index};G${index}`,
    100 - index,
    [100, 100, index % 2 ? 100 : 50],
  ]);
  const wide = buildTaxonTable(
    openRuns(createRun({ a: [...genera, ['', 7]], b: genera.slice(40), blank: [['B;P89;G89', 9]] })),
    studySettings.parse({ rank: 'genus', controls: ['blank'] }),
  );

  test('gives the same figures when abridged, and keeps a rare contaminant', () => {
    const abridgedTable = abridgeTable(wide);
    expect([wide.rows.length, abridgedTable.rows.length]).toEqual([91, 64]);
    expect(abridgedTable.rows.filter((row) => row.contaminant).map((row) => row.label)).toEqual(['G89']);
    for (const draw of [
      (table) => createCompositionFigure(table, () => '#000000', LIGHT),
      (table) => createTaxonHeatmap(table, LIGHT),
    ]) {
      expect(JSON.stringify(draw(abridgedTable))).toBe(JSON.stringify(draw(wide)));
    }
  });

  test('is searched and sorted before it is paged', () => {
    const getPageLabels = (view) => {
      const { found, rows } = getTablePage(wide, { search: '', rising: false, offset: 0, limit: 2, ...view });
      return [found, ...rows.map((row) => row.label)];
    };
    expect(getPageLabels({})).toEqual([91, 'Unclassified', 'P40 (no genus)']);
    expect(getPageLabels({ sortBy: 'a', offset: 1 })).toEqual([91, 'G1', 'P2 (no genus)']);
    expect(getPageLabels({ search: ' g8', sortBy: 'b', rising: true })).toEqual([5, 'G89', 'G87']);
  });
});
