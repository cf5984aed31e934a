import type { BarSeriesOption, EChartsOption } from 'echarts';
import { formatCount, formatPercent, pluralize, divideOrZero } from '../../contract/common/format.ts';
import { getCountTitle, countSourceRows, type TableRow, type TaxonTable } from '../../contract/data/study.ts';
import { formatTooltip, type Figure, type Plot } from '../common/figure.ts';
import { PALETTE } from '../common/palette.ts';
import { getGroupName } from '../common/sample-groups.ts';
import type { TaxonColourScale } from '../common/taxon-colours.ts';
import type { Theme } from '../common/theme.ts';
import { COLUMN_FONT_SIZE, splitColumns } from '../layout/axes.ts';
import { measureWidth } from '../layout/text.ts';

const LEGEND_STYLE = { fontSize: 12 };
const MAX_LEGEND_FRACTION = 0.35;
const DEFAULT_WIDTH = 900;
/** The width of a page that is not plot area: the margins and the vertical axis. */
const PAGE_AXIS_WIDTH = 100;
/** Above this sample count, bars have no border. */
const DENSE_SAMPLE_COUNT = 40;
/** From this sample count, a layer is drawn as one shape, which has no hover effect. */
const MIN_BATCHED_BARS = 150;
/** Reads classified only above the rank get a layer for the taxon where they stop, within these limits. */
const UNRESOLVED_LAYERS = { maxCount: 3, minFraction: 0.02 };
/** One for each such layer, since a taxon and its ancestor may share a colour. */
const HATCHINGS = [-Math.PI / 4, Math.PI / 4, Math.PI / 2].map((rotation) => ({
  dashArrayX: [1, 0],
  dashArrayY: [2, 2],
  rotation,
}));

interface Layer {
  name: string;
  colour: string;
  counts: number[];
  lineage?: string;
  hatching?: (typeof HATCHINGS)[number];
}

function createLayers({ rank, rows, samples }: TaxonTable, colours: TaxonColourScale, theme: Theme): Layer[] {
  const selectRowsOfKind = (requestedKind: TableRow['kind']) =>
    rows.filter(({ kind, isInDenominator }) => isInDenominator && kind === requestedKind);
  const createPooledLayer = (name: string, colour: string, pooled: TableRow[]): Layer[] => {
    const counts = samples.map((_, column) => pooled.reduce((sum, row) => sum + row.counts[column], 0));
    return pooled.length ? [{ name, colour, counts }] : [];
  };
  const taxa = selectRowsOfKind('taxon');
  const [visibleTaxa, rare] = [taxa.slice(0, PALETTE.length), taxa.slice(PALETTE.length)];
  const unresolved = selectRowsOfKind('unresolved');
  const large = unresolved
    .slice(0, UNRESOLVED_LAYERS.maxCount)
    .filter((row) => row.meanFraction >= UNRESOLVED_LAYERS.minFraction);
  const createTaxonLayer = (row: TableRow): Layer => ({
    name: row.label,
    colour: colours(row.lineage),
    counts: [...row.counts],
    lineage: row.lineage,
    hatching: HATCHINGS[large.indexOf(row)],
  });
  return [
    ...visibleTaxa.map(createTaxonLayer),
    ...createPooledLayer(pluralize(countSourceRows(rare), 'rarer taxon', 'rarer taxa'), theme.other, rare),
    ...large.map(createTaxonLayer),
    ...createPooledLayer(
      `${large.length ? 'Others classified' : 'Classified'} only above ${rank}`,
      theme.unresolved,
      unresolved.slice(large.length),
    ),
    ...createPooledLayer('Unclassified', theme.unclassified, selectRowsOfKind('unclassified')),
  ];
}

/** A bar for each sample, in the table's order and groups. A taxon's series has its lineage as its id. */
export function createCompositionFigure(table: TaxonTable, colours: TaxonColourScale, theme: Theme): Figure {
  const { samples, rank, denominator } = table;
  const layers = createLayers(table, colours, theme);
  const getFraction = ({ counts }: Layer, column: number) =>
    divideOrZero(counts[column], samples[column].total);
  const groups = samples.map((sample) => getGroupName(sample, table.groupBy));
  const isGrouped = Boolean(table.groupBy) || new Set(groups).size > 1;
  const isDense = samples.length > DENSE_SAMPLE_COUNT;
  const layerNames = layers.map(({ name }) => name);

  const createPlot = (columns: number[], height: number, components: EChartsOption): Plot => ({
    height,
    columnGroups: isGrouped ? columns.map((column) => groups[column]) : undefined,
    option: {
      grid: {},
      xAxis: {
        type: 'category',
        data: columns.map((column) => samples[column].name),
        axisLabel: { fontSize: samples.length > 20 ? COLUMN_FONT_SIZE : 11 },
        splitLine: {
          show: isGrouped,
          interval: (index) => groups[columns[index]] !== groups[columns[index - 1]],
          lineStyle: { color: theme.muted },
        },
      },
      yAxis: { type: 'value', max: 100, name: `Relative abundance (% of ${denominator})`, nameGap: 38 },
      series: layers.map((layer): BarSeriesOption => ({
        type: 'bar',
        id: layer.lineage,
        name: layer.name,
        stack: 'reads',
        large: true,
        largeThreshold: MIN_BATCHED_BARS,
        progressive: 0,
        color: layer.colour,
        barMaxWidth: 90,
        barCategoryGap: isDense ? '8%' : '22%',
        itemStyle: {
          borderColor: theme.surface,
          borderWidth: isDense ? 0 : 0.5,
          decal: layer.hatching && { ...layer.hatching, color: `${theme.surface}b0` },
        },
        cursor: layer.lineage ? 'pointer' : 'default',
        data: columns.map((column) => 100 * getFraction(layer, column)),
      })),
      ...components,
    },
  });

  function fitToScreen(width: number): Plot {
    const textWidth = Math.min(MAX_LEGEND_FRACTION * width, measureWidth(layerNames, LEGEND_STYLE) + 4);
    return createPlot([...samples.keys()], 408, {
      grid: { left: 8, right: textWidth + 40, top: 14, bottom: 6, outerBoundsMode: 'same' },
      legend: {
        orient: 'vertical',
        right: 0,
        top: 12,
        bottom: 0,
        itemGap: layers.length > 14 ? 6 : 11,
        selectedMode: false,
        data: layerNames.toReversed(),
        textStyle: { width: textWidth, overflow: 'truncate' },
      },
      tooltip: {
        formatter(points) {
          const [{ seriesIndex, dataIndex }] = [points].flat();
          const layer = layers[seriesIndex!];
          return formatTooltip(
            layer.name,
            ['Sample', samples[dataIndex].name],
            ...(isGrouped ? [groups[dataIndex]] : []),
            [getCountTitle(table), formatCount(layer.counts[dataIndex])],
            ['Relative abundance', formatPercent(getFraction(layer, dataIndex))],
          );
        },
      },
    });
  }

  return {
    title: `Composition by ${rank}`,
    caption: `Each bar is one sample, as a percentage of ${denominator}.${layers.some(({ hatching }) => hatching) ? ` Hatched reads could not be classified to ${rank}.` : ''}`,
    ...fitToScreen(DEFAULT_WIDTH),
    fitToScreen,
    fitToPage: (width) =>
      splitColumns([...samples.keys()], width - PAGE_AXIS_WIDTH).map((columns, index, { length }) =>
        createPlot(columns, length > 1 ? 250 : 360, {
          legend: { show: index === length - 1, data: layerNames },
        }),
      ),
    table: [
      [`Fraction of ${denominator}`, 'Lineage', ...samples.map(({ name }) => name)],
      ...layers.map((layer) => [
        layer.name,
        layer.lineage ?? '',
        ...samples.map((_, column) => +getFraction(layer, column).toFixed(6)),
      ]),
    ],
  };
}
