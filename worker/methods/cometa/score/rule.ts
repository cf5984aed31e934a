import type { ClassifySettings } from '../../../contract/jobs/classify.ts';
import { DEFAULT_CUTOFF } from '../../../contract/data/cometa.ts';
import { InputError } from '../../../contract/common/failure.ts';
import type { ConfidenceMetric } from '../../../contract/data/result.ts';

/** Parameters of the descent. */
export interface Rule extends Pick<ClassifySettings, 'ties' | 'stride' | 'compareOnly' | 'seed'> {
  /** Minimum match rate of a matching group, in percent. */
  cutoff: number;
  /**
   * Whether the descent stops when the best group is below `cutoff`. Otherwise the result's threshold
   * applies.
   */
  stopsAtCutoff: boolean;
  /** Ignores poly-G tails and low-complexity matches. */
  filtersLowComplexity: boolean;
  /** Scores the merged read, so that the overlap of mates counts once. Required by calibration. */
  mergesMates: boolean;
  /** Stores the score of every compared group. */
  storesMatchLists: boolean;
}

/** `calibratedThreshold` is the threshold of the classifier's calibration, if one applies. */
export function createRule(
  settings: ClassifySettings,
  k: number,
  builtCutoff?: number,
  calibratedThreshold?: number,
): { rule: Rule; confidenceMetric: ConfidenceMetric } {
  const { ties, stride, compareOnly, seed, useMismatches } = settings;
  if (stride > k)
    throw new InputError(`--stride (${stride}) must be at most the classifier’s k-mer length (${k}).`);
  const isPaperRule = settings.rule === 'paper';
  const explicitCutoff = settings.matchCutoff ?? builtCutoff;
  const cutoff = explicitCutoff ?? DEFAULT_CUTOFF;
  const stopsAtCutoff =
    !useMismatches && (isPaperRule || (calibratedThreshold !== undefined && explicitCutoff !== undefined));
  const storesMatchLists = isPaperRule || compareOnly || ties === 'all';
  const mergesMates = calibratedThreshold !== undefined;
  return {
    rule: {
      ties,
      stride,
      compareOnly,
      seed,
      cutoff,
      stopsAtCutoff,
      filtersLowComplexity: !isPaperRule,
      mergesMates,
      storesMatchLists,
    },
    confidenceMetric:
      calibratedThreshold === undefined
        ? { measure: 'match-rate', threshold: isPaperRule || useMismatches ? 0 : cutoff / 100 }
        : { measure: 'probability', threshold: calibratedThreshold },
  };
}

/** A calibration is fitted on the default descent from the root, and is invalid for any other. */
export function isPlainDescent({ rule, ties, stride, compareOnly, fromRank }: ClassifySettings): boolean {
  return rule === 'default' && ties === 'none' && stride === 1 && !compareOnly && fromRank === undefined;
}
