import type { BoxplotSeriesOption, EChartsOption } from 'echarts';
import { computeQuantile } from '../../contract/common/numbers.ts';
import type { TableSample } from '../../contract/data/study.ts';
import { formatTooltip } from '../common/figure.ts';
import { getSeriesColour } from '../common/palette.ts';
import { groupSamples } from '../common/sample-groups.ts';
import type { Theme } from '../common/theme.ts';

const JITTER_WIDTH = 26;
/** Multiples of this, modulo 1, give an even and deterministic jitter. */
const GOLDEN_RATIO_FRACTION = 0.618;
/** Quartiles of fewer samples mislead, so such a group shows only its median. */
const MIN_BOX_SAMPLES = 5;
const BOX_QUANTILES = [0, 0.25, 0.5, 0.75, 1];

type SampleValue = TableSample & { value: number };

export function describeGroupPoints(samples: TableSample[]): string {
  return samples.some(({ groupValue }) => groupValue !== undefined)
    ? 'Each point is a sample.'
    : `Points are samples. Each group has its median and, with ${MIN_BOX_SAMPLES} samples or more, its quartiles and range.`;
}

/** Plots one value per sample: over a box for each group, or against the values of a numeric column. */
export function createGroupPointsOption(
  samples: SampleValue[],
  groupBy: string | undefined,
  axisName: string,
  theme: Theme,
): EChartsOption {
  const symbolSize = samples.length > 100 ? 5 : 9;
  const common: EChartsOption = {
    grid: { left: 8, right: 16, top: 12, bottom: 6, outerBoundsMode: 'same' },
    yAxis: { type: 'value', name: axisName, scale: true },
    tooltip: {
      formatter(point) {
        const { name, value } = point as { name: string; value: number[] };
        return formatTooltip(name, [axisName, Number(value[1].toPrecision(4))]);
      },
    },
  };
  const numericSamples = samples.filter(({ groupValue }) => groupValue !== undefined);
  if (numericSamples.length) {
    const data = numericSamples.map(({ name, groupValue, value }) => ({ name, value: [groupValue!, value] }));
    return {
      ...common,
      xAxis: { type: 'value', name: groupBy, scale: true },
      series: [{ type: 'scatter', data, symbolSize, color: getSeriesColour(0) }],
    };
  }
  const groups = groupSamples(samples, groupBy, theme);
  const boxes: BoxplotSeriesOption = {
    type: 'boxplot',
    silent: true,
    boxWidth: [8, JITTER_WIDTH + 18],
    itemStyle: { color: 'transparent', borderColor: theme.muted, borderWidth: 1.2 },
    data: groups.map(({ members }) => {
      const values = members.map(({ value }) => value);
      return BOX_QUANTILES.map((quantile) =>
        computeQuantile(values, values.length < MIN_BOX_SAMPLES ? 0.5 : quantile),
      );
    }),
  };
  const points = groups.flatMap(({ members, colour, symbol }, x) =>
    members.map(({ name, value }, index) => ({
      name,
      value: [x, value],
      symbol,
      symbolOffset: [(((index * GOLDEN_RATIO_FRACTION + 0.5) % 1) - 0.5) * JITTER_WIDTH, 0],
      itemStyle: { color: colour },
    })),
  );
  return {
    ...common,
    xAxis: { type: 'category', data: groups.map(({ name }) => name), axisLabel: { interval: 0 } },
    series: [boxes, { type: 'scatter', data: points, symbolSize }],
  };
}
