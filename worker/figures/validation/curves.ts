/** Figures of the validated configurations of one rank, as the two papers plot them. */
import type { LineSeriesOption } from 'echarts';
import { ENCODING_TITLES, getVectorWidth } from '../../contract/data/encoding.ts';
import { formatBytes, formatPercent } from '../../contract/common/format.ts';
import { METRIC_TITLES, type Metrics } from '../../contract/data/scores.ts';
import {
  formatApproachTitle,
  findBestRun,
  formatConfigurationTitle,
  type Run,
} from '../../contract/data/validation.ts';
import { formatTooltip, type Figure } from '../common/figure.ts';
import { getSeriesColour } from '../common/palette.ts';
import { createRunTable, formatWithDeviation } from './tables.ts';

type Extent = Record<'min' | 'max', number>;

const SYMBOLS = ['circle', 'rect', 'triangle', 'diamond'];
const LEGEND = { type: 'scroll', orient: 'vertical', right: 0, top: 16 } as const;
const HEIGHT = 340;

/** Spans the data to the next whole percents, or for a wide span to the next tens, and never passes 100%. */
function createPercentAxis(name: string) {
  const getStep = ({ min, max }: Extent) => (max - min > 0.2 ? 0.1 : 0.01);
  const roundToStep = (extent: Extent, fraction: number, round: (steps: number) => number) =>
    round(fraction / getStep(extent)) * getStep(extent);
  return {
    type: 'value',
    name,
    min: (extent: Extent) => Math.max(0, roundToStep(extent, extent.min - 0.001, Math.floor)),
    max: (extent: Extent) => Math.min(1, roundToStep(extent, extent.max + 0.001, Math.ceil)),
    axisLabel: { formatter: (fraction: number) => `${+(100 * fraction).toFixed(2)}%` },
  } as const;
}

const listKmerLengths = (runs: Run[]) => [...new Set(runs.flatMap(({ k }) => k ?? []))].sort((a, b) => a - b);

const createKmerLengthAxis = (runs: Run[]) => ({
  type: 'category' as const,
  name: 'Word length k',
  data: listKmerLengths(runs).map(String),
});

/** Each point carries its run's id as its name. */
function createLineSeries(
  name: string,
  index: number,
  points: [Run, string | number, number][],
): LineSeriesOption {
  return {
    type: 'line',
    name,
    color: getSeriesColour(index),
    symbol: SYMBOLS[index % SYMBOLS.length],
    symbolSize: 8,
    emphasis: { focus: 'series' },
    data: points.map(([{ id }, x, y]) => ({ name: id, value: [x, y] })),
  };
}

function createRunTooltip(runs: Run[], describe: (run: Run) => [string, string][]) {
  return {
    formatter(point: { name: string } | { name: string }[]) {
      const run = runs.find(({ id }) => id === [point].flat()[0].name);
      return run ? formatTooltip(formatConfigurationTitle(run), ...describe(run)) : '';
    },
  };
}

const formatMeasures = (run: Run, ...measures: (keyof Metrics)[]) =>
  measures.map((measure): [string, string] => [METRIC_TITLES[measure], formatWithDeviation(run, measure)]);

export const hasSeveralKmerLengths = (runs: Run[]) => listKmerLengths(runs).length > 1;

/** The PC-mer paper's Fig. 6. */
export function createScoreByKFigure(runs: Run[], measure: keyof Metrics): Figure {
  const lengths = listKmerLengths(runs);
  const series = Array.from(Map.groupBy(runs, formatApproachTitle), ([name, group], index) => {
    const points = lengths.flatMap((k): [Run, string, number][] => {
      const run = group.find((candidate) => (candidate.k ?? k) === k);
      return run ? [[run, String(k), run[measure]]] : [];
    });
    return {
      ...createLineSeries(name, index, points),
      lineStyle: { type: group[0].k === null ? 'dashed' : 'solid' },
    } as const;
  });
  const walkimRemark = runs.some(({ k }) => k === null) ? ' WalkIm has no k, so its line is level.' : '';
  return {
    title: `${METRIC_TITLES[measure]} against k`,
    caption: `At the rank ${runs[0].rank}. Longer words are more specific to a taxon, but errors and mutations break more of them.${walkimRemark}`,
    height: HEIGHT,
    option: {
      grid: { left: 64, right: 300, top: 16, bottom: 44 },
      legend: LEGEND,
      xAxis: createKmerLengthAxis(runs),
      yAxis: { ...createPercentAxis(METRIC_TITLES[measure]), nameGap: 48 },
      tooltip: createRunTooltip(runs, (run) => formatMeasures(run, 'accuracy', 'precision', 'recall', 'f1')),
      series,
    },
    table: createRunTable(runs),
  };
}

/** The CoMeta paper's Fig. 5, with a line for each k, or its Fig. 4, with a line for each cut-off. */
export function createPrecisionSensitivityFigure(runs: Run[], lineFor: 'k' | 'cutoff'): Figure {
  const titles = { k: (run: Run) => `k = ${run.k}`, cutoff: (run: Run) => `Cut-off ${run.matchCutoff}%` };
  const getPointLabel = (run: Run) => (lineFor === 'k' ? `${run.matchCutoff}%` : `k = ${run.k}`);
  // Precision is undefined for a run that classified no read.
  const ordered = runs
    .filter((run) => run.classified)
    .sort((a, b) => a.k! - b.k! || a.matchCutoff! - b.matchCutoff!);
  const series = Array.from(
    Map.groupBy(ordered, titles[lineFor]),
    ([name, group], index): LineSeriesOption => ({
      ...createLineSeries(
        name,
        index,
        group.map((run) => [run, run.precisionOfClassified, run.sensitivity]),
      ),
      label: {
        show: true,
        position: 'top',
        offset: [12, 0],
        color: 'inherit',
        fontSize: 11,
        formatter: ({ dataIndex }) => getPointLabel(group[dataIndex]),
      },
      labelLayout: { hideOverlap: true },
    }),
  );
  return {
    title: 'CoMeta: sensitivity against precision',
    caption: `At the rank ${runs[0].rank}; the top right is best. A higher cut-off names fewer reads, and as a rule more of those rightly.`,
    height: HEIGHT,
    option: {
      grid: { left: 64, right: 180, top: 28, bottom: 44 },
      legend: LEGEND,
      xAxis: createPercentAxis('Precision: right, of the reads given a name'),
      yAxis: { ...createPercentAxis('Sensitivity: right, of all reads'), nameGap: 48 },
      tooltip: createRunTooltip(runs, (run) =>
        formatMeasures(run, 'sensitivity', 'precisionOfClassified', 'classified'),
      ),
      series,
    },
    table: createRunTable(runs),
  };
}

/** The runs that `createVectorMemoryFigure` draws. */
export const selectRunsWithVectors = (runs: Run[]) => runs.filter((run) => run.vectors && run.k !== null);

/** The PC-mer paper's Fig. 7, and beside its dense sizes the bytes really used. */
export function createVectorMemoryFigure(allRuns: Run[]): Figure {
  const runs = selectRunsWithVectors(allRuns);
  const [{ vectors, protocol, rank }] = runs;
  const bytesPerCell = vectors!.denseBytes / vectors!.width;
  const points = (['pcmer', 'fcgr'] as const).map((encoding) =>
    listKmerLengths(runs).map((k) => ({
      encoding,
      k,
      dense: bytesPerCell * getVectorWidth({ encoding, k, strand: protocol.strand! }),
      best: findBestRun(runs.filter((run) => run.encoding === encoding && run.k === k)),
    })),
  );
  const series = points.flatMap((row, index): LineSeriesOption[] => {
    const title = ENCODING_TITLES[row[0].encoding];
    const validatedRuns = row.flatMap(({ best }) => best ?? []);
    const dense: LineSeriesOption = {
      ...createLineSeries(`${title} as a dense table`, index, []),
      symbol: 'emptyCircle',
      lineStyle: { type: 'dashed' },
      data: row.map(({ k, dense, best }) => ({ name: best?.id, value: [String(k), Math.log2(dense)] })),
    };
    if (!validatedRuns.length) return [dense];
    const used = createLineSeries(
      title,
      index,
      validatedRuns.map((run) => [run, String(run.k), Math.log2(run.vectors!.usedBytes)]),
    );
    const accuracy = createLineSeries(
      title,
      index,
      validatedRuns.map((run) => [run, String(run.k), run.accuracy]),
    );
    return [used, dense, { ...accuracy, xAxisIndex: 1, yAxisIndex: 1 }];
  });
  return {
    title: 'Memory and accuracy against k',
    minWidth: 700,
    caption: `Left: the vectors of all reads as Metamer holds them, without their empty cells, and as a dense table of four-byte numbers. Right: the best learner at each k, at the rank ${rank}.`,
    height: HEIGHT,
    option: {
      grid: [
        { left: 76, right: '54%', top: 40, bottom: 44 },
        { left: '55%', right: 16, top: 40, bottom: 44 },
      ],
      legend: { top: 0, icon: 'inherit', itemWidth: 28 },
      xAxis: [createKmerLengthAxis(runs), { ...createKmerLengthAxis(runs), gridIndex: 1 }],
      // Powers of two, so that the ticks fall on whole megabytes and gigabytes.
      yAxis: [
        {
          type: 'value',
          name: 'Size (logarithmic)',
          nameGap: 60,
          scale: true,
          minInterval: 1,
          axisLabel: { formatter: (power: number) => formatBytes(2 ** power) },
        },
        { ...createPercentAxis('Accuracy'), nameGap: 48, gridIndex: 1 },
      ],
      tooltip: createRunTooltip(runs, (run) => [
        ['Accuracy', formatPercent(run.accuracy)],
        ['Really used', formatBytes(run.vectors!.usedBytes)],
        ['As a dense table', formatBytes(run.vectors!.denseBytes)],
      ]),
      series,
    },
    table: [
      ['Encoding', 'k', 'Dense bytes', 'Bytes used', 'Best accuracy'],
      ...points
        .flat()
        .map(({ encoding, k, dense, best }) => [
          ENCODING_TITLES[encoding],
          k,
          dense,
          best?.vectors!.usedBytes ?? '',
          best?.accuracy ?? '',
        ]),
    ],
  };
}
