/** PCoA, PERMANOVA and the dispersion test of a study's samples. */
import { formatCitation } from '../contract/common/citations.ts';
import { formatCount } from '../contract/common/format.ts';
import {
  DISTANCE_TITLES,
  SIGNIFICANCE_LEVEL,
  type HypothesisTest,
  type Ordination,
  type TestResults,
} from '../contract/data/statistics.ts';
import type { StudySettings } from '../contract/data/study.ts';
import type { SquareMatrix } from '../statistics/distances.ts';
import { centreWithinStrata } from '../statistics/linear-model.ts';
import { computePrincipalCoordinates } from '../statistics/ordination.ts';
import {
  computeCentroidSquares,
  runDispersionTest,
  runPermanova,
  squareDistances,
} from '../statistics/permanova.ts';
import { createDesign, describeDesign, type StudyDesign } from './design.ts';
import type { FeatureTable } from './feature-table.ts';
import {
  createPairwiseDesigns,
  describeLowResolution,
  describePairwiseTests,
  runPairwiseTests,
} from './pairwise-tests.ts';
import { computeSampleDistances, describeDistance } from './sample-distances.ts';

function testDistances(
  { variables }: FeatureTable,
  columns: number[],
  matrix: SquareMatrix,
  settings: StudySettings,
): TestResults {
  const { design, notes } = createDesign(variables, columns);
  if (!design) return { tests: [], notes, methods: '' };
  const squares = squareDistances(matrix);
  const matrixIndices = new Map(columns.map((column, index) => [column, index]));
  const getSquares = ({ observations }: StudyDesign) =>
    computeCentroidSquares(
      squares,
      observations.map((samples) => samples.map((sample) => matrixIndices.get(sample)!)),
    );
  const measure = DISTANCE_TITLES[settings.distance];
  const toTest = (
    method: string,
    term: string,
    n: number,
    test: ReturnType<typeof runDispersionTest>,
  ): HypothesisTest => ({
    measure,
    method,
    term,
    n,
    statistic: { name: method === 'PERMANOVA' ? 'pseudo-F' : 'F', value: test.statistic },
    effectSize: { name: 'R²', value: test.rSquared },
    p: test.p,
  });
  const testTerms = (tested: StudyDesign) =>
    runPermanova(getSquares(tested), tested, settings).flatMap((test, index) => {
      const { terms, termNames, strata, observations } = tested;
      const isPermuted = terms[index].some((column) => centreWithinStrata(column, strata).some(Boolean));
      if (test.df && isPermuted) return toTest('PERMANOVA', termNames[index], observations.length, test);
      if (tested === design)
        notes.push(
          `The covariate ${termNames[index]} has no p value: it is constant, or the subjects or the other terms determine it.`,
        );
      return [];
    });

  const tests = testTerms(design);
  const { groups, termNames, observations } = design;
  if (groups) {
    const members = groups.map((group) => group.members);
    const dispersion = runDispersionTest(getSquares(design), members, design, settings);
    tests.splice(1, 0, toTest('Dispersion test', termNames[0], observations.length, dispersion));
    if (Math.max(dispersion.p, tests[0].p) < SIGNIFICANCE_LEVEL)
      notes.push('The groups differ in dispersion, which by itself can make PERMANOVA significant.');
  }
  const pairDesigns = createPairwiseDesigns(design);
  tests.push(...runPairwiseTests(pairDesigns, (pair) => testTerms(pair)[0]));
  notes.push(...describeLowResolution(design));
  const methods =
    `The effect of ${termNames[0]} was tested by PERMANOVA ${formatCitation('Anderson 2001')} with ` +
    `${formatCount(settings.permutations)} permutations${describeDesign(design)}` +
    `${pairDesigns.length ? describePairwiseTests('PERMANOVA') : ''}.` +
    (groups
      ? ` Dispersion was compared by a permutation test of the distances to the group centroids ${formatCitation('Anderson 2006')}.`
      : '');
  return { tests, notes, methods };
}

export function computeOrdination(table: FeatureTable, settings: StudySettings): Ordination {
  const { rank, groupBy, samples } = table;
  const { distance } = settings;
  const { columns, matrix, depth, notes: omissions } = computeSampleDistances(table, settings);
  const [x, y] = computePrincipalCoordinates(matrix.size, (i, j) => matrix.values[i * matrix.size + j]);
  const { tests, notes, methods } = testDistances(table, columns, matrix, settings);
  return {
    rank,
    groupBy,
    distance,
    points: columns.map((column, i) => ({ ...samples[column], x: x.coordinates[i], y: y.coordinates[i] })),
    explained: [x.explained, y.explained],
    tests,
    notes: [...notes, ...omissions],
    methods:
      `Samples were compared by ${describeDistance(distance, rank, depth)}, and shown by principal coordinates. ${methods}`.trim(),
  };
}
