/** Count tables with known differences between two groups. */
import { sum } from '../../worker/contract/common/numbers.ts';
import { studySettings } from '../../worker/contract/data/study.ts';
import type { Random } from '../../worker/runtime/random.ts';
import { readVariables } from '../../worker/study/design.ts';
import type { FeatureTable } from '../../worker/study/feature-table.ts';
import { computeColumnSums } from '../../worker/study/taxon-table.ts';

const DEFAULT_SCENARIO = {
  sampleCount: 60,
  taxonCount: 200,
  /** The standard deviation of the natural logarithm of mean abundance, between taxa. */
  unevenness: 2,
  changedFraction: 0.1,
  /** The number of most abundant taxa that also change, which shifts every other proportion. */
  bloomCount: 0,
  log2FoldChange: 2,
  /** The fraction of the changed taxa that increase. */
  increasingFraction: 1,
  /** The difference in the covariate between the groups, in its standard deviations. */
  confounding: 1,
  depth: 20_000,
  /** The depth of the treated samples over that of the controls. */
  depthRatio: 1,
  /** The probability that a taxon is absent from a sample. */
  absence: 0,
};

function drawNormal(random: Random): number {
  return Math.sqrt(-2 * Math.log(1 - random.nextFloat())) * Math.cos(2 * Math.PI * random.nextFloat());
}

function drawPoisson(random: Random, mean: number): number {
  if (mean > 30) return Math.max(0, Math.round(mean + Math.sqrt(mean) * drawNormal(random)));
  let count = 0;
  for (let product = random.nextFloat(); product > Math.exp(-mean); count++) product *= random.nextFloat();
  return count;
}

/** Draws log-normal absolute abundances and Poisson reads. Odd samples are treated; 30% of taxa follow the covariate. */
export function simulateCommunities(random: Random, overrides: Partial<typeof DEFAULT_SCENARIO> = {}) {
  const scenario = { ...DEFAULT_SCENARIO, ...overrides };
  const treated = Float64Array.from({ length: scenario.sampleCount }, (_, sample) => sample % 2);
  const covariate = treated.map((value) => scenario.confounding * value + drawNormal(random));
  const logMeans = Array.from(
    { length: scenario.taxonCount },
    () => scenario.unevenness * drawNormal(random),
  );
  const effects = logMeans
    .sort((a, b) => b - a)
    .map((_, taxon) => {
      if (taxon >= scenario.bloomCount && random.nextFloat() >= scenario.changedFraction) return 0;
      return random.nextFloat() < scenario.increasingFraction
        ? scenario.log2FoldChange
        : -scenario.log2FoldChange;
    });
  const abundances = logMeans.map((logMean, taxon) => {
    const slope = random.nextFloat() < 0.3 ? 0.5 * drawNormal(random) : 0;
    return treated.map((value, sample) =>
      random.nextFloat() < scenario.absence
        ? 0
        : Math.exp(
            logMean + Math.LN2 * effects[taxon] * value + slope * covariate[sample] + drawNormal(random),
          ),
    );
  });
  const scales = treated.map((value, sample) => {
    const depth = scenario.depth * Math.exp(0.5 * drawNormal(random)) * scenario.depthRatio ** value;
    return depth / sum(abundances.map((row) => row[sample]));
  });
  const counts = abundances.map((row) =>
    row.map((abundance, sample) => drawPoisson(random, abundance * scales[sample])),
  );
  return { counts, effects, treated, covariate };
}

/** Returns the table that statistics take, with the metadata columns `group` and `age`. */
export function toFeatureTable(
  { counts, treated, covariate }: ReturnType<typeof simulateCommunities>,
  options: object = {},
) {
  const names = Array.from(treated, (_, sample) => `s${sample}`);
  const groups = Array.from(treated, (value) => (value ? 'treated' : 'control'));
  const metadata = {
    columns: ['group', 'age'],
    rows: names.map((sample, index) => ({ sample, values: [groups[index], covariate[index].toFixed(6)] })),
  };
  const settings = studySettings.parse({ groupBy: 'group', ...options });
  const rows = counts.map((row, taxon) => ({
    kind: 'taxon' as const,
    label: `t${taxon}`,
    lineage: `t${taxon}`,
    rank: 'genus',
    counts: row,
    isInDenominator: true,
    meanFraction: 0,
    controlReads: 0,
    contaminant: false,
  }));
  const depths = computeColumnSums(rows, names.length);
  const table: FeatureTable = {
    rank: 'genus',
    denominator: 'all reads',
    groupBy: 'group',
    samples: names.map((name, index) => ({
      name,
      group: groups[index],
      control: false,
      reads: depths[index],
      total: depths[index],
    })),
    rows,
    depths,
    comparedColumns: [...names.keys()],
    variables: readVariables(names, settings, metadata),
  };
  return { table, settings };
}
