/** Applies a run's settings to the preprocessing stage. */
import type { StoredClassifier } from '../classifier/method.ts';
import { InputError } from '../contract/common/failure.ts';
import type { Sample } from '../contract/data/files.ts';
import { describePrimers, type ReadQc } from '../contract/data/preprocessing.ts';
import type { ClassifySettings } from '../contract/jobs/classify.ts';
import { readGeneFilter } from '../preprocess/gene-filter.ts';
import { PRIMERS_NOT_FOUND } from '../preprocess/known-primers.ts';
import { planPreprocessStage, type PreprocessStage, type ProbeAnalyzer } from '../preprocess/stage.ts';

/** Resolves to undefined if the run classifies reads as they are. */
export type PreprocessPlanner = (sample: Sample) => Promise<PreprocessStage | undefined>;

export function createPreprocessPlanner(
  { directory }: StoredClassifier,
  { rule, trim, primers, counts }: ClassifySettings,
  analyze?: ProbeAnalyzer,
): PreprocessPlanner {
  if (rule === 'paper' || !trim) {
    const flag = trim ? '--rule paper' : '--no-trim';
    if (primers) throw new InputError(`--primers has no effect with ${flag}, which trims nothing.`);
    return async () => undefined;
  }
  const options = { primers, geneFilter: readGeneFilter(directory) };
  let sharedStage: Promise<PreprocessStage> | undefined;
  // The samples of a count table have one file of sequences.
  return (sample) =>
    counts
      ? (sharedStage ??= planPreprocessStage(sample, options, analyze))
      : planPreprocessStage(sample, options, analyze);
}

/** `qc` has the counts of the whole sample. */
export function listTrimWarnings({ plan, counts }: ReadQc, settings: ClassifySettings): string[] {
  if (settings.primers) return counts.primers < counts.records / 10 ? [PRIMERS_NOT_FOUND] : [];
  const byDirection = Map.groupBy(plan.primers, ({ isReverse }) => isReverse);
  return byDirection.values().some((group) => group.length > 1)
    ? [`The reads mix primer sets: ${describePrimers(plan.primers)}. All of them were cut.`]
    : [];
}
