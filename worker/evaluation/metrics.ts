import { divideOrZero } from '../contract/common/format.ts';
import {
  UNCLASSIFIED_INDEX,
  type Breakdown,
  type Metrics,
  type Scores,
  type TaxonMetrics,
} from '../contract/data/scores.ts';
import { formatLineage, ROOT, type Taxonomy } from '../contract/data/taxonomy.ts';

/** The true and the predicted taxon of each read of one fold, at one rank. The root means unclassified. */
export interface FoldPredictions {
  truth: Int32Array;
  called: Int32Array;
  /** The number of reads that each record represents. The default is 1. */
  sizes?: Uint32Array;
}

/** A confusion matrix's row sums, column sums and diagonal, by taxon. */
class ConfusionMarginals {
  private readonly countsByTaxon = new Map<number, { reads: number; called: number; correctCount: number }>();
  reads = 0;

  constructor(folds: FoldPredictions[]) {
    for (const { truth, called, sizes } of folds) {
      for (let record = 0; record < truth.length; record++) {
        const size = sizes ? sizes[record] : 1;
        const row = this.getCounts(truth[record]);
        this.reads += size;
        row.reads += size;
        if (called[record] === truth[record]) row.correctCount += size;
        this.getCounts(called[record]).called += size;
      }
    }
  }

  getCounts(taxon: number) {
    let counts = this.countsByTaxon.get(taxon);
    if (!counts) this.countsByTaxon.set(taxon, (counts = { reads: 0, called: 0, correctCount: 0 }));
    return counts;
  }

  get observedTaxa(): number[] {
    return [...this.countsByTaxon.keys()].filter((taxon) => taxon !== ROOT).sort((a, b) => a - b);
  }

  getTaxonMeasures(taxon: number): TaxonMetrics {
    const { reads, called, correctCount } = this.getCounts(taxon);
    return {
      accuracy: 1 - divideOrZero(reads + called - 2 * correctCount, this.reads),
      precision: divideOrZero(correctCount, called),
      recall: divideOrZero(correctCount, reads),
      f1: divideOrZero(2 * correctCount, reads + called),
    };
  }

  getMeasures(): Metrics {
    let [correctCount, precision, f1] = [0, 0, 0];
    for (const taxon of this.observedTaxa) {
      const [counts, measures] = [this.getCounts(taxon), this.getTaxonMeasures(taxon)];
      correctCount += counts.correctCount;
      precision += counts.reads * measures.precision;
      f1 += counts.reads * measures.f1;
    }
    const classifiedCount = this.reads - this.getCounts(ROOT).called;
    // Recall weighted by class size equals the fraction of correct reads, as does sensitivity.
    const accuracy = divideOrZero(correctCount, this.reads);
    return {
      accuracy,
      precision: divideOrZero(precision, this.reads),
      recall: accuracy,
      f1: divideOrZero(f1, this.reads),
      sensitivity: accuracy,
      precisionOfClassified: divideOrZero(correctCount, classifiedCount),
      classified: divideOrZero(classifiedCount, this.reads),
    };
  }
}

/** Returns the sample standard deviation over `perFold` of each measure in `overall`. */
function computeStandardDeviations<Name extends string>(
  overall: Record<Name, number>,
  perFold: Record<Name, number>[],
) {
  const spread = { ...overall };
  for (const name in overall) {
    const mean = perFold.reduce((sum, foldValue) => sum + foldValue[name], 0) / perFold.length;
    const sumOfSquares = perFold.reduce((sum, foldValue) => sum + (foldValue[name] - mean) ** 2, 0);
    spread[name] = perFold.length > 1 ? Math.sqrt(sumOfSquares / (perFold.length - 1)) : 0;
  }
  return spread;
}

export function computeScores(folds: FoldPredictions[]): Scores {
  const overall = new ConfusionMarginals(folds);
  const measures = overall.getMeasures();
  const perFold = folds.map((fold) => new ConfusionMarginals([fold]).getMeasures());
  return {
    ...measures,
    reads: overall.reads,
    classes: overall.observedTaxa.filter((taxon) => overall.getCounts(taxon).reads).length,
    spread: computeStandardDeviations(measures, perFold),
    foldAccuracies: perFold.map(({ accuracy }) => accuracy),
  };
}

export function computeBreakdown(taxonomy: Taxonomy, folds: FoldPredictions[]): Breakdown {
  const overall = new ConfusionMarginals(folds);
  const perFold = folds.map((fold) => new ConfusionMarginals([fold]));
  const taxa = overall.observedTaxa.map((taxon) => {
    const measures = overall.getTaxonMeasures(taxon);
    const foldsWithTaxon = perFold.filter((foldValue) => foldValue.getCounts(taxon).reads);
    return {
      taxon,
      name: taxonomy.names[taxon],
      lineage: formatLineage(taxonomy, taxon),
      reads: overall.getCounts(taxon).reads,
      ...measures,
      spread: computeStandardDeviations(
        measures,
        foldsWithTaxon.map((foldValue) => foldValue.getTaxonMeasures(taxon)),
      ),
    };
  });
  const taxonCount = taxonomy.parents.length;
  const pairCounts = new Map<number, number>();
  for (const { truth, called, sizes } of folds) {
    truth.forEach((taxon, record) => {
      const pairKey = taxon * taxonCount + called[record];
      pairCounts.set(pairKey, (pairCounts.get(pairKey) ?? 0) + (sizes ? sizes[record] : 1));
    });
  }
  const taxonIndices = new Map(taxa.map(({ taxon }, index) => [taxon, index]));
  const confusion: Breakdown['confusion'] = [...pairCounts]
    .sort(([a], [b]) => a - b)
    .map(([pairKey, reads]) => [
      taxonIndices.get(Math.floor(pairKey / taxonCount))!,
      taxonIndices.get(pairKey % taxonCount) ?? UNCLASSIFIED_INDEX,
      reads,
    ]);
  return { taxa, confusion };
}
