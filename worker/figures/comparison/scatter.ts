import {
  formatDistance,
  MEASURES,
  MEASURE_TITLES,
  type Comparison,
  type Measure,
} from '../../contract/data/comparison.ts';
import { formatCount, pluralize } from '../../contract/common/format.ts';
import { formatTooltip, type Figure } from '../common/figure.ts';
import { getSeriesColour } from '../common/palette.ts';
import type { Theme } from '../common/theme.ts';

const X_AXIS_NAME = 'Smith-Waterman dissimilarity';

/** One encoding's distances against alignment. The first series holds `scatter.points`, in their order. */
export function createDistanceScatter(
  { info, ids, views }: Comparison,
  measure: Measure,
  theme: Theme,
): Figure {
  const { points, cell, line } = views[measure]!.scatter!;
  const { pearson, spearman } = info.measures[measure]!;
  const { pairs, sampled } = info.alignment!;
  const yAxisName = `${MEASURE_TITLES[measure]} distance`;
  const xs = points.map(({ dissimilarity }) => dissimilarity);
  const regressionEndpoints = line
    ? [Math.min(...xs), Math.max(...xs)].map((x) => [x, line.intercept + line.slope * x])
    : [];
  const maxPairCount = Math.max(2, ...points.map((point) => point.pairs));
  const pairSummary = sampled
    ? `A random sample of ${formatCount(pairs)} of the ${pluralize(info.pairs, 'pair')}.`
    : `All ${pluralize(pairs, 'pair')}.`;
  const correlationSummary =
    pearson === null || spearman === null
      ? 'There is no correlation, as one of the two never varies.'
      : `Pearson ${pearson.toFixed(3)}, Spearman ${spearman.toFixed(3)}.`;
  const formatPointTooltip = ({ dataIndex }: { dataIndex: number }) => {
    const { a, b, dissimilarity, distance, pairs: count } = points[dataIndex];
    return formatTooltip(
      count > 1 ? `${formatCount(count)} pairs, such as ${ids[b]} and ${ids[a]}` : `${ids[b]} and ${ids[a]}`,
      [yAxisName, formatDistance(distance)],
      [X_AXIS_NAME, formatDistance(dissimilarity)],
    );
  };
  return {
    title: `${MEASURE_TITLES[measure]} against Smith-Waterman`,
    caption: `${pairSummary} ${correlationSummary}`,
    statistics: `${pairSummary} ${correlationSummary}`,
    height: 360,
    table: [
      ['Sequence', 'Other sequence', X_AXIS_NAME, yAxisName, ...(cell ? ['Pairs in this cell'] : [])],
      ...points.map(({ a, b, dissimilarity, distance, pairs: count }) => [
        ids[b],
        ids[a],
        dissimilarity,
        distance,
        ...(cell ? [count] : []),
      ]),
    ],
    option: {
      grid: { left: 68, right: 20, top: cell ? 40 : 16, bottom: 48 },
      xAxis: { type: 'value', name: X_AXIS_NAME, scale: true, splitNumber: 4 },
      yAxis: { type: 'value', name: yAxisName, nameGap: 50, scale: true },
      tooltip: {},
      visualMap: cell && {
        seriesIndex: 0,
        dimension: 2,
        min: 0,
        max: Math.log(maxPairCount),
        text: [pluralize(maxPairCount, 'pair'), '1'],
        inRange: { color: theme.ramp.slice(1) },
        orient: 'horizontal',
        itemWidth: 10,
        itemHeight: 100,
        hoverLink: false,
        right: 16,
        top: 0,
      },
      series: [
        {
          type: 'scatter',
          data: points.map(({ dissimilarity, distance, pairs: count }) => [
            dissimilarity,
            distance,
            Math.log(count),
          ]),
          color: getSeriesColour(MEASURES.indexOf(measure)),
          symbol: cell ? 'rect' : 'circle',
          symbolSize: 6,
          itemStyle: { opacity: cell ? 1 : 0.55 },
          progressive: 0,
          tooltip: { formatter: formatPointTooltip },
        },
        {
          type: 'line',
          data: regressionEndpoints,
          symbol: 'none',
          silent: true,
          lineStyle: { color: theme.text, width: 1.5 },
        },
      ],
    },
  };
}
