/**
 * Estimates the identity of a virus. Near a viral species boundary, only the most conserved stretches have a matching
 * k-mer, and they look alike at 80% and at 88% identity. What differs is how many there are. A virus has few
 * accessory genes, so the parts without a match count as divergent, as far as the matching parts make that plausible.
 *
 * Divergence is gamma-distributed along the genome. Its mean and shape get a posterior on a grid, from the mean
 * length of the runs of matching k-mers, their number in a window that has one, and their number in the genome.
 */
import { sum } from '../contract/common/numbers.ts';
import type { KmerCoverage } from './coverage.ts';
import {
  ERROR_RATE_TOLERANCE,
  getWindowMatchRate,
  MAX_SHORT_READ_LENGTH,
  type IdentityEstimate,
  type MatchSums,
} from './identity.ts';

/** Distances, as -ln(identity), in equal steps of their logarithm. */
const LOG_STEP = 0.06;
const DISTANCES = Float64Array.from({ length: 180 }, (_, i) => 3e-5 * Math.exp(LOG_STEP * i));
const MAX_MEAN_DISTANCE = 0.45;
const MEAN_COUNT = DISTANCES.findIndex((distance) => distance > MAX_MEAN_DISTANCE);

/** The prior of the gamma distribution's shape. Alignments of related RNA viruses give 2 to 20. */
const SHAPE_PRIOR = [
  [2, 0.05],
  [3, 0.15],
  [4.5, 0.25],
  [7, 0.25],
  [12, 0.15],
  [25, 0.1],
  [200, 0.05],
];
/** The prior of the fraction of the genome that is both sequenced and homologous. */
const VISIBLE_FRACTION_PRIOR = [
  [1, 0.5],
  [0.85, 0.25],
  [0.7, 0.12],
  [0.55, 0.05],
  [0.4, 0.03],
  [0.28, 0.02],
  [0.2, 0.01],
  [0.14, 0.01],
  [0.1, 0.01],
];
/** The standard deviation of a statistic's logarithm that remains with any number of runs. */
const MODEL_ERROR = 0.07;
/** Runs cluster, so counts of them vary by this factor more than Poisson counts do. */
const OVERDISPERSION = 1.5;
/** One conserved stretch gives the posterior a second mode, which must not make an estimate far below it plausible. */
const MAX_IDENTITY_SHORTFALL = 0.05;
/** Even reads with 15% errors observe this fraction of the k-mers that they cover. */
const MIN_OVERLAP_RATIO = 0.02;
/** The other errors of long reads are insertions and deletions. */
const LONG_READ_SUBSTITUTION_FRACTION = 0.4;

/** For each shape: the probabilities of the grid offsets from the mean, from `firstOffset`. */
const SHAPES = SHAPE_PRIOR.map(([shape, prior]) => {
  const firstOffset = -Math.ceil((3 / Math.sqrt(shape) + 4 / shape) / LOG_STEP);
  const densities = Array.from({ length: Math.ceil(-1.5 * firstOffset) + 2 }, (_, i) => {
    const logRatio = LOG_STEP * (firstOffset + i);
    return Math.exp(shape * (1 + logRatio - Math.exp(logRatio)));
  });
  const total = sum(densities);
  return { prior, firstOffset, weights: densities.map((density) => density / total) };
});

const LOG_VISIBLE_FRACTIONS = VISIBLE_FRACTION_PRIOR.map(([fraction]) => Math.log(fraction));

/** Student's t with 8 degrees of freedom, so that one statistic that does not fit cannot overrule the others. */
function computeLikelihood(residual: number, variance: number): number {
  const base = 1 + (residual * residual) / (8 * variance);
  const square = base * base;
  return 1 / (square * square * Math.sqrt(base));
}

/** What one mean and shape predict for a read. */
interface GridPoint {
  /** An index in `DISTANCES`. */
  mean: number;
  prior: number;
  kmerRate: number;
  breakRate: number;
  windowRate: number;
}

/** By window size: the grid for one sample's k and error rate. */
export type ViralGrids = Map<number, GridPoint[]>;

function buildGrid(windowSize: number, k: number, errorRate: number): GridPoint[] {
  const baseRates = DISTANCES.map((distance) => Math.exp(-distance) * (1 - errorRate));
  const kmerRates = baseRates.map((rate) => rate ** k);
  const windowRates = baseRates.map((rate) => getWindowMatchRate(rate, windowSize, k));
  return SHAPES.flatMap(({ prior, firstOffset, weights }) =>
    Array.from({ length: MEAN_COUNT }, (_, mean) => {
      let [kmerRate, runRate, windowRate] = [0, 0, 0];
      for (let i = 0; i < weights.length; i++) {
        const local = Math.max(0, Math.min(DISTANCES.length - 1, mean + firstOffset + i));
        kmerRate += weights[i] * kmerRates[local];
        runRate += weights[i] * kmerRates[local] * (1 - baseRates[local]);
        windowRate += weights[i] * windowRates[local];
      }
      // The prior is uniform in the square root of the distance.
      return {
        mean,
        prior: prior * Math.sqrt(DISTANCES[mean]),
        kmerRate,
        breakRate: runRate / kmerRate,
        windowRate,
      };
    }),
  );
}

/** What a sample has of one viral species. */
interface ViralEvidence {
  sums: MatchSums;
  /** The bases of the matching reads. */
  bases: number;
  kmers: KmerCoverage;
  genomeLength: number;
}

/**
 * Estimates how many of the reference's k-mers the organism has, and the fraction of them that was observed. At high
 * depth, read errors also restore k-mers that differ in one base, of which there are `restorableRatio` for each.
 */
function estimateIntactKmers(
  { sums: { matchedKmers, readCount }, bases, kmers: { observed, repeated }, genomeLength }: ViralEvidence,
  restorableRatio: number,
  errorRate: number,
) {
  const goodTuringCoverage = 1 - (observed - repeated) / matchedKmers;
  // Records that overlap far less than random reads would, as contigs do, cover their own length.
  const tiledCoverage = Math.min(1, bases / genomeLength);
  const detection =
    goodTuringCoverage < MIN_OVERLAP_RATIO * tiledCoverage ? tiledCoverage : goodTuringCoverage;
  const substitutionRate =
    errorRate * (bases > MAX_SHORT_READ_LENGTH * readCount ? LONG_READ_SUBSTITUTION_FRACTION : 1);
  let intactKmers = observed / detection;
  let inflation = 1;
  for (let step = 0; step < 8; step++) {
    inflation = 1 - restorableRatio * Math.expm1((-matchedKmers / intactKmers) * (substitutionRate / 3));
    intactKmers = observed / detection / inflation;
  }
  return { intactKmers, detection, inflation };
}

export function estimateViralIdentity(
  evidence: ViralEvidence,
  { k, errorRate, viralGrids }: { k: number; errorRate: number; viralGrids: ViralGrids },
): IdentityEstimate {
  const { matchedKmers, windowKmers, windowCount, breakCount } = evidence.sums;
  const windowSize = windowKmers / windowCount;
  const breakRate = breakCount / (2 * matchedKmers);
  const differenceRate = Math.max(0, breakRate - errorRate);
  const { intactKmers, detection, inflation } = estimateIntactKmers(evidence, k * differenceRate, errorRate);
  const distinctKmers = Math.min(matchedKmers, intactKmers * detection);
  const runCount = Math.max(1, distinctKmers * breakRate);
  const runVariance = OVERDISPERSION / runCount + MODEL_ERROR ** 2;
  // The square root of a Poisson rate has a variance that does not depend on that rate.
  const breakVariance =
    OVERDISPERSION / (4 * distinctKmers) +
    (MODEL_ERROR ** 2 * differenceRate) / 4 +
    ((ERROR_RATE_TOLERANCE / 2) * errorRate) ** 2 / (4 * Math.max(1e-9, breakRate, errorRate));
  const windowVariance = 0.3 / runCount + MODEL_ERROR ** 2;
  const densityVariance =
    runVariance + (Math.log(inflation) / 3) ** 2 + (2 * (1 - detection)) / (detection * runCount);

  const grid = viralGrids.getOrInsertComputed(Math.round(windowSize), (size) =>
    buildGrid(size, k, errorRate),
  );
  const genomeKmerRate = (intactKmers * (1 - errorRate) ** k) / evidence.genomeLength;
  const posteriors = new Float64Array(MEAN_COUNT);
  let [kmerMatchRate, windowMatchRate] = [0, 0];
  for (const point of grid) {
    const { kmerRate, windowRate } = point;
    // Long runs raise both fractions of matching k-mers by chance. Dividing by their length leaves counts of runs.
    const lengthRatio = (breakRate + 1 / windowSize) / (point.breakRate + 1 / windowSize);
    const windowResidual = Math.log((lengthRatio * matchedKmers * windowRate) / (windowKmers * kmerRate));
    const densityResidual = Math.log((lengthRatio * genomeKmerRate) / kmerRate);
    let densityLikelihood = 0;
    for (let i = 0; i < LOG_VISIBLE_FRACTIONS.length; i++)
      densityLikelihood +=
        VISIBLE_FRACTION_PRIOR[i][1] *
        computeLikelihood(densityResidual - LOG_VISIBLE_FRACTIONS[i], densityVariance);
    const posterior =
      point.prior *
      computeLikelihood(Math.sqrt(breakRate) - Math.sqrt(point.breakRate), breakVariance) *
      computeLikelihood(windowResidual, windowVariance) *
      densityLikelihood;
    posteriors[point.mean] += posterior;
    kmerMatchRate += posterior * kmerRate;
    windowMatchRate += posterior * windowRate;
  }

  const total = sum(posteriors);
  const findIdentityQuantile = (probability: number) => {
    let [index, remainder] = [0, (1 - probability) * total];
    while (remainder > posteriors[index]) remainder -= posteriors[index++];
    return Math.exp(-DISTANCES[index] * Math.exp(LOG_STEP * (remainder / posteriors[index] - 0.5)));
  };
  const identity = findIdentityQuantile(0.5);
  return {
    identity,
    interval: [findIdentityQuantile(0.025), findIdentityQuantile(0.975)],
    // The interval stays wide at any depth. So a virus is below a boundary if the odds of that are 3 to 1.
    plausibleIdentity: Math.min(findIdentityQuantile(0.75), identity + MAX_IDENTITY_SHORTFALL),
    kmerMatchRate: kmerMatchRate / total,
    windowMatchRate: windowMatchRate / total,
  };
}
