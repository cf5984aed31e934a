/** Estimates average nucleotide identity (ANI) from exact k-mer matches, allowing for read errors. */

/** Sums over reads. See `MatchField` in classifier/read-classes.ts. */
export interface MatchSums {
  readCount: number;
  matchedKmers: number;
  windowKmers: number;
  windowCount: number;
  breakCount: number;
}

export const MATCH_SUM_FIELDS = ['matchedKmers', 'windowKmers', 'windowCount', 'breakCount'] as const;

export function createMatchSums(): MatchSums {
  return { readCount: 0, matchedKmers: 0, windowKmers: 0, windowCount: 0, breakCount: 0 };
}

/** Weak reads per other read of an organism are at most about this times its fraction of unmatched k-mers. */
const MAX_WEAK_READ_FACTOR = 0.25;

/**
 * Weak matches come from the most divergent parts of an organism, which identity must include, but also from
 * unrelated DNA such as a host's. So they count only up to the number that the other reads make plausible.
 */
export function includeWeakReads(reads: MatchSums, weakReads: MatchSums): MatchSums {
  const maxCount = MAX_WEAK_READ_FACTOR * reads.readCount * (1 - reads.matchedKmers / reads.windowKmers);
  const weight = weakReads.readCount && Math.min(1, maxCount / weakReads.readCount);
  const sums = createMatchSums();
  for (const field of ['readCount', ...MATCH_SUM_FIELDS] as const)
    sums[field] = reads[field] + weight * weakReads[field];
  return sums;
}

export interface IdentityEstimate {
  identity: number;
  interval: [low: number, high: number];
  /** The highest identity that the reads make plausible. A species boundary is compared with this. */
  plausibleIdentity: number;
  /** The probability that a k-mer of a read matches, in the parts of the genome that the reference has. */
  kmerMatchRate: number;
  /** The probability that a window from those parts has any matching k-mer. */
  windowMatchRate: number;
}

/** Longer records are long reads, whose errors are common and mostly insertions and deletions, or contigs. */
export const MAX_SHORT_READ_LENGTH = 700;

/** Quality scores are taken to give the error rate to within this fraction. */
export const ERROR_RATE_TOLERANCE = 0.2;
/** The variance of one window's fraction of matching k-mers f is about this times f(1 - f). */
const WINDOW_VARIANCE_FACTOR = 0.45;
/** With few reads, an identity this far above the estimate is plausible if the interval reaches it. */
const MAX_IDENTITY_SHORTFALL = 0.03;
/** Upper bound on k times the scale of the gamma distribution of divergence along a genome. */
const MAX_DISPERSION = 0.6;
/** Real differences cluster more than a gamma distribution allows, so its correction is raised to this power. */
const CORRECTION_EXPONENT = 2.5;

/** Finds the x in [low, high] at which the increasing function `evaluate` equals `target`, or the nearer bound. */
export function solveIncreasing(
  evaluate: (x: number) => number,
  target: number,
  low: number,
  high: number,
): number {
  for (let step = 0; step < 30; step++) {
    const middle = (low + high) / 2;
    if (evaluate(middle) < target) low = middle;
    else high = middle;
  }
  return (low + high) / 2;
}

/** The probability that a window of `windowKmers` has a matching k-mer, if each base matches with `baseMatchRate`. */
export function getWindowMatchRate(baseMatchRate: number, windowKmers: number, k: number): number {
  const kmerMatchRate = baseMatchRate ** k;
  // Element i is the probability that none of the first i + 1 k-mers matches.
  const missRates = [1 - kmerMatchRate];
  for (let i = 1; i < Math.round(windowKmers); i++)
    missRates.push(
      missRates[i - 1] - (1 - baseMatchRate) * kmerMatchRate * (i > k ? missRates[i - k - 1] : 1),
    );
  return 1 - missRates[missRates.length - 1];
}

/**
 * The fraction of matching k-mers alone overestimates identity, because differences cluster. So divergence is
 * modelled as gamma-distributed along the genome, and fitted to that fraction and to the rate at which runs of
 * matching k-mers end. Windows without any match cannot be attributed, and the fit allows for their absence.
 */
export function estimateIdentity(sums: MatchSums, k: number, errorRate: number): IdentityEstimate {
  const { readCount, matchedKmers, windowKmers, windowCount, breakCount } = sums;
  const windowSize = windowKmers / windowCount;
  const observedRate = matchedKmers / windowKmers;
  const solveBaseMatchRate = (rate: number) =>
    solveIncreasing((x) => x ** k / getWindowMatchRate(x, windowSize, k), rate, 0.6, 1 - 1e-9);
  const baseMatchRate = solveBaseMatchRate(observedRate);

  const errorDistance = -Math.log1p(-errorRate);
  const breakDistance = -Math.log1p(-Math.min(0.5, breakCount / (2 * matchedKmers)));
  const ratio = (-Math.log(baseMatchRate) - errorDistance) / Math.max(1e-9, breakDistance - errorDistance);
  const dispersion = solveIncreasing((x) => ((1 + x) * Math.log1p(x)) / x, ratio, 1e-6, MAX_DISPERSION);
  const toIdentity = (rate: number, errorScale: number) => {
    const distance = Math.max(0, -Math.log(rate) - errorScale * errorDistance);
    return Math.exp(-distance * (dispersion / Math.log1p(dispersion)) ** CORRECTION_EXPONENT);
  };

  const sampleSize = (readCount + windowCount) / 2;
  const margin =
    1.96 *
    Math.sqrt((WINDOW_VARIANCE_FACTOR * observedRate * (1 - observedRate) + 0.1 / sampleSize) / sampleSize);
  const identity = toIdentity(baseMatchRate, 1);
  const [lowRate, highRate] = [observedRate - margin, observedRate + margin].map(solveBaseMatchRate);
  return {
    identity,
    interval: [toIdentity(lowRate, 1 - ERROR_RATE_TOLERANCE), toIdentity(highRate, 1 + ERROR_RATE_TOLERANCE)],
    // Errors hide the clustering of true differences, which already raises the estimate by about their tolerance.
    plausibleIdentity: Math.min(toIdentity(highRate, 1), identity + MAX_IDENTITY_SHORTFALL + errorRate / 2),
    kmerMatchRate: baseMatchRate ** k,
    windowMatchRate: getWindowMatchRate(baseMatchRate, windowSize, k),
  };
}
