import { formatBytes, formatDuration } from '../../contract/common/format.ts';
import type { JobReport } from '../../contract/jobs/job.ts';
import { formatTooltip, type Figure } from '../common/figure.ts';
import type { Theme } from '../common/theme.ts';

const MEGABYTE = 1024 ** 2;

/** A job's measured memory from its start to its end. */
export function createMemoryFigure(samples: JobReport<unknown>['memory'], theme: Theme): Figure {
  const peakBytes = Math.max(0, ...samples.map(({ bytes }) => bytes));
  return {
    title: 'Memory over time',
    caption: `At most ${formatBytes(peakBytes)}. This is all that Metamer’s engine held while the job ran, measured 20 times a second.`,
    height: 220,
    option: {
      grid: { left: 64, right: 24, top: 16, bottom: 44 },
      xAxis: { type: 'value', name: 'Seconds', max: 'dataMax', axisLabel: { showMaxLabel: false } },
      yAxis: { type: 'value', name: 'Memory (MB)', nameGap: 46 },
      tooltip: {
        trigger: 'axis',
        formatter(points) {
          const { seconds, bytes } = samples[[points].flat()[0].dataIndex];
          return formatTooltip(`After ${formatDuration(seconds)}`, ['Memory', formatBytes(bytes)]);
        },
      },
      series: {
        type: 'line',
        color: theme.accent,
        showSymbol: false,
        areaStyle: { opacity: 0.15 },
        data: samples.map(({ seconds, bytes }) => [seconds, bytes / MEGABYTE]),
      },
    },
    table: [['Seconds', 'Bytes'], ...samples.map(({ seconds, bytes }) => [+seconds.toFixed(2), bytes])],
  };
}
