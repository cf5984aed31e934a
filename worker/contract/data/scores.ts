/** Agreement between calls and true labels. Every metric is a fraction. */
import * as z from 'zod';
import { storedNumber } from '../common/stored.ts';

/** Precision, recall and F1 are means over the taxa, weighted by their reads. */
const metricsSchema = z.object({
  accuracy: storedNumber,
  precision: storedNumber,
  recall: storedNumber,
  f1: storedNumber,
  /**
   * The CoMeta paper's metrics: correct / all reads, correct / classified reads, and classified / all reads.
   */
  sensitivity: storedNumber,
  precisionOfClassified: storedNumber,
  classified: storedNumber,
});
export type Metrics = z.output<typeof metricsSchema>;

export const METRIC_TITLES: Record<keyof Metrics, string> = {
  accuracy: 'Accuracy',
  precision: 'Precision',
  recall: 'Recall',
  f1: 'F1',
  sensitivity: 'Sensitivity',
  precisionOfClassified: 'Precision of classified',
  classified: 'Classified',
};

/** Metrics over all reads, each tested once. */
export const scoresSchema = z.object({
  ...metricsSchema.shape,
  reads: storedNumber,
  classes: storedNumber,
  /** The standard deviation between folds. */
  spread: metricsSchema,
  foldAccuracies: z.array(storedNumber),
});
export type Scores = z.output<typeof scoresSchema>;

/** One-vs-rest metrics of a taxon. */
export type TaxonMetrics = Pick<Metrics, 'accuracy' | 'precision' | 'recall' | 'f1'>;

export interface TaxonScores extends TaxonMetrics {
  /** The taxon's index in the validation's taxonomy. */
  taxon: number;
  name: string;
  lineage: string;
  /** The number of reads with this true label. */
  reads: number;
  /** The standard deviation over the folds in which the taxon has reads. */
  spread: TaxonMetrics;
}

/** The value of `called` for reads that are unclassified at this rank. */
export const UNCLASSIFIED_INDEX = -1;

export interface Breakdown {
  /** Every taxon that is a true label or a call, in taxonomy order. */
  taxa: TaxonScores[];
  /** The non-zero cells of the confusion matrix. `truth` and `called` are indices into `taxa`. */
  confusion: [truth: number, called: number, reads: number][];
}

/** A cell of the confusion matrix. `called` is absent for unclassified reads. */
export interface TaxonPair {
  truth: TaxonScores;
  called?: TaxonScores;
  reads: number;
}

export function toTaxonPair(
  { taxa }: Breakdown,
  [truth, called, reads]: Breakdown['confusion'][number],
): TaxonPair {
  return { truth: taxa[truth], called: called === UNCLASSIFIED_INDEX ? undefined : taxa[called], reads };
}

/** Returns the misclassifications, most frequent first. */
export function listConfusedPairs(breakdown: Breakdown): TaxonPair[] {
  return breakdown.confusion
    .map((cell) => toTaxonPair(breakdown, cell))
    .filter(({ truth, called }) => called && called !== truth)
    .sort((a, b) => b.reads - a.reads);
}
