import {
  MEASURES,
  getMeasureTitle,
  listMeasures,
  MEASURE_TITLES,
  type Comparison,
  type ComparisonInfo,
} from '../../contract/data/comparison.ts';
import { formatPercent } from '../../contract/common/format.ts';
import { formatTooltip, type Cell, type Figure } from '../common/figure.ts';
import { getSeriesColour } from '../common/palette.ts';
import type { Theme } from '../common/theme.ts';

const MISSING_VALUE = '–';

/** The PC-mer paper's Table 2, in percent: a column for each comparison. The header comes first. */
export function createComparisonTable(columns: { info: ComparisonInfo; rank?: string | null }[]): Cell[][] {
  const toPercent = (fraction?: number | null) =>
    fraction == null ? MISSING_VALUE : Number((100 * fraction).toFixed(2));
  const measures = MEASURES.filter((measure) => columns.some(({ info }) => info.measures[measure]));
  const encodings = measures.includes('alignment')
    ? measures.filter((measure) => measure !== 'alignment')
    : [];
  const headings = columns.map(({ info, rank = info.rank }) =>
    [info.name, rank && `by ${rank}`, info.alignment?.sampled && 'alignment sampled']
      .filter(Boolean)
      .join(', '),
  );
  return [
    ['Statistic (%)', 'Measure', ...headings],
    ...measures.map((measure) => [
      'AUC',
      MEASURE_TITLES[measure],
      ...columns.map(({ info, rank = info.rank }) =>
        toPercent(rank ? info.measures[measure]?.aucByRank[rank] : null),
      ),
    ]),
    ...(['Pearson', 'Spearman'] as const).flatMap((name) =>
      encodings.map((measure) => [
        `${name} with alignment`,
        MEASURE_TITLES[measure],
        ...columns.map(({ info }) =>
          toPercent(info.measures[measure]?.[name === 'Pearson' ? 'pearson' : 'spearman']),
        ),
      ]),
    ),
  ];
}

export const hasRoc = ({ views }: Comparison, rank: string) =>
  Object.values(views).some(({ rocs }) => rocs.some((roc) => roc.rank === rank));

export function createRocFigure({ info, views }: Comparison, rank: string, theme: Theme): Figure {
  const curves = listMeasures(info).flatMap((measure) => {
    const roc = views[measure]?.rocs.find((curve) => curve.rank === rank);
    return roc ? [{ ...roc, measure, title: getMeasureTitle(info, measure) }] : [];
  });
  const rateAxis = {
    type: 'value',
    min: 0,
    max: 1,
    axisLabel: { formatter: (fraction: number) => formatPercent(fraction, 0) },
  } as const;
  const [xAxisName, yAxisName] = [
    'Other pairs (false positive rate)',
    `Pairs of one ${rank} (true positive rate)`,
  ];
  return {
    title: `Telling ${rank} by distance (ROC)`,
    caption: `Pairs are taken from the nearest to the furthest. A measure that puts every pair of the same ${rank} first has an AUC of 1; the diagonal is chance, 0.5.`,
    height: 400,
    table: [
      ['Measure', 'False positive rate', 'True positive rate'],
      ...curves.flatMap(({ title, points }) => points.map((point) => [title, ...point])),
    ],
    option: {
      grid: { left: 64, right: 24, top: 16, bottom: 48 },
      xAxis: { ...rateAxis, name: xAxisName },
      yAxis: { ...rateAxis, name: yAxisName, nameGap: 46 },
      legend: { orient: 'vertical', right: 36, bottom: 60, backgroundColor: theme.surface },
      tooltip: {},
      series: [
        {
          type: 'line',
          data: [
            [0, 0],
            [1, 1],
          ],
          symbol: 'none',
          silent: true,
          lineStyle: { color: theme.other, type: 'dashed', width: 1 },
        },
        ...curves.map(({ measure, title, auc, points }) => ({
          type: 'line' as const,
          name: `${title}: AUC ${auc.toFixed(3)}`,
          data: points,
          color: getSeriesColour(MEASURES.indexOf(measure)),
          symbol: 'circle',
          symbolSize: 2,
          tooltip: {
            formatter: ({ dataIndex }: { dataIndex: number }) =>
              formatTooltip(
                title,
                [yAxisName, formatPercent(points[dataIndex][1])],
                [xAxisName, formatPercent(points[dataIndex][0])],
              ),
          },
        })),
      ],
    },
  };
}
