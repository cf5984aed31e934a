import { formatTruncatedList, pluralize } from '../contract/common/format.ts';
import { getAncestorsAtRank, ROOT } from '../contract/data/taxonomy.ts';
import { createRange } from '../learning/examples.ts';
import type { Dataset } from './dataset.ts';
import { assignStratifiedFolds } from './folds.ts';

/**
 * The fold assignment for one rank. All configurations at that rank share it, so they differ only in method.
 */
export interface Split {
  rank: string;
  /** The taxon of each read at this rank, or the root if it has none. */
  truth: Int32Array;
  /** The fold of each read, or `NO_FOLD` for a read with no taxon at this rank. */
  foldIndices: Uint8Array;
  classCount: number;
  /** Set if this rank cannot be validated. */
  skipReason?: string;
}

const NO_FOLD = 255;
const MAX_LISTED_TAXA = 3;

export function partitionReads({ foldIndices }: Pick<Split, 'foldIndices'>, fold: number) {
  const reads = createRange(foldIndices.length);
  return {
    test: reads.filter((read) => foldIndices[read] === fold),
    training: reads.filter((read) => foldIndices[read] !== fold && foldIndices[read] !== NO_FOLD),
  };
}

/** Also calls `warn` for each condition that biases the scores at `rank`. */
export function createSplit(dataset: Dataset, rank: string, warn: (message: string) => void): Split {
  const { reference, sources, groups, protocol } = dataset;
  const { folds, seed = 0, groupBy } = protocol;
  const ancestors = getAncestorsAtRank(reference.taxonomy, rank);
  const truth = sources.map((source) => ancestors[reference.taxa[source]]);
  const labelledReads = new Int32Array(createRange(truth.length).filter((read) => truth[read] !== ROOT));
  const labels = labelledReads.map((read) => truth[read]);
  const readGroups = labelledReads.map((read) => groups[sources[read]]);
  const foldIndices = new Uint8Array(truth.length).fill(NO_FOLD);
  assignStratifiedFolds(labels, folds, seed, readGroups).forEach(
    (fold, i) => (foldIndices[labelledReads[i]] = fold),
  );

  const groupsByClass = new Map<number, Set<number>>();
  labels.forEach((label, i) =>
    groupsByClass.set(label, (groupsByClass.get(label) ?? new Set()).add(readGroups[i])),
  );
  const split = { rank, truth, foldIndices, classCount: groupsByClass.size };
  const unit = groupBy ? `${groupBy} value` : 'sequence';
  const findTaxonNames = (predicate: (size: number) => boolean) =>
    [...groupsByClass]
      .filter(([, { size }]) => predicate(size))
      .map(([taxon]) => reference.taxonomy.names[taxon]);

  if (split.classCount < 2) {
    const foundText = split.classCount ? `only one (${findTaxonNames(() => true)})` : 'none';
    return {
      ...split,
      skipReason: `Classification requires at least two taxa, but rank ${rank} has ${foundText}.`,
    };
  }
  const groupCount = new Set(readGroups).size;
  if (groupCount < folds) {
    const skipReason = `${folds} folds need at least ${pluralize(folds, unit)}, and at the rank ${rank} there are ${groupCount}. Use fewer folds.`;
    return { ...split, skipReason };
  }
  const singletonTaxa = findTaxonNames((size) => size === 1);
  if (singletonTaxa.length === split.classCount) {
    const skipReason = `Every ${rank} has only one ${unit}, so its test fold has no training data for it. Use a higher rank.`;
    return { ...split, skipReason };
  }
  if (labelledReads.length < truth.length) {
    warn(
      `Excluded at rank ${rank}, where they have no label: ${pluralize(truth.length - labelledReads.length, 'read')}.`,
    );
  }
  const undersizedTaxa = findTaxonNames((size) => size > 1 && size < folds);
  if (undersizedTaxa.length) {
    warn(
      `${formatTaxaSubject(undersizedTaxa, rank)} fewer ${unit}s than the ${folds} folds. Every read is still tested once, but some folds lack such a taxon, so its scores are less precise.`,
    );
  }
  if (singletonTaxa.length) {
    warn(
      `${formatTaxaSubject(singletonTaxa, rank)} only one ${unit}. Its test fold has no training data for it, so its reads count as misclassified.`,
    );
  }
  return split;
}

/** Such as "At the rank genus, 5 taxa (A, B, C and 2 more) have". */
function formatTaxaSubject(names: string[], rank: string): string {
  const listText = `${pluralize(names.length, 'taxon', 'taxa')} (${formatTruncatedList(names.toSorted(), MAX_LISTED_TAXA)})`;
  return `At the rank ${rank}, ${listText} ${names.length === 1 ? 'has' : 'have'}`;
}
