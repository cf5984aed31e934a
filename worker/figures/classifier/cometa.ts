import { MATCH_RATE_BIN_COUNT } from '../../contract/queries/cometa.ts';
import { formatBytes, formatCount } from '../../contract/common/format.ts';
import type { IndexSize } from '../../contract/jobs/sizes.ts';
import { formatTooltip, type Cell, type Figure } from '../common/figure.ts';
import type { Theme } from '../common/theme.ts';

/** In pixels: the value labels of two bars. */
const MIN_WIDTH_PER_K = 130;

export function createIndexSizeTable(sizes: IndexSize[]): Cell[][] {
  const rows = sizes.map(({ k, kmers, bytes, separateBytes }) => [k, kmers, bytes, separateBytes]);
  return [['k', 'Distinct k-mers', 'Index bytes', 'Bytes as a list per group'], ...rows];
}

/** The paper's Table 6, for one reference. */
export function createIndexSizeFigure(sizes: IndexSize[], theme: Theme): Figure {
  const createBarSeries = (name: string, color: string, values: number[]) => ({
    type: 'bar' as const,
    name,
    color,
    barMaxWidth: 52,
    data: values,
    label: {
      show: true,
      position: 'top' as const,
      color: theme.muted,
      formatter: ({ dataIndex }: { dataIndex: number }) => formatBytes(values[dataIndex]),
    },
  });
  return {
    title: 'Size against k',
    caption:
      'The index holds each k-mer once. The published method keeps a separate list for every group of every rank.',
    height: 240,
    minWidth: MIN_WIDTH_PER_K * sizes.length,
    option: {
      grid: { left: 16, right: 16, top: 48, bottom: 28 },
      legend: { top: 0 },
      xAxis: { type: 'category', data: sizes.map(({ k }) => `k = ${k}`) },
      yAxis: { type: 'value', show: false },
      tooltip: {
        trigger: 'axis',
        formatter(points) {
          const { k, kmers } = sizes[[points].flat()[0].dataIndex];
          return formatTooltip(`k = ${k}`, ['Distinct k-mers', formatCount(kmers)]);
        },
      },
      series: [
        createBarSeries(
          'Index',
          theme.accent,
          sizes.map(({ bytes }) => bytes),
        ),
        createBarSeries(
          'As a list per group',
          theme.other,
          sizes.map(({ separateBytes }) => separateBytes),
        ),
      ],
    },
    table: createIndexSizeTable(sizes),
  };
}

export function createMatchRateFigure(rates: number[], theme: Theme): Figure {
  const binWidth = 100 / MATCH_RATE_BIN_COUNT;
  const labels = rates.map((_, bin) => `${bin * binWidth}–${(bin + 1) * binWidth}%`);
  return {
    title: 'Match rates',
    caption: 'Reads of the organism itself lie near 100%. A spread of low rates points to a relative of it.',
    height: 150,
    option: {
      grid: { left: 64, right: 16, top: 12, bottom: 26 },
      xAxis: {
        type: 'category',
        data: labels,
        axisLabel: { interval: (bin) => (MATCH_RATE_BIN_COUNT - 1 - bin) % 3 === 0 },
      },
      yAxis: { type: 'value', minInterval: 1, splitNumber: 3 },
      tooltip: {
        trigger: 'axis',
        formatter(points) {
          const bin = [points].flat()[0].dataIndex;
          return formatTooltip(`${labels[bin]} matched`, ['Reads', formatCount(rates[bin])]);
        },
      },
      series: { type: 'bar', color: theme.accent, barCategoryGap: '10%', data: rates },
    },
    table: [['Match rate', 'Reads'], ...rates.map((reads, bin) => [labels[bin], reads])],
  };
}
