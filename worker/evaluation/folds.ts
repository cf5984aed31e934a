import { Random } from '../runtime/random.ts';

/**
 * Returns the test fold of each record. Each class is distributed over the folds as evenly as possible, and
 * records with the same value in `groups` share a fold. The result is deterministic for a given `seed`.
 */
export function assignStratifiedFolds(
  labels: Int32Array,
  foldCount: number,
  seed: number,
  groups: Int32Array = labels.map((_, record) => record),
): Uint8Array {
  const recordsByGroup = Map.groupBy(labels.keys(), (record) => groups[record]);
  // Sort by descending size, so that small groups balance the folds last. Ties are ordered by class.
  const orderedGroups = new Random(seed)
    .shuffle([...recordsByGroup.values()])
    .sort((a, b) => b.length - a.length || labels[a[0]] - labels[b[0]]);
  const classCount = labels.reduce((maximum, label) => Math.max(maximum, label + 1), 0);
  const classFoldCounts = new Int32Array(classCount * foldCount);
  const foldSizes = new Int32Array(foldCount);
  const foldIndices = new Uint8Array(labels.length);
  for (const records of orderedGroups) {
    let bestFold = 0;
    for (let fold = 0, minSameClassCount = Infinity; fold < foldCount; fold++) {
      let sameClassCount = 0;
      for (const record of records) sameClassCount += classFoldCounts[labels[record] * foldCount + fold];
      if (
        sameClassCount < minSameClassCount ||
        (sameClassCount === minSameClassCount && foldSizes[fold] < foldSizes[bestFold])
      ) {
        bestFold = fold;
        minSameClassCount = sameClassCount;
      }
    }
    foldSizes[bestFold] += records.length;
    for (const record of records) {
      foldIndices[record] = bestFold;
      classFoldCounts[labels[record] * foldCount + bestFold]++;
    }
  }
  return foldIndices;
}
