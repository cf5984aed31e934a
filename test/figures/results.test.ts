import { init } from 'echarts';
import { expect, test } from 'vitest';
import { buildTreeRows } from '../../renderer/areas/results/tree-rows.ts';
import { getCountsAtThreshold, sumCountsAtThreshold } from '../../worker/contract/data/result.ts';
import { countUnclassifiedByCause, countClassifiedAtRank } from '../../worker/contract/queries/results.ts';
import { studySettings } from '../../worker/contract/data/study.ts';
import { PALETTE } from '../../worker/figures/common/palette.ts';
import { createCompositionFigure } from '../../worker/figures/study/stacked-bars.ts';
import { createSunburstFigure } from '../../worker/figures/study/sunburst.ts';
import { createTaxonColourScale, assignTaxonColours } from '../../worker/figures/common/taxon-colours.ts';
import { createChartTheme, DARK, LIGHT } from '../../worker/figures/common/theme.ts';
import { readRun } from '../../worker/queries/run-cache.ts';
import { buildTaxonTable } from '../../worker/study/taxon-table.ts';
import { MARKUP } from '../support/community.ts';
import { createRun } from '../support/results.ts';

const study = readRun(
  createRun({
    many: Array.from({ length: 20 }, (_, genus) => [`B;P${genus % 3};G${genus}`, 40 - genus]),
    mixed: [
      [`B;P0;${MARKUP}`, 500],
      ['B;P1;uncultured', 150],
      ['B;P2;uncultured', 150],
      ['B;P1;G1', 100, [99, 90, 50]],
      ['B;P1;G1', 60, [40, 30, 20]],
      ['', 40],
    ],
    none: [],
  }),
);
const { taxonomy } = study;
const results = study.samples.map(({ result, histogram }) => ({ info: result.info, taxonomy, histogram }));
const counts = results.map(({ info, histogram }) =>
  getCountsAtThreshold(taxonomy, histogram, info.reads, 0.8),
);
const ownColours = assignTaxonColours([], taxonomy, results);
const colours = createTaxonColourScale(ownColours);
const table = buildTaxonTable(study, studySettings.parse({ rank: 'genus' }));
const bars = createCompositionFigure(table, colours, LIGHT);
const sunburstFigure = createSunburstFigure(
  { subject: 'mixed', taxonomy, counts: counts[1], rank: 'genus' },
  colours,
  LIGHT,
);

test('every read is in a bar once, and a sample with no reads shows zeros', () => {
  const sums = [2, 3, 4].map((column) => bars.table.slice(1).reduce((sum, row) => sum + row[column], 0));
  expect(sums.map((sum) => +sum.toFixed(4))).toEqual([1, 1, 0]);
  expect(bars.table.slice(-2).map((row) => [row[0], row[3]])).toEqual([
    ['P1 (no genus)', 0.1],
    ['Unclassified', 0.1],
  ]);
});

test('the taxa in the bars differ in colour, and each has the same colour in the sunburst', () => {
  const taxa = bars.option.series.filter(({ id, itemStyle }) => id && !itemStyle.decal);
  expect(taxa.map(({ color }) => color).sort()).toEqual(PALETTE.toSorted());
  const [slice] = sunburstFigure.option.series.data[0].children[0].children;
  expect([slice.name, slice.itemStyle.color]).toEqual([taxa[0].name, taxa[0].color]);
});

test('a taxon keeps its colour in a second run, whose commonest taxa still all differ', () => {
  const genera = Array.from({ length: 12 }, (_, index) => `B;P${(index + 6) % 3};G${index + 6}`).reverse();
  const second = readRun(createRun({ a: genera.map((lineage, index) => [lineage, 100 - index]) }));
  const counted = second.samples.map(({ histogram, result }) => ({ histogram, info: result.info }));
  const later = createTaxonColourScale(assignTaxonColours(ownColours, second.taxonomy, counted));
  const earlier = ownColours.filter(({ rank }) => rank === 'genus').map(({ lineage }) => lineage);
  expect(earlier.filter((lineage) => genera.includes(lineage)).length).toBeGreaterThan(1);
  for (const lineage of [...earlier, 'B;P1;G19']) expect(later(lineage)).toBe(colours(lineage));
  const both = new Set([...earlier, ...genera]);
  expect(new Set(Array.from(both, later)).size).toBe(both.size);
});

test('names stay text in tooltips and drawings, light and dark', () => {
  const [slice] = sunburstFigure.option.series.data[0].children[0].children;
  const tooltips = [
    bars.option.tooltip.formatter({ seriesIndex: 0, dataIndex: 1 }),
    sunburstFigure.option.tooltip.formatter({ data: slice }),
  ];
  const svgTexts = [LIGHT, DARK].map((theme) => {
    const chart = init(null, createChartTheme(theme), {
      renderer: 'svg',
      ssr: true,
      width: 900,
      height: 400,
    });
    chart.setOption(createCompositionFigure(table, colours, theme).option);
    const svg = chart.renderToSVGString();
    chart.dispose();
    return svg;
  });
  for (const text of [...tooltips, ...svgTexts]) {
    expect(text).toContain('img src=x');
    expect(text).not.toMatch(/<img|NaN/);
  }
});

test('the longest legend stays in one column', () => {
  const genera = Array.from({ length: 14 }, (_, genus) => [`B;P0;Genus${genus}`, 10]);
  const stopped = Array.from({ length: 4 }, (_, phylum) => [`B;Phylum${phylum}`, 50]);
  const full = buildTaxonTable(
    readRun(createRun({ a: [...genera, ...stopped] })),
    studySettings.parse({ rank: 'genus' }),
  );
  const { option, height } = createCompositionFigure(full, colours, LIGHT);
  const chart = init(null, createChartTheme(LIGHT), { renderer: 'svg', ssr: true, width: 900, height });
  chart.setOption(option);
  const entries = [
    ...chart.renderToSVGString().matchAll(/translate\(([\d.]+) [^>]*>(?:Genus|Phylum|Unclassified)/g),
  ];
  chart.dispose();
  expect(entries).toHaveLength(16);
  expect(new Set(entries.map(([, x]) => x)).size).toBe(1);
});

test('unclassified reads are told apart by cause, and samples pool', () => {
  expect(countUnclassifiedByCause(results[1].info, counts[1].unclassified)).toMatchObject({
    'no-match': 40,
    'low-confidence': 60,
  });
  const total = sumCountsAtThreshold(taxonomy, results, 0.8);
  expect([countClassifiedAtRank(taxonomy, total, 'genus'), total.unclassified]).toEqual([610 + 800, 100]);
});

test('a search expands the ancestors of its matches, and siblings are sorted', () => {
  const listVisibleNames = (search, column, descending, open) =>
    buildTreeRows(taxonomy, counts[1], { search, sort: { column, descending }, isOpen: () => open }).map(
      ({ taxon }) => taxonomy.names[taxon],
    );
  expect(listVisibleNames('', 'clade', true, false)).toEqual(['B']);
  expect(listVisibleNames(' UNCULT', 'name', true, false)).toEqual([
    'B',
    'P2',
    'uncultured',
    'P1',
    'uncultured',
  ]);
  expect(listVisibleNames('', 'clade', false, true)).toEqual([
    'B',
    'P2',
    'uncultured',
    'P1',
    'uncultured',
    'P0',
    MARKUP,
  ]);
  expect(listVisibleNames('G1', 'clade', true, true)).toEqual([]);
});
