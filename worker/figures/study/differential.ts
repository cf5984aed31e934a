import type { CustomSeriesOption, ScatterSeriesOption } from 'echarts';
import { formatCount, pluralize } from '../../contract/common/format.ts';
import {
  formatPValue,
  isSignificant,
  SIGNIFICANCE_LEVEL,
  type Contrast,
  type TaxonAbundance,
  type TaxonEffect,
} from '../../contract/data/statistics.ts';
import { formatTooltip, type Figure } from '../common/figure.ts';
import { getSeriesColour } from '../common/palette.ts';
import { getGroupName } from '../common/sample-groups.ts';
import type { Theme } from '../common/theme.ts';
import { createGroupPointsOption, describeGroupPoints } from './group-points.ts';
import { createEffectCells } from './tables.ts';
import { getLineHeight, wrapText } from '../layout/text.ts';

const PLOTTED_EFFECTS = { min: 10, max: 30 };
const MAX_VOLCANO_LABELS = 5;
const MAX_LABEL_WIDTH = 130;
const POINT_LABEL_STYLE = { fontSize: 11 };
/** A p value that underflowed to 0 is drawn at this value. */
const MIN_PLOTTED_P = 1e-300;

export function summarizeContrast({ name, effects }: Contrast): string {
  const significantCount = formatCount(effects.filter(isSignificant).length);
  return `${name}: ${significantCount} of ${pluralize(effects.length, 'taxon', 'taxa')} at q ≤ ${SIGNIFICANCE_LEVEL}.`;
}

/** Returns a series for each of higher, lower and not significant. A point's name is the taxon's label. */
function createEffectSeries(
  effects: TaxonEffect[],
  getY: (effect: TaxonEffect, index: number) => number,
  theme: Theme,
) {
  const categories = [
    { name: 'Higher', color: getSeriesColour(1), symbol: 'triangle' },
    { name: 'Lower', color: getSeriesColour(0), symbol: 'diamond' },
    { name: 'Not significant', color: theme.muted, symbol: 'circle' },
  ];
  const points = effects.map((effect, index) => ({
    name: effect.label,
    value: [effect.log2FoldChange, getY(effect, index)],
    category: isSignificant(effect) ? Number(effect.log2FoldChange < 0) : 2,
  }));
  return categories
    .map((category, index) => ({
      ...category,
      type: 'scatter' as const,
      data: points.filter((point) => point.category === index),
    }))
    .filter(({ data }) => data.length) satisfies ScatterSeriesOption[];
}

const createLegend = (series: ReturnType<typeof createEffectSeries>) => ({
  top: 4,
  data: series.map(({ name, symbol }) => ({ name, icon: symbol })),
});

function createCommonParts(contrast: Contrast) {
  const formatter = (point: unknown) => {
    const effect = contrast.effects.find(({ label }) => label === (point as { name: string }).name)!;
    return formatTooltip(
      effect.label,
      ['log₂ fold change', `${effect.log2FoldChange.toFixed(2)} ± ${effect.margin.toFixed(2)}`],
      ['p', formatPValue(effect.p)],
      ['q', formatPValue(effect.q)],
    );
  };
  return {
    figure: { statistics: summarizeContrast(contrast), table: createEffectCells([contrast]) },
    option: {
      grid: { left: 8, right: 24, top: 34, bottom: 6, outerBoundsMode: 'same' as const },
      xAxis: { type: 'value' as const, name: `log2 fold change, ${contrast.name}` },
      tooltip: { formatter },
    },
  };
}

export function createEffectFigure(contrast: Contrast, theme: Theme): Figure {
  const significantCount = contrast.effects.filter(isSignificant).length;
  const effects = contrast.effects
    .slice(0, Math.min(PLOTTED_EFFECTS.max, Math.max(PLOTTED_EFFECTS.min, significantCount)))
    .sort((a, b) => b.log2FoldChange - a.log2FoldChange);
  const intervals: CustomSeriesOption = {
    type: 'custom',
    silent: true,
    z: 1,
    encode: { x: [0, 1], y: 2 },
    data: effects.map(({ log2FoldChange, margin }, row) => [
      log2FoldChange - margin,
      log2FoldChange + margin,
      row,
    ]),
    markLine: {
      silent: true,
      symbol: 'none',
      label: { show: false },
      lineStyle: { color: theme.muted },
      data: [{ xAxis: 0 }],
    },
    renderItem(_, api) {
      const [[x1, y1], [x2, y2]] = [0, 1].map((end) => api.coord([api.value(end), api.value(2)]));
      return { type: 'line', shape: { x1, y1, x2, y2 }, style: { stroke: theme.muted, lineWidth: 1.5 } };
    },
  };
  const { figure, option } = createCommonParts(contrast);
  const points = createEffectSeries(effects, (_, row) => row, theme);
  return {
    ...figure,
    title: `Effect sizes, ${contrast.name}`,
    caption: `The ${pluralize(effects.length, 'taxon', 'taxa')} with the lowest p values. Lines are 95% confidence intervals, not adjusted for multiple tests. ${figure.statistics}`,
    height: 100 + 22 * effects.length,
    option: {
      ...option,
      legend: createLegend(points),
      yAxis: {
        type: 'category',
        inverse: true,
        data: effects.map(({ label }) => label),
        axisLabel: { interval: 0 },
      },
      series: [
        intervals,
        ...points.map((series) => ({ ...series, symbolSize: 11, itemStyle: { opacity: 1 } })),
      ],
    },
  };
}

export function createVolcanoFigure(contrast: Contrast, theme: Theme): Figure {
  const { effects } = contrast;
  const labelled = new Set(
    effects
      .slice(0, MAX_VOLCANO_LABELS)
      .filter(isSignificant)
      .map(({ label }) => label),
  );
  const { figure, option } = createCommonParts(contrast);
  const points = createEffectSeries(effects, ({ p }) => -Math.log10(Math.max(p, MIN_PLOTTED_P)), theme);
  return {
    ...figure,
    title: `Volcano plot, ${contrast.name}`,
    caption: `Each point is a taxon.${labelled.size ? ' The most significant are labelled.' : ''}`,
    height: 400,
    option: {
      ...option,
      legend: createLegend(points),
      xAxis: { ...option.xAxis, boundaryGap: ['15%', '15%'] },
      yAxis: { type: 'value', name: '−log10 p', boundaryGap: [0, '5%'], axisLine: { onZero: false } },
      series: points.map((series) => ({
        ...series,
        symbolSize: effects.length > 500 ? 5 : 9,
        progressive: 0,
        // ECharts draws a series of thousands of points as one shape, which cannot have labels.
        large: !series.data.some(({ name }) => labelled.has(name)),
        data: series.data.map((point) =>
          labelled.has(point.name) ? { ...point, label: { show: true } } : point,
        ),
        label: {
          position: 'top',
          formatter: ({ name }: { name: string }) =>
            wrapText(name, MAX_LABEL_WIDTH, POINT_LABEL_STYLE).join('\n'),
          color: theme.text,
          ...POINT_LABEL_STYLE,
          lineHeight: getLineHeight(POINT_LABEL_STYLE),
        },
        labelLayout: { moveOverlap: 'shiftY' },
      })),
    },
  };
}

/** `effect` is the taxon's estimate in the contrast called `contrastName`. */
export function createTaxonAbundanceFigure(
  { label, groupBy, samples }: TaxonAbundance,
  { log2FoldChange, q }: TaxonEffect,
  contrastName: string,
  theme: Theme,
): Figure {
  const points = samples.map((sample) => ({ ...sample, value: 100 * sample.fraction }));
  const statistics = `${contrastName}: log2 fold change = ${log2FoldChange.toFixed(2)}, q = ${formatPValue(q)}.`;
  return {
    title: label,
    statistics,
    caption: `${statistics} ${describeGroupPoints(samples)} Percentages are not adjusted for covariates or compositional bias.`,
    height: 260,
    table: [
      ['sample', 'group', 'relative_abundance'],
      ...samples.map((sample) => [sample.name, getGroupName(sample, groupBy), sample.fraction]),
    ],
    option: createGroupPointsOption(points, groupBy, 'Relative abundance (%)', theme),
  };
}
