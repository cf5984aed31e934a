/** The false discovery rate and the power of differential abundance, beside a Wilcoxon test on proportions. */
import { divideOrZero } from '../../worker/contract/common/format.ts';
import { sum } from '../../worker/contract/common/numbers.ts';
import { isSignificant } from '../../worker/contract/data/statistics.ts';
import { Random } from '../../worker/runtime/random.ts';
import { adjustPValues } from '../../worker/statistics/p-values.ts';
import { runRankSumTest } from '../../worker/statistics/rank-tests.ts';
import { computeDifferentialAbundance } from '../../worker/study/differential.ts';
import { simulateCommunities, toFeatureTable } from '../generated/communities.ts';
import { printTable } from '../harness.ts';

const REPLICATE_COUNT = 50;
const SCENARIOS = {
  '10% of taxa rise fourfold': {},
  'Half of them fall instead': { increasingFraction: 0.5 },
  'The 5 dominant taxa rise too': { bloomCount: 5 },
  'Eightfold, in a sparse table': { bloomCount: 5, unevenness: 2.5, depth: 5000, log2FoldChange: 3 },
  '30% of taxa change': { changedFraction: 0.3 },
  '30% structural zeros, 100 samples': { bloomCount: 3, absence: 0.3, log2FoldChange: 3, sampleCount: 100 },
  'One group 10 times as deep': { depth: 3000, depthRatio: 10 },
  '20 samples, eightfold': { sampleCount: 20, log2FoldChange: 3 },
  '30 taxa': { taxonCount: 30, bloomCount: 2, unevenness: 1.5 },
  'No change, unequal depth': { changedFraction: 0, depth: 3000, depthRatio: 4 },
};

/** Returns the false discovery proportion and the power of Metamer, then of Wilcoxon. */
function runReplicate(random: Random, scenario: object): number[] {
  const communities = simulateCommunities(random, scenario);
  const { counts, effects: trueEffects, treated } = communities;
  const { table } = toFeatureTable(communities, { covariates: ['age'] });
  const [{ effects }] = computeDifferentialAbundance(table).contrasts;
  const taxa = effects.map(({ label }) => Number(label.slice(1)));
  const wilcoxonPValues = taxa.map((taxon) => {
    const fractions = Array.from(counts[taxon], (count, sample) => count / table.depths[sample]);
    const [first, second] = [0, 1].map((group) => fractions.filter((_, sample) => treated[sample] === group));
    return runRankSumTest(first, second).p;
  });
  return [effects.map(({ q }) => q), adjustPValues(wilcoxonPValues)].flatMap((qValues) => {
    const discoveries = taxa.filter((_, index) => isSignificant({ q: qValues[index] }));
    const trueCount = discoveries.filter((taxon) => trueEffects[taxon]).length;
    return [
      divideOrZero(discoveries.length - trueCount, discoveries.length),
      divideOrZero(trueCount, trueEffects.filter(Boolean).length),
    ];
  });
}

export function measureDiscovery(): void {
  const random = new Random(11);
  const rows = Object.entries(SCENARIOS).map(([name, scenario]) => {
    const replicates = Array.from({ length: REPLICATE_COUNT }, () => runReplicate(random, scenario));
    const means = replicates[0].map(
      (_, column) => sum(replicates.map((row) => row[column])) / REPLICATE_COUNT,
    );
    return [name, ...means.map((mean) => mean.toFixed(3))];
  });
  printTable(
    `Means of ${REPLICATE_COUNT} simulated studies with a confounder, at q = 0.05`,
    ['Scenario', 'FDR', 'Power', 'Wilcoxon FDR', 'Wilcoxon power'],
    rows,
  );
}
