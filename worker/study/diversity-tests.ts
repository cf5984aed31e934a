/** Tests of alpha diversity: rank tests where the design allows them, and otherwise a linear model. */
import { divideOrZero } from '../contract/common/format.ts';
import {
  DIVERSITY_TITLES,
  type DiversityIndex,
  type HypothesisTest,
  type SampleDiversity,
  type TestResults,
} from '../contract/data/statistics.ts';
import { LinearModel } from '../statistics/linear-model.ts';
import { computeFisherP } from '../statistics/p-values.ts';
import { runKruskalWallisTest, runRankSumTest, runSignedRankTest } from '../statistics/rank-tests.ts';
import { averageByCluster } from '../statistics/vectors.ts';
import { createDesign, describeDesign, describeTerm, type StudyDesign } from './design.ts';
import type { FeatureTable } from './feature-table.ts';
import {
  createPairwiseDesigns,
  describeLowResolution,
  describePairwiseTests,
  runPairwiseTests,
} from './pairwise-tests.ts';

type TestOutcome = Pick<HypothesisTest, 'method' | 'statistic' | 'effectSize' | 'p'>;

/** Values that differ only by rounding error must tie in a rank test. */
const roundValue = (value: number) => Math.round(value * 1e9) / 1e9;

function fitLinearModel(values: Float64Array, design: StudyDesign): TestOutcome {
  const model = new LinearModel(design);
  const fit = model.fit(values);
  const { termSumOfSquares, residualSumOfSquares, coefficients } = fit;
  const f = model.computeFStatistic(fit);
  const partialRSquared = divideOrZero(termSumOfSquares, termSumOfSquares + residualSumOfSquares);
  return {
    method: 'Linear model',
    statistic: { name: 'F', value: f },
    effectSize:
      coefficients.length > 1
        ? { name: 'partial R²', value: partialRSquared }
        : { name: design.groups ? 'difference' : 'slope', value: coefficients[0] },
    p: computeFisherP(f, model.termDf, model.residualDf),
  };
}

/** Returns undefined for a design that no rank test fits. */
function runRankTest(values: Float64Array, design: StudyDesign): TestOutcome | undefined {
  const { groups, terms, strata, repeatedMeasures } = design;
  if (!groups || terms.length > 1) return undefined;
  const toOutcome = (method: string, names: string[], test: ReturnType<typeof runRankSumTest>) => ({
    method,
    statistic: { name: names[0], value: test.statistic },
    effectSize: { name: names[1], value: test.effectSize },
    p: test.p,
  });
  if (repeatedMeasures === 'within') {
    const [indicator] = terms[0];
    const pairs = strata.filter(({ length }) => length > 1);
    const isPair = ([a, b, extra]: number[]) => extra === undefined && indicator[a] !== indicator[b];
    if (groups.length > 2 || !pairs.every(isPair)) return undefined;
    const differences = pairs.map(([a, b]) =>
      roundValue((values[a] - values[b]) * (indicator[a] - indicator[b])),
    );
    return toOutcome('Wilcoxon signed-rank test', ['V', 'rank-biserial r'], runSignedRankTest(differences));
  }
  const groupValues = groups.map(({ members }) => members.map((member) => values[member]));
  return groups.length > 2
    ? toOutcome('Kruskal-Wallis test', ['H', 'ε²'], runKruskalWallisTest(groupValues))
    : toOutcome('Wilcoxon rank-sum test', ['W', 'Cliff’s δ'], runRankSumTest(groupValues[1], groupValues[0]));
}

export function testDiversity(
  { variables, comparedColumns }: FeatureTable,
  samples: SampleDiversity[],
  indices: DiversityIndex[],
): TestResults {
  const measuredColumns = comparedColumns.filter((column) => samples[column].richness !== undefined);
  const { design, notes } = createDesign(variables, measuredColumns);
  if (!design) return { tests: [], notes, methods: '' };
  const pairDesigns = createPairwiseDesigns(design);
  const tests = indices.flatMap((index) => {
    const sampleValues = samples.map((sample) => sample[index] ?? NaN);
    const runTest = (tested: StudyDesign): HypothesisTest => {
      const values = averageByCluster(sampleValues, tested.observations).map(roundValue);
      const outcome = runRankTest(values, tested) ?? fitLinearModel(values, tested);
      return { measure: DIVERSITY_TITLES[index], term: describeTerm(tested), n: values.length, ...outcome };
    };
    return [runTest(design), ...runPairwiseTests(pairDesigns, runTest)];
  });
  const describeMethod = ({ method }: HypothesisTest) =>
    method === 'Linear model' ? 'a linear model' : `the ${method}`;
  if (tests[0].method !== 'Linear model') notes.push(...describeLowResolution(design));
  const pairwise = pairDesigns.length ? describePairwiseTests(describeMethod(tests[1])) : '';
  const methods = `Diversity was tested against ${design.termNames[0]} with ${describeMethod(tests[0])}${describeDesign(design)}${pairwise}.`;
  return { tests, notes, methods };
}
