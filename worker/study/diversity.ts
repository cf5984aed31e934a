/** Alpha diversity at equal depth. Each index is its exact mean over all subsamples of that depth. */
import { formatCitation } from '../contract/common/citations.ts';
import { formatCount, formatTruncatedList, pluralize } from '../contract/common/format.ts';
import {
  describeFeatures,
  type DiversityIndex,
  type SampleDiversity,
  type StudyDiversity,
} from '../contract/data/statistics.ts';
import type { StudySettings } from '../contract/data/study.ts';
import {
  computeExpectedRichness,
  computeExpectedShannon,
  computeExpectedSimpson,
  createDetectionFunction,
} from '../statistics/rarefaction.ts';
import { MAX_LISTED_NAMES } from './design.ts';
import { testDiversity } from './diversity-tests.ts';
import { getVariantTree, listNonZeroCounts, resolveDepth, type FeatureTable } from './feature-table.ts';
import { iterateBranches } from './variant-tree.ts';

const CURVE_STEP_COUNT = 20;

function computeRarefactionCurve(counts: number[], readCount: number): [number, number][] {
  // Depths are spaced quadratically, because the curvature is highest at low depth.
  const steps = Array.from({ length: CURVE_STEP_COUNT + 1 }, (_, step) =>
    Math.ceil(readCount * (step / CURVE_STEP_COUNT) ** 2),
  );
  const depths = [...new Set(steps)];
  return computeExpectedRichness(counts, depths).map((richness, step) => [depths[step], richness]);
}

/** Returns each sample's expected total length of the branches between its ASVs and the root. */
function computeFaithDiversity({ rows, depths }: FeatureTable, sequences: string[], depth: number) {
  const { tree, leafRows } = getVariantTree(sequences);
  const detectionFunctions = Array.from(depths, (total) =>
    createDetectionFunction(total, Math.min(total, depth || total)),
  );
  const sums = new Float64Array(depths.length);
  for (const [length, counts] of iterateBranches(
    tree,
    leafRows.map((row) => rows[row].counts),
  )) {
    for (let i = 0; i < counts.length; i++)
      if (counts[i]) sums[i] += length * detectionFunctions[i](counts[i]);
  }
  return sums;
}

function describeMethods({ rank, sequences }: FeatureTable, depth: number): string {
  const faith = sequences ? `, and Faith’s phylogenetic diversity ${formatCitation('Faith 1992')}` : '';
  const rarefaction = depth
    ? `as their expected values in a subsample of ${formatCount(depth)} reads ${formatCitation('Hurlbert 1971')}`
    : 'from all reads, without rarefying';
  return `Richness, Shannon’s index (natural logarithm), Simpson’s index (1\u00a0−\u00a0Σp²)${faith} were computed on ${describeFeatures(rank)}, ${rarefaction}.`;
}

export function computeStudyDiversity(table: FeatureTable, settings: StudySettings): StudyDiversity {
  const { rank, groupBy, depths, sequences } = table;
  const depth = resolveDepth(table, settings.depth);
  const faith = sequences && computeFaithDiversity(table, sequences, depth);
  const samples = listNonZeroCounts(table).map(({ counts }, column): SampleDiversity => {
    const featureReads = depths[column];
    const sample = {
      ...table.samples[column],
      featureReads,
      curve: computeRarefactionCurve(counts, featureReads),
    };
    if (featureReads < Math.max(1, depth)) return sample;
    const sampleDepth = depth || featureReads;
    return {
      ...sample,
      richness: computeExpectedRichness(counts, [sampleDepth])[0],
      shannon: computeExpectedShannon(counts, sampleDepth),
      simpson: computeExpectedSimpson(counts, sampleDepth),
      faith: faith?.[column],
    };
  });
  const indices: DiversityIndex[] = ['richness', 'shannon', 'simpson', ...(faith ? ['faith' as const] : [])];
  const { tests, notes, methods } = testDiversity(table, samples, indices);
  const shallowNames = samples.flatMap(({ name, richness }) => (richness === undefined ? name : []));
  if (shallowNames.length) {
    const limit = depth ? `fewer than ${pluralize(depth, 'read')}` : 'no reads';
    notes.push(`No diversity value, with ${limit}: ${formatTruncatedList(shallowNames, MAX_LISTED_NAMES)}.`);
  }
  return {
    rank,
    groupBy,
    depth,
    indices,
    samples,
    tests,
    notes,
    methods: `${describeMethods(table, depth)} ${methods}`.trim(),
  };
}
