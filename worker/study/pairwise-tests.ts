import { formatCitation } from '../contract/common/citations.ts';
import type { HypothesisTest } from '../contract/data/statistics.ts';
import { adjustPValues } from '../statistics/p-values.ts';
import { createDesign, formatContrast, type StudyDesign } from './design.ts';

const MAX_PAIRWISE_GROUPS = 20;
/** With fewer labellings than this, rank and permutation tests can give only a few p values. */
const MIN_LABELLING_COUNT = 50;

export const describePairwiseTests = (method: string) =>
  `; pairs of groups were compared with ${method}, with q values ${formatCitation('Benjamini and Hochberg 1995')}`;

/** Returns a design for each testable pair of groups; none if there are only two. Adds to `notes`. */
export function createPairwiseDesigns({
  groups = [],
  observations,
  variables,
  notes,
}: StudyDesign): StudyDesign[] {
  if (groups.length > MAX_PAIRWISE_GROUPS)
    notes.push(`Pairwise tests are run for at most ${MAX_PAIRWISE_GROUPS} groups.`);
  if (groups.length < 3 || groups.length > MAX_PAIRWISE_GROUPS) return [];
  return groups.flatMap((first, index) =>
    groups.slice(index + 1).flatMap((second) => {
      const samples = [...first.members, ...second.members].flatMap((member) => observations[member]);
      const pair = createDesign({ ...variables, referenceGroup: first.name }, samples);
      if (!pair.design) notes.push(`${formatContrast(second.name, first.name)}. ${pair.notes[0]}`);
      return pair.design ?? [];
    }),
  );
}

/** Runs `runTest` on each of `designs`, and adds the contrast and the q value. */
export function runPairwiseTests(
  designs: StudyDesign[],
  runTest: (design: StudyDesign) => HypothesisTest,
): HypothesisTest[] {
  const tests = designs.map(runTest);
  const qValues = adjustPValues(tests.map(({ p }) => p));
  return tests.map((test, index) => {
    const [reference, group] = designs[index].groups!;
    return { ...test, term: formatContrast(group.name, reference.name), q: qValues[index] };
  });
}

/** Returns a note if two groups are so small that a rank or permutation test can hardly be significant. */
export function describeLowResolution({ groups, strata }: StudyDesign): string[] {
  if (groups?.length !== 2) return [];
  const firstGroup = new Set(groups[0].members);
  let labellingCount = 1;
  for (const stratum of strata) {
    const memberCount = stratum.filter((index) => firstGroup.has(index)).length;
    for (let i = 0; i < memberCount; i++) labellingCount *= (stratum.length - i) / (i + 1);
  }
  if (labellingCount >= MIN_LABELLING_COUNT) return [];
  return [
    `These samples can be divided between the groups in only ${Math.round(labellingCount)} ways, so even complete separation may not reach p < 0.05.`,
  ];
}
