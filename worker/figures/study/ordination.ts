import { formatPercent } from '../../contract/common/format.ts';
import { getRange } from '../../contract/common/numbers.ts';
import { DISTANCE_TITLES, formatRank, formatTest, type Ordination } from '../../contract/data/statistics.ts';
import { formatTooltip, type Figure } from '../common/figure.ts';
import { getSeriesColour } from '../common/palette.ts';
import { getGroupName, groupSamples } from '../common/sample-groups.ts';
import type { Theme } from '../common/theme.ts';

/** Samples are labelled only if their names fit a figure one column wide. */
const MAX_LABELS = { count: 30, characters: 200 };
/** Viridis, without its ends, which vanish on the dark and the light background. */
const GRADIENT_COLOURS = ['#414487', '#2a788e', '#22a884', '#7ad151', '#dce319'];

export function createOrdinationFigure(ordination: Ordination, theme: Theme): Figure {
  const { rank, groupBy, points, explained, distance, tests } = ordination;
  const groupValues = points.flatMap(({ groupValue }) => groupValue ?? []);
  const [min, max] = getRange(groupValues);
  const groups = groupValues.length
    ? [{ name: groupBy!, members: points, colour: getSeriesColour(0), symbol: 'circle' }]
    : groupSamples(points, groupBy, theme);
  const [xAxis, yAxis] = explained.map((fraction, axis) => ({
    type: 'value' as const,
    name: `PCo ${axis + 1} (${formatPercent(fraction)})`,
    axisLine: { onZero: false },
    boundaryGap: ['5%', '5%'] as [string, string],
  }));
  const hasLabels =
    points.length <= MAX_LABELS.count &&
    points.map(({ name }) => name).join('').length <= MAX_LABELS.characters;
  const statistics = tests
    .filter(({ term }) => term === tests[0].term)
    .map(formatTest)
    .join(' ');
  return {
    title: `${DISTANCE_TITLES[distance]} PCoA by ${formatRank(rank)}`,
    statistics: statistics || undefined,
    caption: `Samples that lie close have similar communities. ${statistics}`,
    height: 400,
    table: [
      ['sample', 'group', xAxis.name, yAxis.name],
      ...points.map((point) => [point.name, getGroupName(point, groupBy), point.x, point.y]),
    ],
    option: {
      grid: { left: 8, right: 50, top: 34, bottom: 6, outerBoundsMode: 'same' },
      legend: {
        show: groups.length > 1,
        top: 4,
        data: groups.map(({ name, symbol }) => ({ name, icon: symbol })),
      },
      ...(groupValues.length > 0 && {
        visualMap: {
          min,
          max,
          dimension: 2,
          orient: 'horizontal',
          left: 'center',
          top: 0,
          itemWidth: 12,
          text: [String(max), `${groupBy}: ${min}`],
          textStyle: { color: theme.text },
          inRange: { color: GRADIENT_COLOURS },
        },
      }),
      xAxis,
      yAxis,
      tooltip: {
        formatter(point) {
          const { name, seriesName } = point as { name: string; seriesName: string };
          return formatTooltip(name, seriesName);
        },
      },
      series: groups.map(({ name, members, colour, symbol }) => ({
        type: 'scatter',
        name,
        color: colour,
        symbol,
        symbolSize: points.length > 100 ? 7 : 12,
        data: members.map((point) => ({
          name: point.name,
          value: [point.x, point.y, point.groupValue ?? 0],
        })),
        label: {
          show: hasLabels,
          position: 'right',
          formatter: (point) => point.name,
          color: theme.muted,
          fontSize: 11,
        },
        labelLayout: { hideOverlap: true },
      })),
    },
  };
}
