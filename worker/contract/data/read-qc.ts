/** Summarizes a run's read QC by sample, and finds the samples that differ from the others. */
import { divideOrZero, formatCount, formatPercent } from '../common/format.ts';
import { sum } from '../common/numbers.ts';
import { describePrimers, type ReadQc } from './preprocessing.ts';
import type { ResultInfo } from './result.ts';

/** With fewer samples there is no typical one to compare with. */
const MIN_SAMPLES = 3;
/** How far from the run's median a sample must be to stand out. */
const OUTLIER_LIMITS = { readRatio: 0.1, quality: 4, fraction: 0.2, lengthFraction: 0.15 };

export interface SampleQc {
  name: string;
  qc: ReadQc;
  reads: number;
  isPaired: boolean;
  meanQuality?: number;
  /** After trimming and merging. */
  medianLength: number;
  primers: string;
  /** Why the sample stands out; empty if it does not. */
  flags: string[];
}

const getMedian = (values: number[]) => values.toSorted((a, b) => a - b)[values.length >> 1];

function getMedianLength({ lengths }: ReadQc): number {
  let remaining = sum(lengths.map(([, count]) => count)) / 2;
  return lengths.find(([, count]) => (remaining -= count) <= 0)?.[0] ?? 0;
}

/** The fraction of records in which `count` of the QC counts was found. */
export const getTrimFraction = ({ qc }: SampleQc, count: keyof ReadQc['counts']) =>
  divideOrZero(qc.counts[count], qc.counts.records);

export const getKeptFraction = ({ qc: { steps } }: SampleQc) =>
  steps && divideOrZero(steps.nonchimeric, steps.input);

function flagOutliers(samples: SampleQc[]): void {
  const flagSamples = (
    getValue: (sample: SampleQc) => number | undefined,
    isOutlying: (value: number, median: number) => boolean,
    label: string,
    format: (value: number) => string,
    measured = samples.filter((sample) => sample.reads > 0),
  ) => {
    const values = measured.flatMap((sample) => getValue(sample) ?? []);
    const median = getMedian(values);
    for (const sample of values.length < MIN_SAMPLES ? [] : measured) {
      const value = getValue(sample);
      if (value !== undefined && isOutlying(value, median))
        sample.flags.push(`${label} (${format(value)}; median ${format(median)})`);
    }
  };
  const { readRatio, quality, fraction, lengthFraction } = OUTLIER_LIMITS;
  const isLowFraction = (value: number, median: number) => value < median - fraction;
  const formatFraction = (value: number) => formatPercent(value, 0);
  flagSamples(
    ({ reads }) => reads,
    (value, median) => value < readRatio * median,
    'few reads',
    formatCount,
    samples,
  );
  flagSamples(
    ({ meanQuality }) => meanQuality,
    (value, median) => value < median - quality,
    'low quality',
    (value) => `Q${value.toFixed(0)}`,
  );
  flagSamples(
    ({ medianLength }) => medianLength,
    (value, median) => Math.abs(value - median) > lengthFraction * median,
    'unusual length',
    formatCount,
  );
  flagSamples(
    (sample) => getTrimFraction(sample, 'primers'),
    isLowFraction,
    'few with a primer',
    formatFraction,
  );
  flagSamples(
    (sample) => (sample.isPaired ? getTrimFraction(sample, 'merged') : undefined),
    isLowFraction,
    'few merged',
    formatFraction,
  );
  flagSamples(
    (sample) => getTrimFraction(sample, 'adapters'),
    (value, median) => value > median + fraction,
    'many adapters',
    formatFraction,
  );
  flagSamples(getKeptFraction, isLowFraction, 'few kept', formatFraction);
  const primerGroups = [
    ...Map.groupBy(
      samples.filter(({ primers }) => primers),
      ({ primers }) => primers,
    ).values(),
  ];
  for (const sample of primerGroups
    .sort((a, b) => b.length - a.length)
    .slice(1)
    .flat())
    sample.flags.push(`other primers (${sample.primers})`);
}

/** Returns the samples that were preprocessed. */
export function summarizeReadQc(infos: ResultInfo[]): SampleQc[] {
  const samples = infos.flatMap(({ sample, qc, reads, paired, meanQuality }) =>
    qc
      ? {
          name: sample,
          qc,
          reads,
          isPaired: paired,
          meanQuality,
          medianLength: getMedianLength(qc),
          primers: describePrimers(qc.plan.primers),
          flags: [],
        }
      : [],
  );
  flagOutliers(samples);
  return samples;
}

/** Returns sentences on what was detected and cut, for the QC view and the report's methods. */
export function describePreprocessing(samples: SampleQc[]): string[] {
  const describeFraction = (count: keyof ReadQc['counts']) =>
    formatPercent(
      divideOrZero(
        sum(samples.map(({ qc }) => qc.counts[count])),
        sum(samples.map(({ qc }) => qc.counts.records)),
      ),
    );
  const hasCount = (count: keyof ReadQc['counts']) => samples.some(({ qc }) => qc.counts[count] > 0);
  const primers = [...new Set(samples.map((sample) => sample.primers).filter(Boolean))];
  const denoised = samples.filter(({ qc }) => qc.steps);
  const truncation = denoised
    .find((sample) => getTrimFraction(sample, 'merged') < 0.9)
    ?.qc.truncation?.filter(Boolean);
  const keptFraction = divideOrZero(
    sum(denoised.map(({ qc }) => qc.steps!.nonchimeric)),
    sum(denoised.map(({ qc }) => qc.steps!.input)),
  );
  return [
    samples.some(({ qc }) => qc.plan.phredOffset === 64) && 'Qualities in Phred+64 were converted.',
    primers.length > 0 &&
      `The primers ${primers.join('; ')} were cut, with all bases outside them, from ${describeFraction('primers')} of the reads.`,
    hasCount('overhangs') &&
      `Bases outside the gene were cut from ${describeFraction('overhangs')} of the reads.`,
    `Illumina adapters were cut from ${describeFraction('adapters')} of the reads, and poly-G or poly-A tails from ${describeFraction('tails')}.`,
    samples.some(({ isPaired }) => isPaired) &&
      `Overlapping mates (${describeFraction('merged')}) were merged by their qualities.`,
    !!truncation?.length && `Unmerged reads were truncated to ${truncation.join(' and ')} bases.`,
    denoised.length > 0 &&
      `Reads with at most 2 expected errors were denoised into amplicon sequence variants (ASVs) with error rates learnt from the study, and chimeras were removed, which kept ${formatPercent(keptFraction)} of the reads. Each ASV was classified once.`,
  ].filter((sentence) => sentence !== false);
}
