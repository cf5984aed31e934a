/** Linear models on centred log ratios, with LinDA's correction for compositional bias (Zhou et al. 2022). */
import { computeQuantile, getRange } from '../contract/common/numbers.ts';
import { computeMean } from './correlation.ts';
import { LinearModel, type Design } from './linear-model.ts';
import { addScaled, averageByCluster } from './vectors.ts';

export const PSEUDOCOUNT = 0.5;

const MAX_MEAN_SHIFT_STEPS = 1000;

/** Returns the mode of a Gaussian kernel density, by mean shift from the mean of the shortest half. */
function estimateMode(values: Float64Array): number {
  const sorted = values.toSorted();
  const { length } = sorted;
  const mean = computeMean(sorted);
  const deviation = Math.sqrt(computeMean(sorted.map((value) => (value - mean) ** 2)) / (1 - 1 / length));
  const quartileRange = computeQuantile(sorted, 0.75) - computeQuantile(sorted, 0.25);
  // Silverman's rule of thumb.
  const bandwidth = 0.9 * Math.min(deviation, quartileRange / 1.34) * length ** -0.2;
  if (!bandwidth) return computeQuantile(sorted, 0.5);
  const span = Math.floor(length / 2);
  let start = 0;
  for (let i = 1; i + span < length; i++)
    if (sorted[i + span] - sorted[i] < sorted[start + span] - sorted[start]) start = i;
  let mode = computeMean(sorted.subarray(start, start + span + 1));
  for (let step = 0; step < MAX_MEAN_SHIFT_STEPS; step++) {
    let [weightSum, weightedShift] = [0, 0];
    for (const value of sorted) {
      const weight = Math.exp(-0.5 * ((value - mode) / bandwidth) ** 2);
      weightSum += weight;
      weightedShift += weight * (value - mode);
    }
    mode += weightedShift / weightSum;
    if (Math.abs(weightedShift / weightSum) < 1e-9 * bandwidth) break;
  }
  return mode;
}

/** The variance of the mode of n values is taken as this multiple of σ² / n: about twice the median's. */
const MODE_VARIANCE_FACTOR = 3;
/** Converts the median absolute deviation of a normal distribution to σ. */
const MAD_TO_SIGMA = 1.4826;
/**
 * σ is at most this multiple of the median standard error. A wider spread is not sampling error but true
 * effects, as between two habitats, and would otherwise hide every one of them.
 */
const MAX_SIGMA_RATIO = 3;

function estimateModeVariance(values: Float64Array, standardErrors: number[], mode: number): number {
  const deviations = values.map((value) => Math.abs(value - mode));
  const sigma = Math.min(
    MAD_TO_SIGMA * computeQuantile(deviations, 0.5),
    MAX_SIGMA_RATIO * computeQuantile(standardErrors, 0.5),
  );
  return (MODE_VARIANCE_FACTOR * sigma ** 2) / values.length;
}

/** Above this mean, a second-order expansion gives the expected logarithm to about 1e-4. */
const MAX_SUMMED_MEAN = 50;
/** Outcomes above this count are negligible at `MAX_SUMMED_MEAN`. */
const MAX_SUMMED_OUTCOME = 130;
const CACHED_COUNT_LIMIT = 1024;

/** Returns the mean of log2(thinned count + pseudocount) if each read is kept with probability `retention`. */
function computeExpectedLog(count: number, retention: number): number {
  const mean = count * retention;
  if (mean > MAX_SUMMED_MEAN || retention === 1) {
    const shifted = mean + PSEUDOCOUNT;
    return Math.log2(shifted) - (Math.LOG2E * mean * (1 - retention)) / (2 * shifted * shifted);
  }
  let [expectation, logProbability] = [0, count * Math.log1p(-retention)];
  for (let kept = 0; kept <= Math.min(count, MAX_SUMMED_OUTCOME); kept++) {
    expectation += Math.exp(logProbability) * Math.log2(kept + PSEUDOCOUNT);
    logProbability += Math.log(((count - kept) / (kept + 1)) * (retention / (1 - retention)));
  }
  return expectation;
}

/** Returns a function for a feature's expected log counts. Sample i is thinned to `retentions[i]`. */
function createLogTransform(retentions: Float64Array): (counts: Float64Array) => Float64Array {
  const cacheByRetention = new Map<number, Float64Array>();
  const caches = Array.from(retentions, (retention) =>
    cacheByRetention.getOrInsertComputed(retention, () => new Float64Array(CACHED_COUNT_LIMIT)),
  );
  const logs = new Float64Array(retentions.length);
  return (counts) => {
    for (let i = 0; i < logs.length; i++) {
      const count = counts[i];
      logs[i] =
        count < CACHED_COUNT_LIMIT
          ? (caches[i][count] ||= computeExpectedLog(count, retentions[i]))
          : computeExpectedLog(count, retentions[i]);
    }
    return logs;
  };
}

interface LogRatioFit {
  residualDf: number;
  /** Per feature, with one element for each column of the tested term. Both account for the bias. */
  features: { log2FoldChanges: number[]; standardErrors: number[] }[];
  /** Per observation: the fraction of reads that thinning kept. */
  retentions: Float64Array;
}

/** Depth is estimated from the features in this fraction of the samples, or else from the most prevalent. */
const DEPTH_FEATURES = { minPrevalence: 0.9, minCount: 30 };

/** Returns the features with few zeros. The log counts of the others hardly respond to depth. */
function selectPrevalentFeatures(counts: Float64Array[], samples: number[]): Float64Array[] {
  const prevalences = counts.map(
    (row) => samples.reduce((total, sample) => total + Math.sign(row[sample]), 0) / samples.length,
  );
  const descending = prevalences.toSorted((a, b) => b - a).slice(0, DEPTH_FEATURES.minCount);
  const minPrevalence = Math.min(DEPTH_FEATURES.minPrevalence, descending.at(-1)!);
  return counts.filter((_, feature) => prevalences[feature] >= minPrevalence);
}

/** The first fit has no thinning. Each later one corrects the depth difference that the previous one left. */
const FIT_COUNT = 3;

/**
 * Fits each feature's centred log2 ratio, and subtracts the mode of the coefficients, on the assumption that
 * most features do not change. `observations` lists the samples that are averaged into each observation.
 *
 * LinDA stops there. But where unchanged features get fewer reads in one group, through lower depth or a bloom
 * of other taxa, the pseudocount hides that loss in rare features only, and they become false discoveries. So
 * the deeper groups are thinned, in expectation, until unchanged features have equal depth in all groups.
 */
export function fitLogRatioModels(
  counts: Float64Array[],
  observations: number[][],
  design: Design,
): LogRatioFit {
  const model = new LinearModel(design);
  const [term] = design.terms;
  const logDepths = new Float64Array(observations.length);
  const sampleRetentions = new Float64Array(counts[0].length);
  const prevalentCounts = selectPrevalentFeatures(counts, observations.flat());
  for (let fitIndex = 1; ; fitIndex++) {
    const rows = fitIndex < FIT_COUNT ? prevalentCounts : counts;
    const [minLogDepth] = getRange(logDepths);
    const retentions = logDepths.map((logDepth) => 2 ** (minLogDepth - logDepth));
    observations.forEach((samples, index) => {
      for (const sample of samples) sampleRetentions[sample] = retentions[index];
    });
    const transformCounts = createLogTransform(sampleRetentions);
    const logMeans = new Float64Array(sampleRetentions.length);
    for (const row of rows) addScaled(logMeans, transformCounts(row), 1 / rows.length);
    const fits = rows.map((row) => {
      const logRatios = transformCounts(row);
      addScaled(logRatios, logMeans, -1);
      return model.fit(averageByCluster(logRatios, observations));
    });
    const coefficientColumns = term.map((_, column) =>
      Float64Array.from(fits, ({ coefficients }) => coefficients[column]),
    );
    const biases = coefficientColumns.map(estimateMode);
    if (fitIndex === FIT_COUNT) {
      // Without the error of the bias, the least variable features of a small study become false discoveries.
      const biasVariances = coefficientColumns.map((values, column) =>
        estimateModeVariance(
          values,
          fits.map(({ standardErrors }) => standardErrors[column]),
          biases[column],
        ),
      );
      const features = fits.map(({ coefficients, standardErrors }) => ({
        log2FoldChanges: coefficients.map((coefficient, column) => coefficient - biases[column]),
        standardErrors: standardErrors.map((error, column) =>
          Math.sqrt(error * error + biasVariances[column]),
        ),
      }));
      return { residualDf: model.residualDf, features, retentions };
    }
    const { coefficients } = model.fit(averageByCluster(logMeans, observations));
    term.forEach((values, column) => addScaled(logDepths, values, coefficients[column] + biases[column]));
  }
}
