/** Differential abundance. */
import tQuantile from '@stdlib/stats-base-dists-t-quantile';
import { formatCitation } from '../contract/common/citations.ts';
import { InputError } from '../contract/common/failure.ts';
import { divideOrZero, formatCount, formatPercent, pluralize } from '../contract/common/format.ts';
import { getRange } from '../contract/common/numbers.ts';
import {
  describeFeatures,
  type Contrast,
  type DifferentialAbundance,
  type TaxonAbundance,
} from '../contract/data/statistics.ts';
import { fitLogRatioModels, PSEUDOCOUNT } from '../statistics/compositional.ts';
import { adjustPValues, computeStudentP } from '../statistics/p-values.ts';
import { createDesign, describeDesign, formatContrast } from './design.ts';
import type { FeatureTable } from './feature-table.ts';

/** A taxon in fewer samples has no power, and would only raise the q values of the others. */
const MIN_PREVALENCE = { fraction: 0.1, samples: 3 };
/** The bias is the mode over taxa: it needs `required` of them, and is imprecise below `reliable`. */
const TAXON_COUNT = { required: 3, reliable: 20 };
/** Thinning to below this fraction of the reads is reported. */
const LOW_RETENTION = 0.25;
/** A standard error below this is rounding error. */
const MIN_STANDARD_ERROR = 1e-10;

function listPrevalentTaxa({ rows, depths }: FeatureTable, samples: number[], minSampleCount: number) {
  return rows.flatMap(({ label, lineage, counts }) => {
    let [sampleCount, fractionSum] = [0, 0];
    for (const sample of samples) {
      if (counts[sample]) sampleCount++;
      fractionSum += counts[sample] / depths[sample];
    }
    if (sampleCount < minSampleCount) return [];
    const summary = {
      label,
      lineage,
      prevalence: sampleCount / samples.length,
      meanFraction: fractionSum / samples.length,
    };
    return { counts, summary };
  });
}

export function computeDifferentialAbundance(table: FeatureTable): DifferentialAbundance {
  const { rank } = table;
  const { design, notes } = createDesign(table.variables, table.comparedColumns);
  if (!design) return { rank, contrasts: [], notes, methods: '' };
  const { observations, groups, termNames } = design;
  const samples = observations.flat();
  const minSampleCount = Math.max(
    MIN_PREVALENCE.samples,
    Math.ceil(MIN_PREVALENCE.fraction * samples.length - 1e-9),
  );
  const taxa = listPrevalentTaxa(table, samples, minSampleCount);
  const prevalenceText = `in at least ${minSampleCount} of the ${formatCount(samples.length)} samples`;
  const taxonCountText = pluralize(taxa.length, 'taxon', 'taxa');
  if (taxa.length < TAXON_COUNT.required) {
    const reason = `No test: only ${taxonCountText} at ${rank} ${prevalenceText}, and log ratios need ${TAXON_COUNT.required}. Choose a lower rank.`;
    return { rank, contrasts: [], notes: [reason, ...notes], methods: '' };
  }
  const { residualDf, features, retentions } = fitLogRatioModels(
    taxa.map(({ counts }) => counts),
    observations,
    design,
  );
  const criticalValue = tQuantile(0.975, residualDf);
  const contrastNames = groups?.slice(1).map(({ name }) => formatContrast(name, groups[0].name)) ?? [
    `${termNames[0]} (per unit)`,
  ];
  const contrasts = contrastNames.map((name, column): Contrast => {
    const estimates = features.map(({ log2FoldChanges, standardErrors }) => {
      const [log2FoldChange, standardError] = [log2FoldChanges[column], standardErrors[column]];
      const t = log2FoldChange / Math.max(standardError, MIN_STANDARD_ERROR);
      return {
        log2FoldChange,
        standardError,
        margin: criticalValue * standardError,
        p: computeStudentP(t, residualDf),
      };
    });
    const qValues = adjustPValues(estimates.map(({ p }) => p));
    const effects = taxa.map(({ summary }, index) => ({
      ...summary,
      ...estimates[index],
      q: qValues[index],
    }));
    return { name, effects: effects.sort((a, b) => a.p - b.p) };
  });

  const rareCount = table.rows.length - taxa.length;
  if (rareCount)
    notes.push(
      `Not tested: ${pluralize(rareCount, 'taxon', 'taxa')} in fewer than ${minSampleCount} samples.`,
    );
  if (taxa.length < TAXON_COUNT.reliable)
    notes.push(
      `Fold changes are relative to the typical taxon, which is imprecise with only ${taxonCountText}.`,
    );
  const [minRetention] = getRange(retentions);
  if (minRetention < LOW_RETENTION)
    notes.push(
      `Unchanged taxa have very unequal depth, so the deepest samples were thinned to ${formatPercent(minRetention, 0)} of their reads. Rare taxa have less power.`,
    );
  const methods =
    `Differential abundance was tested on ${describeFeatures(rank)}, for the ${formatCount(taxa.length)} present ${prevalenceText}, ` +
    `by linear models of centred log2 ratios (pseudocount ${PSEUDOCOUNT}) on ${termNames[0]}${describeDesign(design)}. ` +
    `Compositional bias was removed by subtracting the mode of the coefficients, as in LinDA ${formatCitation('Zhou et al. 2022')}, ` +
    'adding its variance to theirs, and with log counts replaced by their expectation under binomial thinning that equalizes the depth of unchanged taxa. ' +
    `The false discovery rate was controlled within each contrast ${formatCitation('Benjamini and Hochberg 1995')}.`;
  return { rank, contrasts, notes, methods };
}

export function getTaxonAbundance(table: FeatureTable, lineage: string): TaxonAbundance {
  const { rows, samples, depths, comparedColumns, groupBy } = table;
  const row = rows.find((candidate) => candidate.lineage === lineage);
  if (!row) throw new InputError(`The table has no row with the lineage "${lineage}".`);
  return {
    label: row.label,
    groupBy,
    samples: comparedColumns.map((column) => ({
      ...samples[column],
      fraction: divideOrZero(row.counts[column], depths[column]),
    })),
  };
}
