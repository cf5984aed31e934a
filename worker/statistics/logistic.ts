/** Binary logistic regression on a few dense features, by Newton's method. */
import { Matrix, solve } from 'ml-matrix';
import { reclaimMemory, releaseArrays } from '../runtime/memory.ts';

interface Observations {
  /** Observation i is features[offsets[i], offsets[i] + width). */
  features: Float32Array;
  offsets: number[];
  width: number;
  outcomes: boolean[];
}

const MAX_ITERATIONS = 40;
const TOLERANCE = 0.01;
/** A smaller decrease of the log-likelihood loss is statistically negligible. */
const LOSS_TOLERANCE = 0.05;
/**
 * The Hessian dominates the cost, so it is estimated from a sample: consecutive observations are pooled until
 * their variances sum to this fraction of the total. The gradient is exact, and so is the optimum.
 */
const POOLED_VARIANCE_FRACTION = 1 / 3000;
/** Keeps the intercept finite when every outcome is the same. */
const INTERCEPT_PENALTY = 0.02;

/** Rows of features with mean 0 and variance 1, each followed by a 1 for the intercept. */
function standardiseFeatures({ features, offsets, width }: Observations) {
  const [sums, squareSums] = [new Float64Array(width), new Float64Array(width)];
  for (const offset of offsets) {
    for (let i = 0; i < width; i++) {
      sums[i] += features[offset + i];
      squareSums[i] += features[offset + i] * features[offset + i];
    }
  }
  const means = sums.map((sum) => sum / offsets.length);
  const deviations = means.map(
    (mean, i) => Math.sqrt(Math.max(0, squareSums[i] / offsets.length - mean * mean)) + 1e-3,
  );
  reclaimMemory();
  const rows = new Float32Array(offsets.length * (width + 1)).fill(1);
  for (let row = 0; row < offsets.length; row++) {
    for (let i = 0; i < width; i++)
      rows[row * (width + 1) + i] = (features[offsets[row] + i] - means[i]) / deviations[i];
  }
  return { rows, means, deviations };
}

const getRidgePenalty = (weightIndex: number, parameterCount: number, penalty: number) =>
  penalty * (weightIndex < parameterCount - 1 ? 1 : INTERCEPT_PENALTY);

/** Returns the penalised loss of `weights`, and writes each row's probability to `probabilities`. */
function computeLoss(
  rows: Float32Array,
  outcomes: boolean[],
  weights: Float64Array,
  penalty: number,
  probabilities: Float64Array,
): number {
  const parameterCount = weights.length;
  let loss = weights.reduce(
    (sum, weight, i) => sum + (getRidgePenalty(i, parameterCount, penalty) * weight ** 2) / 2,
    0,
  );
  for (let row = 0, offset = 0; row < outcomes.length; row++, offset += parameterCount) {
    let logOdds = 0;
    for (let i = 0; i < parameterCount; i++) logOdds += weights[i] * rows[offset + i];
    probabilities[row] = computeSigmoid(logOdds);
    loss -= Math.log(outcomes[row] ? probabilities[row] : 1 - probabilities[row]);
  }
  return loss;
}

function computeNewtonStep(
  rows: Float32Array,
  outcomes: boolean[],
  weights: Float64Array,
  penalty: number,
  probabilities: Float64Array,
): number[] {
  const parameterCount = weights.length;
  const gradient = new Float64Array(parameterCount);
  const curvature = new Float64Array(parameterCount * parameterCount);
  const poolVariance = POOLED_VARIANCE_FRACTION * probabilities.reduce((sum, p) => sum + p * (1 - p), 0);
  let pendingVariance = 0;
  for (let row = 0, offset = 0; row < outcomes.length; row++, offset += parameterCount) {
    const residual = Number(outcomes[row]) - probabilities[row];
    for (let i = 0; i < parameterCount; i++) gradient[i] += residual * rows[offset + i];
    pendingVariance += probabilities[row] * (1 - probabilities[row]);
    if (pendingVariance < poolVariance) continue;
    const rowWeight = pendingVariance - (pendingVariance % poolVariance || 0);
    pendingVariance -= rowWeight;
    for (let i = 0; i < parameterCount; i++) {
      const scaled = rowWeight * rows[offset + i];
      for (let j = 0; j <= i; j++) curvature[i * parameterCount + j] += scaled * rows[offset + j];
    }
  }
  const hessian = new Matrix(parameterCount, parameterCount);
  for (let i = 0; i < parameterCount; i++) {
    const ridge = getRidgePenalty(i, parameterCount, penalty);
    gradient[i] -= ridge * weights[i];
    curvature[i * parameterCount + i] += ridge;
    for (let j = 0; j <= i; j++)
      hessian.set(i, j, curvature[i * parameterCount + j]).set(j, i, curvature[i * parameterCount + j]);
  }
  return solve(hessian, Matrix.columnVector(gradient)).to1DArray();
}

/**
 * `penalty` is the L2 penalty on the weights of standardised features. The returned weights apply to raw
 * features.
 */
export function fitLogistic(
  observations: Observations,
  penalty: number,
): { intercept: number; weights: number[] } {
  const { rows, means, deviations } = standardiseFeatures(observations);
  const { outcomes, width } = observations;
  const positiveCount = outcomes.filter(Boolean).length;
  let parameters = new Float64Array(width + 1);
  parameters[width] = Math.log((positiveCount + 1) / (outcomes.length - positiveCount + 1));
  const probabilities = new Float64Array(outcomes.length);
  let loss = computeLoss(rows, outcomes, parameters, penalty, probabilities);
  for (
    let iteration = 0, stepNorm = Infinity;
    iteration < MAX_ITERATIONS && stepNorm > TOLERANCE;
    iteration++
  ) {
    const step = computeNewtonStep(rows, outcomes, parameters, penalty, probabilities);
    stepNorm = Math.hypot(...step);
    // Backtracking line search: a full step overshoots when the outcomes are nearly separable.
    for (let stepSize = 1; stepNorm > TOLERANCE; stepSize /= 2, stepNorm /= 2) {
      const candidate = parameters.map((weight, i) => weight + stepSize * step[i]);
      const candidateLoss = computeLoss(rows, outcomes, candidate, penalty, probabilities);
      if (candidateLoss >= loss) continue;
      if (loss - candidateLoss < LOSS_TOLERANCE) stepNorm = 0;
      [parameters, loss] = [candidate, candidateLoss];
      break;
    }
  }
  releaseArrays(rows, probabilities);
  const weights = Array.from(deviations, (deviation, i) => parameters[i] / deviation);
  return {
    intercept: weights.reduce((sum, weight, i) => sum - weight * means[i], parameters[width]),
    weights,
  };
}

export const computeSigmoid = (logOdds: number) => 1 / (1 + Math.exp(-logOdds));
