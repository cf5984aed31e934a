import { formatCount } from '../../contract/common/format.ts';
import { NO_METADATA } from '../../contract/data/metadata.ts';
import {
  DIVERSITY_TITLES,
  formatRank,
  formatTest,
  type DiversityIndex,
  type StudyDiversity,
} from '../../contract/data/statistics.ts';
import { formatTooltip, type Figure } from '../common/figure.ts';
import { getSeriesColour } from '../common/palette.ts';
import { getGroupName, groupSamples } from '../common/sample-groups.ts';
import type { Theme } from '../common/theme.ts';
import { createGroupPointsOption, describeGroupPoints } from './group-points.ts';
import { createDiversityCells } from './tables.ts';

export function createDiversityFigure(
  diversity: StudyDiversity,
  index: DiversityIndex,
  theme: Theme,
): Figure {
  const { rank, groupBy, depth, samples, tests } = diversity;
  const title = DIVERSITY_TITLES[index];
  const points = samples.flatMap((sample) =>
    sample[index] === undefined ? [] : { ...sample, value: sample[index] },
  );
  const test = tests.find(({ measure }) => measure === title);
  const statistics = test && formatTest(test);
  return {
    title: `${title} by ${formatRank(rank)}`,
    statistics,
    caption: `${depth ? `Expected values at ${formatCount(depth)} reads.` : 'From all reads.'} ${describeGroupPoints(points)} ${statistics ?? ''}`,
    height: 260,
    table: createDiversityCells(diversity, NO_METADATA),
    option: createGroupPointsOption(points, groupBy, title, theme),
  };
}

export function createRarefactionFigure({ rank, groupBy, samples }: StudyDiversity, theme: Theme): Figure {
  const groups = samples.some(({ groupValue }) => groupValue !== undefined)
    ? [{ name: 'Samples', members: samples, colour: getSeriesColour(0) }]
    : groupSamples(samples, groupBy, theme);
  const curves = groups.flatMap(({ name, members, colour }) =>
    members.map((sample) => ({ name, sample, colour })),
  );
  return {
    title: `Rarefaction by ${formatRank(rank)}`,
    caption:
      'The number of taxa expected among fewer reads. A curve that still climbs at its end would gain taxa from deeper sequencing.',
    height: 340,
    table: [
      ['sample', 'group', 'reads', 'taxa'],
      ...samples.flatMap((sample) =>
        sample.curve.map((point) => [sample.name, getGroupName(sample, groupBy), ...point]),
      ),
    ],
    option: {
      grid: { left: 8, right: 24, top: 34, bottom: 6, outerBoundsMode: 'same' },
      legend: { show: groups.length > 1, top: 4 },
      xAxis: { type: 'value', name: 'Reads', minInterval: 1 },
      yAxis: { type: 'value', name: 'Richness', minInterval: 1 },
      tooltip: {
        formatter(point) {
          const { seriesIndex, value } = point as { seriesIndex: number; value: number[] };
          return formatTooltip(
            curves[seriesIndex].sample.name,
            ['Reads', formatCount(value[0])],
            ['Richness', value[1].toFixed(1)],
          );
        },
      },
      series: curves.map(({ name, sample: { curve }, colour }) => ({
        type: 'line',
        name,
        color: colour,
        // Only the end of a curve has a mark, which names its sample.
        data: curve.map((value, step) => (step < curve.length - 1 ? value : { value, symbol: 'circle' })),
        symbol: 'none',
        symbolSize: 7,
        lineStyle: { width: 1.5, opacity: 0.85 },
      })),
    },
  };
}
