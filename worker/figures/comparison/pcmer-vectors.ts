import { formatTooltip, type Figure } from '../common/figure.ts';
import { getSeriesColour } from '../common/palette.ts';
import type { Theme } from '../common/theme.ts';

/** Each vector's name, and the letters for its bits 0 and 1. */
const VECTORS = [
  ['Purine (R) or pyrimidine (Y)', 'RY'],
  ['Amino (M) or keto (K)', 'MK'],
  ['Strong (S) or weak (W)', 'SW'],
];
const PANEL_HEIGHT = 120;

/** The two-letter k-mer that `featureIndex` counts. Its first base is the lowest bit. */
function decodeKmer(featureIndex: number, k: number, letters: string): string {
  return Array.from({ length: k }, (_, bit) => letters[(featureIndex >> bit) & 1]).join('');
}

/** One sequence's three vectors of 2^k counts. */
export function createPcmerVectorFigure(id: string, vectors: number[][], theme: Theme): Figure {
  const featureCount = vectors[0].length;
  const k = Math.log2(featureCount);
  const nonZeroEntries = vectors.map((counts) =>
    counts.flatMap((count, featureIndex) => (count ? [[featureIndex, count]] : [])),
  );
  return {
    title: `PC-mer vectors of ${id}`,
    caption: `Each bar counts one word of ${k} bases, written in a two-letter alphabet. On screen, the slider zooms in.`,
    height: 3 * PANEL_HEIGHT + 44,
    table: [
      ['Vector', 'Cell', 'Word', 'Count'],
      ...nonZeroEntries.flatMap((bars, index) =>
        bars.map(([featureIndex, count]) => [
          VECTORS[index][0],
          featureIndex,
          decodeKmer(featureIndex, k, VECTORS[index][1]),
          count,
        ]),
      ),
    ],
    option: {
      grid: VECTORS.map((_, index) => ({
        left: 48,
        right: 24,
        top: index * PANEL_HEIGHT + 30,
        height: PANEL_HEIGHT - 54,
        outerBoundsMode: 'none',
      })),
      xAxis: VECTORS.map((_, gridIndex) => ({
        type: 'value',
        gridIndex,
        min: -1,
        max: featureCount,
        minInterval: 1,
        splitLine: { show: false },
        axisLabel: { showMinLabel: false, showMaxLabel: false },
      })),
      yAxis: VECTORS.map(([name], gridIndex) => ({
        type: 'value',
        gridIndex,
        name,
        nameLocation: 'end',
        nameGap: 10,
        nameTextStyle: { align: 'left', color: theme.text },
        axisLine: { onZero: false },
        minInterval: 1,
        splitNumber: 2,
      })),
      dataZoom: [
        {
          type: 'slider',
          xAxisIndex: [0, 1, 2],
          height: 18,
          bottom: 12,
          showDataShadow: false,
          showDetail: false,
        },
      ],
      tooltip: {},
      series: nonZeroEntries.map((bars, index) => ({
        type: 'bar',
        xAxisIndex: index,
        yAxisIndex: index,
        data: bars,
        color: getSeriesColour(index),
        barMinWidth: 1,
        barMaxWidth: 24,
        progressive: 0,
        tooltip: {
          formatter: ({ dataIndex }: { dataIndex: number }) =>
            formatTooltip(
              decodeKmer(bars[dataIndex][0], k, VECTORS[index][1]),
              ['Cell', bars[dataIndex][0]],
              ['Count', bars[dataIndex][1]],
            ),
        },
      })),
    },
  };
}
