import * as z from 'zod';
import { ROOT, type Taxonomy } from './taxonomy.ts';
import { toStoredSchema } from '../common/stored.ts';
import { classifierInfoSchema } from '../jobs/build.ts';
import { classifySettings } from '../jobs/classify.ts';
import { fileFingerprintSchema } from './files.ts';
import { readQcSchema } from './preprocessing.ts';

/** The meaning of a call's per-rank confidence value, and its default threshold. */
const confidenceMetricSchema = z.object({
  /**
   * `probability`: the calibrated probability that the taxon is correct. The other measures are not
   * probabilities. `none`: an imported report, whose counts are the same at every threshold.
   */
  measure: z.enum(['probability', 'match-rate', 'none']),
  /** 0 to 1. */
  threshold: z.number(),
});
export type ConfidenceMetric = z.output<typeof confidenceMetricSchema>;

export const CONFIDENCE_METRIC_TITLES: Record<ConfidenceMetric['measure'], string> = {
  probability: 'Confidence',
  'match-rate': 'Match rate',
  none: 'Confidence',
};

const baseResultInfoSchema = z.object({
  sample: z.string(),
  /** A pair counts once. */
  reads: z.number(),
  confidenceMetric: confidenceMetricSchema,
  /** The counts of reads with no prediction, indexed by reason. */
  unclassifiedByReason: z.array(z.number()),
  notes: z.array(z.string()),
  version: z.string(),
  created: z.string(),
});

/** Describes a sample's reads before preprocessing. */
export const readStatisticsSchema = z.object({
  /** Records in the files: fewer than `reads` where the input is dereplicated. */
  records: z.number(),
  paired: z.boolean(),
  /** Computed over single sequences, so a pair contributes two. */
  lengths: z.object({ sequences: z.number(), bases: z.number(), shortest: z.number(), longest: z.number() }),
  /** Absent for FASTA. */
  meanQuality: z.number().optional(),
});

/** Available only for a sample that Metamer classified. */
const classifiedReadInfoSchema = readStatisticsSchema.extend({
  /** Absent if the reads were not preprocessed. */
  qc: readQcSchema.optional(),
  /** The number of sequence variants, if the sample was denoised or is a column of a count table. */
  variantCount: z.number().optional(),
  lanes: z.array(z.array(fileFingerprintSchema)),
  classifier: classifierInfoSchema,
  hostClassifier: classifierInfoSchema.optional(),
  settings: toStoredSchema(classifySettings),
});

const classifiedInfoSchema = baseResultInfoSchema.extend(classifiedReadInfoSchema.shape);
export type ClassifiedInfo = z.output<typeof classifiedInfoSchema> & { imported?: undefined };

/** Another program's report. It has counts, but no reads and no calls. */
const importedInfoSchema = baseResultInfoSchema.extend({
  imported: z.object({ program: z.string(), file: fileFingerprintSchema }),
});
export type ImportedInfo = z.output<typeof importedInfoSchema> &
  Partial<Record<keyof typeof classifiedReadInfoSchema.shape, undefined>>;

export type ResultInfo = ClassifiedInfo | ImportedInfo;
export const resultInfoSchema: z.ZodType<ResultInfo> = z.union([classifiedInfoSchema, importedInfoSchema]);

/** Returns a short description of the classifier or program that produced the result. */
export function describeResultSource(info: ResultInfo): string {
  return info.imported ? `${info.imported.program} report` : info.classifier.summary;
}

/** Confidence is stored as an integer percent, rounded down. */
export const PERCENT_BIN_COUNT = 101;

/** Returns the lowest stored percent that satisfies `threshold`, which is from 0 to 1. */
export function toMinPercent(threshold: number): number {
  return Math.max(0, Math.ceil(threshold * 100 - 1e-9));
}

/**
 * A sample's counts at every threshold, so that changing the threshold needs no pass over the reads.
 * taxa[row] owns the entries [starts[row], starts[row + 1]), one for each distinct confidence, ascending:
 * cumulativeCounts[entry] reads were called at or below the taxon with a confidence of at least percents[entry] there.
 */
export interface ConfidenceHistogram {
  /** Ascending. Includes only taxa with reads, and never the root. */
  taxa: Int32Array;
  starts: Uint32Array;
  percents: Uint8Array;
  cumulativeCounts: Float64Array;
}

/** The reads at or below `taxa[row]` whose confidence there is `percent` or more. */
export function getCumulativeCount(
  { starts, percents, cumulativeCounts }: ConfidenceHistogram,
  row: number,
  percent: number,
): number {
  const end = starts[row + 1];
  let low = starts[row];
  for (let high = end; low < high;) {
    const middle = (low + high) >>> 1;
    if (percents[middle] < percent) low = middle + 1;
    else high = middle;
  }
  return low < end ? cumulativeCounts[low] : 0;
}

/** Sums the clade counts of the taxa that `isIncluded` accepts, in time independent of the size of the taxonomy. */
export function sumCladeCounts(
  histogram: ConfidenceHistogram,
  threshold: number,
  isIncluded: (taxon: number) => boolean,
): number {
  const percent = toMinPercent(threshold);
  const { taxa } = histogram;
  let readCount = 0;
  for (let row = 0; row < taxa.length; row++)
    if (isIncluded(taxa[row])) readCount += getCumulativeCount(histogram, row, percent);
  return readCount;
}

export const countClassifiedReads = (
  { parents }: Taxonomy,
  histogram: ConfidenceHistogram,
  threshold: number,
) => sumCladeCounts(histogram, threshold, (taxon) => parents[taxon] === ROOT);

export interface TaxonCounts {
  /** Indexed by taxon. clade[ROOT] is the number of classified reads. */
  clade: Float64Array;
  /** The reads assigned exactly to each taxon. Always 0 for the root. */
  direct: Float64Array;
  unclassified: number;
}

/** Returns the counts of all `samples` together. */
export function sumCountsAtThreshold(
  { parents }: Taxonomy,
  samples: { histogram: ConfidenceHistogram; info: { reads: number } }[],
  threshold: number,
): TaxonCounts {
  const percent = toMinPercent(threshold);
  const clade = new Float64Array(parents.length);
  const direct = new Float64Array(parents.length);
  let readCount = 0;
  for (const { histogram, info } of samples) {
    readCount += info.reads;
    for (let row = 0; row < histogram.taxa.length; row++) {
      const taxon = histogram.taxa[row];
      const count = getCumulativeCount(histogram, row, percent);
      clade[taxon] += count;
      direct[taxon] += count;
      if (parents[taxon] === ROOT) clade[ROOT] += count;
      else direct[parents[taxon]] -= count;
    }
  }
  return { clade, direct, unclassified: readCount - clade[ROOT] };
}

export function getCountsAtThreshold(
  taxonomy: Taxonomy,
  histogram: ConfidenceHistogram,
  readCount: number,
  threshold: number,
): TaxonCounts {
  return sumCountsAtThreshold(taxonomy, [{ histogram, info: { reads: readCount } }], threshold);
}
