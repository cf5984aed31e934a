/**
 * Converts a classifier's per-read features into the probability, at each rank, that the prediction is
 * correct.
 */
import * as z from 'zod';
import { computeSigmoid } from '../../statistics/logistic.ts';
import { ROOT, type Taxonomy } from '../../contract/data/taxonomy.ts';
import { storedNumber } from '../../contract/common/stored.ts';

/** Predictions and features for a batch of reads, independent of the classification method. */
export interface Evidence {
  /** Predicted taxon of each read, or `ROOT` if there is none. */
  taxa: Int32Array;
  /**
   * `width` features for each rank of each prediction, in the layout of `Calls.confidence`. Feature 0 is the
   * distance from the read to that taxon, from 0 to 1; the others depend on the method.
   */
  features: Float32Array;
  width: number;
  /** 1 for each read of at least MIN_LONG_READ_LENGTH bases. */
  isLongRead: Uint8Array;
}

/** Long reads have their own error profile, and resolve species far more often than short reads do. */
export const MIN_LONG_READ_LENGTH = 1000;

/** Maps each feature name to its index in a row of `Evidence.features`. */
export function defineFeatures<const Name extends string>(names: ['distance', ...Name[]]) {
  const indices = Object.fromEntries(names.map((name, index) => [name, index]));
  return { Feature: indices as Record<Name | 'distance', number>, FEATURE_COUNT: names.length };
}

export function allocateEvidence(readCount: number, height: number, width: number): Evidence {
  return {
    taxa: new Int32Array(readCount),
    features: new Float32Array(readCount * height * width),
    width,
    isLongRead: new Uint8Array(readCount),
  };
}

const logisticModelSchema = z.object({
  intercept: storedNumber,
  weights: z.array(storedNumber),
  /**
   * 99.9th percentile of distance among correct predictions. Beyond it the model would extrapolate, so the
   * probability decays to 0.
   */
  maxDistance: storedNumber,
});
export type LogisticModel = z.output<typeof logisticModelSchema>;

/** The probability that a prediction is correct at one rank, given that the reference lacks the read's source. */
const rankModelSchema = logisticModelSchema.extend({
  /**
   * For a prediction that ends at this rank: the probability that the read is from the organism of one of the
   * taxon's own sequences, which holding sequences out never shows. Long reads use the second model if there is one.
   */
  sourceMatch: z.array(logisticModelSchema.nullable()).optional(),
  /** Most taxa have one sequence, so `sourceMatch` is fitted to every correct prediction and is used alone. */
  isSingletonRank: z.boolean().optional(),
  /** Upper limit for short reads, where held-out reads show that they do not resolve this rank. */
  maxShortReadPercent: z.number().optional(),
});

/** One model for each entry of `taxonomy.rankOrder`; a rank with null has confidence 0. */
export const calibrationSchema = z.array(rankModelSchema.nullable());
export type Calibration = z.output<typeof calibrationSchema>;

/** Default minimum probability for assigning a taxon. */
export const DEFAULT_THRESHOLD = 0.85;

/** The probability reaches 0 at a distance of `maxDistance` x (1 + FADE_FRACTION). */
const FADE_FRACTION = 0.25;

/** Returns, for each taxon, the index of its rank in `rankOrder`. */
export function getRankIndices({ ranks, rankOrder }: Taxonomy): Uint8Array {
  const indexByRank = new Map(rankOrder.map((rank, index) => [rank, index]));
  return Uint8Array.from(ranks, (rank) => indexByRank.get(rank) ?? 0);
}

/** Log ratio of two counts, with a pseudocount of 1. */
export const computeLogRatio = (a: number, b: number) => Math.log((a + 1) / (b + 1));

export function predictLogOdds(
  { intercept, weights }: LogisticModel,
  features: Float32Array,
  offset: number,
): number {
  let logOdds = intercept;
  for (let i = 0; i < weights.length; i++) logOdds += weights[i] * features[offset + i];
  return logOdds;
}

function predictProbability(
  model: LogisticModel | null | undefined,
  features: Float32Array,
  offset: number,
): number {
  if (!model) return 0;
  const excess = (features[offset] - model.maxDistance) / (FADE_FRACTION * model.maxDistance);
  return computeSigmoid(predictLogOdds(model, features, offset)) * Math.min(1, Math.max(0, 1 - excess));
}

/** Returns a function that fills `Calls.confidence` from evidence. */
export function createCalibrator(calibration: Calibration, taxonomy: Taxonomy) {
  const { parents, depths, height } = taxonomy;
  const rankIndices = getRankIndices(taxonomy);
  return ({ taxa, features, width, isLongRead }: Evidence, confidence: Uint8Array): void => {
    for (let record = 0; record < taxa.length; record++) {
      if (taxa[record] === ROOT) continue;
      const rowOffset = record * height;
      const {
        sourceMatch,
        isSingletonRank,
        maxShortReadPercent = 100,
      } = calibration[rankIndices[taxa[record]]] ?? {};
      const lastSlot = rowOffset + depths[taxa[record]] - 1;
      const sourceModel = sourceMatch?.[isLongRead[record]] ?? sourceMatch?.[0];
      const sourceProbability = predictProbability(sourceModel, features, lastSlot * width);
      for (let taxon = taxa[record]; taxon !== ROOT; taxon = parents[taxon]) {
        const slot = rowOffset + depths[taxon] - 1;
        const probability = predictProbability(calibration[rankIndices[taxon]], features, slot * width);
        // At a singleton rank the two probabilities overlap; otherwise they are of exclusive events.
        confidence[slot] =
          100 *
          (isSingletonRank
            ? Math.max(sourceProbability, probability)
            : sourceProbability + (1 - sourceProbability) * probability);
      }
      if (isSingletonRank && sourceModel) confidence[lastSlot] = 100 * sourceProbability;
      if (sourceModel === sourceMatch?.[0])
        confidence[lastSlot] = Math.min(confidence[lastSlot], maxShortReadPercent);
      for (let slot = rowOffset + 1; slot <= lastSlot; slot++)
        confidence[slot] = Math.min(confidence[slot], confidence[slot - 1]);
    }
  };
}
