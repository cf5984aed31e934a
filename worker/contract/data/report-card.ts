/** A classifier's expected performance, measured on reads simulated from held-out references. */
import * as z from 'zod';
import { getDefaultRank } from './study.ts';
import { divideOrZero } from '../common/format.ts';
import { inputPath } from '../jobs/job.ts';
import { defineQuery } from '../queries/query.ts';
import { toMinPercent } from './result.ts';
import { storedNumber } from '../common/stored.ts';

/** The name of the classifier document that holds its `ReportCard`. An uncalibrated classifier has none. */
export const REPORT_CARD = 'reportCard';

/**
 * Calibration reads at one rank. Each array is indexed by percent, 0 to 100, and counts the reads classified
 * with at least that confidence.
 */
const rankRecordSchema = z.object({
  rank: z.string(),
  /** Reads whose taxon at this rank was still in the reference, and reads whose taxon was not. */
  known: storedNumber,
  novel: storedNumber,
  classifiedCounts: z.array(storedNumber),
  correctCounts: z.array(storedNumber),
  classifiedNovelCounts: z.array(storedNumber),
});
export type RankRecord = z.output<typeof rankRecordSchema>;

const lengthBandSchema = z.object({
  title: z.string(),
  reads: storedNumber,
  ranks: z.array(rankRecordSchema),
});
export type LengthBand = z.output<typeof lengthBandSchema>;

/** Reads of `lineage` that are classified as `takenFor`. Lineages are names from the highest rank down. */
const confusedTaxaSchema = z.object({
  rank: z.string(),
  lineage: z.array(z.string()),
  takenFor: z.array(z.string()),
  /** The fraction of the calibration reads of `lineage`. */
  fraction: storedNumber,
  reads: storedNumber,
});
export type ConfusedTaxa = z.output<typeof confusedTaxaSchema>;

/** A reference that, when held out, is confidently classified as a taxon other than its label. */
const suspectedMislabelSchema = z.object({
  id: z.string(),
  /** The highest rank at which the two disagree. */
  rank: z.string(),
  labelled: z.array(z.string()),
  placed: z.array(z.string()),
  confidence: storedNumber,
});
export type SuspectedMislabel = z.output<typeof suspectedMislabelSchema>;

export const reportCardSchema = z.object({
  /** The classifier's default confidence threshold. */
  threshold: storedNumber,
  bands: z.array(lengthBandSchema),
  confusedTaxa: z.array(confusedTaxaSchema),
  suspectedMislabels: z.array(suspectedMislabelSchema),
  /** The number of references whose label was checked, out of `sequences`. */
  checked: storedNumber,
  sequences: storedNumber,
});
export type ReportCard = z.output<typeof reportCardSchema>;

/** Each rate is absent if there are too few calibration reads to estimate it. */
interface ExpectedPerformance {
  rank: string;
  /** The fraction of classified reads that are correct. */
  precision?: number;
  /** The fraction classified correctly, among reads whose taxon is in the reference. */
  sensitivity?: number;
  /** The fraction classified, among reads whose taxon is not in the reference. */
  overCalling?: number;
}

const MIN_READ_COUNT = 20;

export function getExpectedPerformance(record: RankRecord, threshold: number): ExpectedPerformance {
  const { rank, known, novel, classifiedCounts, correctCounts, classifiedNovelCounts } = record;
  const percent = toMinPercent(threshold);
  const estimateRate = (numerator: number, denominator: number) =>
    denominator < MIN_READ_COUNT ? undefined : divideOrZero(numerator, denominator);
  return {
    rank,
    precision: estimateRate(correctCounts[percent], classifiedCounts[percent]),
    sensitivity: estimateRate(correctCounts[percent], known),
    overCalling: estimateRate(classifiedNovelCounts[percent], novel),
  };
}

/**
 * Returns the band with the most calibration reads: the primer region if there is one, otherwise
 * amplicon-sized reads.
 */
export function getDefaultBand({ bands }: ReportCard): LengthBand {
  return bands.reduce((largest, band) => (band.reads > largest.reads ? band : largest));
}

export function getDefaultBandRank({ ranks }: LengthBand): string {
  return getDefaultRank(ranks.map(({ rank }) => rank));
}

export const reportCardQuery = defineQuery<{ card?: ReportCard }>()(
  'confidence.reportCard',
  z.object({ directory: inputPath() }),
);
