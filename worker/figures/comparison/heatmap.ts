import {
  formatDistance,
  MEASURE_TITLES,
  TREE_TITLES,
  type Comparison,
  type Measure,
  type TreeMethod,
} from '../../contract/data/comparison.ts';
import { formatCount } from '../../contract/common/format.ts';
import { getAncestorsAtRank, ROOT } from '../../contract/data/taxonomy.ts';
import { formatTooltip, type Figure, type Plot } from '../common/figure.ts';
import type { Theme } from '../common/theme.ts';
import { measureRowLabels } from '../layout/axes.ts';

interface HeatmapOptions {
  measure: Measure;
  method: TreeMethod;
  /** Rows are labelled with their taxon at this rank. */
  rank: string | null;
}

const MARGINS = { top: 8, bottom: 48 };
const LABEL_FONT_SIZE = 10;
const DEFAULT_WIDTH = 900;
const MIN_WIDTH = 500;

/** A tree beside its distances. Each item of the first series is [column, row, distance]. */
export function createDistanceHeatmap(
  comparison: Comparison,
  { measure, method, rank }: HeatmapOptions,
  theme: Theme,
): Figure {
  const { ids, taxa, taxonomy, views } = comparison;
  const { rows, cells, forks } = views[measure]!.heatmaps![method];
  const ancestors = getAncestorsAtRank(taxonomy, rank ?? '');
  const names = rows.map(({ sequence, count }) => {
    const taxon = ancestors[taxa[sequence]];
    const name = taxon === ROOT ? ids[sequence] : `${taxonomy.names[taxon]} ${ids[sequence]}`;
    return count > 1 ? `${name} +${formatCount(count - 1)}` : name;
  });
  const isAveraged = rows.length < ids.length;
  const quantity = measure === 'alignment' ? 'dissimilarity' : 'distance';
  const data = cells.flatMap((row, y) => row.map((distance, x) => [x, y, distance]));
  const maxDistance = Math.max(...cells.map((row) => Math.max(...row)));
  // One line draws the whole tree, with a break after each fork.
  const branches = forks.flatMap(([depth, rowA, depthA, rowB, depthB]) => [
    [depthA, rowA],
    [depth, rowA],
    [depth, rowB],
    [depthB, rowB],
    ['-', '-'],
  ]);
  const createPlot = (width: number): Plot => ({
    height: 300,
    minWidth: MIN_WIDTH,
    option: {
      grid: [
        {
          ...MARGINS,
          left: '22%',
          right: measureRowLabels(names, LABEL_FONT_SIZE, width) + 6,
          outerBoundsMode: 'none',
        },
        { ...MARGINS, left: 12, right: '78.5%', outerBoundsMode: 'none' },
      ],
      xAxis: [
        { type: 'category', data: names, show: false },
        {
          type: 'value',
          gridIndex: 1,
          min: 0,
          max: 'dataMax',
          splitNumber: 2,
          splitLine: { show: false },
          axisLine: { onZero: false },
          axisLabel: { showMaxLabel: false },
          name: 'Branch length',
        },
      ],
      yAxis: [
        {
          type: 'category',
          data: names,
          inverse: true,
          position: 'right',
          axisLine: { show: false },
          axisLabel: { fontSize: LABEL_FONT_SIZE },
        },
        { type: 'value', gridIndex: 1, min: -0.5, max: rows.length - 0.5, inverse: true, show: false },
      ],
      tooltip: {},
      visualMap: {
        seriesIndex: 0,
        min: 0,
        max: maxDistance || 1,
        text: [`${formatDistance(maxDistance)} (far)`, '0 (near)'],
        inRange: { color: theme.ramp.toReversed() },
        orient: 'horizontal',
        itemWidth: 12,
        hoverLink: false,
        left: 'center',
        bottom: 8,
      },
      series: [
        {
          type: 'heatmap',
          data,
          progressive: 0,
          tooltip: {
            formatter: ({ dataIndex }: { dataIndex: number }) => {
              const [x, y, distance] = data[dataIndex];
              return formatTooltip(names[y], names[x], [
                `${isAveraged ? 'mean ' : ''}${quantity}`,
                formatDistance(distance),
              ]);
            },
          },
        },
        {
          type: 'line',
          xAxisIndex: 1,
          yAxisIndex: 1,
          data: branches,
          symbol: 'none',
          silent: true,
          lineStyle: { color: theme.text, width: 1 },
        },
      ],
    },
  });
  return {
    title: `${MEASURE_TITLES[measure]} ${quantity} and tree (${TREE_TITLES[method]})`,
    caption: isAveraged
      ? `Each row and column averages about ${formatCount(ids.length / rows.length)} neighbours in the tree, and is labelled by the first.`
      : 'Rows and columns are the sequences, in the order of the tree. A block along the diagonal is a group of close relatives.',
    table: [['', ...names], ...cells.map((row, y) => [names[y], ...row])],
    ...createPlot(DEFAULT_WIDTH),
    fitToScreen: createPlot,
    fitToPage: (width) => [createPlot(width)],
  };
}
