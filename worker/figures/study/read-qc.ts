/** Figures and tables of read QC. Samples that stand out are drawn in colour, and the others in grey. */
import { divideOrZero, formatCount, formatPercent } from '../../contract/common/format.ts';
import { sum } from '../../contract/common/numbers.ts';
import { DENOISE_STEPS } from '../../contract/data/preprocessing.ts';
import { getKeptFraction, getTrimFraction, type SampleQc } from '../../contract/data/read-qc.ts';
import { formatTooltip, type Figure } from '../common/figure.ts';
import { getSeriesColour } from '../common/palette.ts';
import type { Theme } from '../common/theme.ts';

const MAX_NAMED_OUTLIERS = 6;
/** More curves only darken the same band, and take seconds to draw. */
const MAX_OTHER_CURVES = 100;
const MAX_LENGTH_BINS = 60;
/** Lengths outside these quantiles are counted in the first or the last bin. */
const LENGTH_QUANTILES = [0.002, 0.998];
const GRID = { left: 8, right: 24, top: 34, bottom: 6, outerBoundsMode: 'same' } as const;

export function createQualityFigure(samples: SampleQc[], mate: number, theme: Theme): Figure {
  const profiled = samples.filter(({ qc }) => qc.qualities[mate]?.positions.length);
  const outliers = profiled.filter(({ flags }) => flags.length).slice(0, MAX_NAMED_OUTLIERS);
  const isSingle = profiled.length === 1;
  const stride = Math.ceil(profiled.length / MAX_OTHER_CURVES);
  const drawn = profiled.filter((sample, index) => index % stride === 0 || outliers.includes(sample));
  const sampleText =
    stride > 1 ? `${drawn.length} of the ${formatCount(profiled.length)} samples` : 'each sample';
  const curves = drawn.flatMap((sample) => {
    const { positions, lowerQuartiles, means, upperQuartiles } = sample.qc.qualities[mate];
    const toCurve = (name: string, scores: number[], colour: string, z: number) => ({
      name,
      sample: sample.name,
      colour,
      z,
      data: positions.map((position, bin) => [position, scores[bin]]),
    });
    if (isSingle) {
      const quartiles = [lowerQuartiles, upperQuartiles].map((scores) =>
        toCurve('Quartiles', scores, theme.other, 2),
      );
      return [toCurve('Mean', means, theme.accent, 3), ...quartiles];
    }
    return outliers.includes(sample)
      ? toCurve(sample.name, means, getSeriesColour(outliers.indexOf(sample) + 1), 3)
      : toCurve('Other samples', means, outliers.length ? theme.other : theme.accent, 2);
  });
  const subject = samples.some(({ isPaired }) => isPaired) ? `, read ${mate + 1}` : '';
  return {
    title: `Quality by position${subject}`,
    caption: `${isSingle ? 'Phred scores' : `The mean Phred score of ${sampleText}`} before trimming, from the first 2,000 reads. Q30 is one error in 1,000 bases.`,
    height: 260,
    table: [
      ['sample', 'position', 'lower_quartile', 'mean', 'upper_quartile'],
      ...profiled.flatMap(({ name, qc }) => {
        const { positions, lowerQuartiles, means, upperQuartiles } = qc.qualities[mate];
        return positions.map((position, bin) => [
          name,
          position,
          lowerQuartiles[bin],
          means[bin],
          upperQuartiles[bin],
        ]);
      }),
    ],
    option: {
      grid: GRID,
      legend: { show: isSingle || outliers.length > 0, top: 4 },
      xAxis: { type: 'value', name: 'Position (bases)', minInterval: 1 },
      yAxis: { type: 'value', name: 'Phred score', min: 0 },
      tooltip: {
        formatter: (point) => formatTooltip(curves[(point as { seriesIndex: number }).seriesIndex].sample),
      },
      series: curves.map(({ name, colour, z, data }) => ({
        type: 'line',
        name,
        color: colour,
        z,
        data,
        symbol: 'none',
        triggerEvent: true,
        lineStyle: { width: z > 2 ? 1.8 : 1, opacity: z > 2 ? 1 : 0.6 },
      })),
    },
  };
}

export function createLengthFigure(samples: SampleQc[], theme: Theme): Figure {
  const lengths = samples.flatMap(({ qc }) => qc.lengths).sort(([a], [b]) => a - b);
  const total = sum(lengths.map(([, count]) => count));
  const [min, max] = LENGTH_QUANTILES.map((quantile) => {
    let remaining = quantile * total;
    return lengths.find(([, count]) => (remaining -= count) <= 0)?.[0] ?? 0;
  });
  const width = Math.max(1, Math.ceil((max - min + 1) / MAX_LENGTH_BINS));
  const counts = new Array<number>(Math.floor((max - min) / width) + 1).fill(0);
  for (const [length, count] of lengths)
    counts[Math.floor((Math.min(max, Math.max(min, length)) - min) / width)] += count;
  const bins = counts.map((count, bin) => [min + bin * width, 100 * divideOrZero(count, total)]);
  return {
    title: 'Length after trimming',
    caption:
      'From the first 2,000 reads of each sample. A pair counts as its merged length, or else as both mates together.',
    height: 260,
    table: [['length', 'percent_of_reads'], ...bins],
    option: {
      grid: { ...GRID, top: 16 },
      xAxis: {
        type: 'value',
        name: 'Length (bases)',
        scale: true,
        minInterval: 1,
        splitLine: { show: false },
      },
      yAxis: { type: 'value', name: '% of reads' },
      tooltip: {
        formatter(point) {
          const [length, percent] = (point as { value: number[] }).value;
          const range = width > 1 ? `${length}–${length + width - 1}` : length;
          return formatTooltip(`${range} bases`, ['Reads', formatPercent(percent / 100)]);
        },
      },
      series: [{ type: 'bar', color: theme.accent, barMaxWidth: 28, barCategoryGap: '10%', data: bins }],
    },
  };
}

export interface QcColumn {
  title: string;
  getValue(sample: SampleQc): number | undefined;
  format(value: number): string;
}

const STEP_TITLES = {
  input: 'Input',
  trimmed: 'Trimmed',
  filtered: 'Quality-filtered',
  denoised: 'Denoised',
  nonchimeric: 'Non-chimeric',
};

/** Returns the columns on what was cut that apply to `samples`. */
export function listTrimColumns(samples: SampleQc[]): QcColumn[] {
  const fractions = {
    primers: 'Primers cut',
    overhangs: 'Other ends cut',
    adapters: 'Adapters cut',
    tails: 'Tails cut',
    merged: 'Merged',
    tooShort: 'Too short',
  };
  const counts = (Object.keys(fractions) as (keyof typeof fractions)[]).filter((count) =>
    samples.some(({ qc }) => qc.counts[count] > 0),
  );
  return [
    {
      title: samples.every(({ isPaired }) => isPaired) ? 'Pairs' : 'Reads',
      getValue: ({ reads }) => reads,
      format: formatCount,
    },
    {
      title: 'Mean quality',
      getValue: ({ meanQuality }) => meanQuality,
      format: (value) => `Q${value.toFixed(1)}`,
    },
    ...counts.map((count): QcColumn => ({
      title: fractions[count],
      getValue: (sample) => getTrimFraction(sample, count),
      format: formatPercent,
    })),
    { title: 'Median length', getValue: ({ medianLength }) => medianLength, format: formatCount },
  ];
}

/** The reads left after each step of denoising. */
export const STEP_COLUMNS: QcColumn[] = [
  ...DENOISE_STEPS.map((step): QcColumn => ({
    title: STEP_TITLES[step],
    getValue: ({ qc }) => qc.steps?.[step],
    format: formatCount,
  })),
  { title: 'Kept', getValue: getKeptFraction, format: formatPercent },
];

/** With `isFormatted`, values are text for reading, and outlying samples have an asterisk. */
export function createQcCells(samples: SampleQc[], columns: QcColumn[], isFormatted: boolean) {
  return [
    ['Sample', ...columns.map(({ title }) => title)],
    ...samples.map((sample) => [
      isFormatted && sample.flags.length ? `${sample.name} *` : sample.name,
      ...columns.map(({ getValue, format }) => {
        const value = getValue(sample);
        if (value === undefined) return isFormatted ? '–' : '';
        return isFormatted ? format(value) : value;
      }),
    ]),
  ];
}

/** Returns the mates that have qualities: none for FASTA, else [0] or [0, 1]. */
export const listProfiledMates = (samples: SampleQc[]) =>
  [0, 1].filter((mate) => samples.some(({ qc }) => qc.qualities[mate]?.positions.length));
