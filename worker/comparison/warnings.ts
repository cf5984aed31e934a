import {
  MEASURE_TITLES,
  listMeasures,
  type AlignmentSummary,
  type ComparisonInfo,
} from '../contract/data/comparison.ts';
import { formatCount, formatDuration, pluralize } from '../contract/common/format.ts';
import { ROOT } from '../contract/data/taxonomy.ts';
import { getAucSkipReason, type Labelling } from './labels.ts';

export function formatSamplingWarning({ pairs, seed }: ComparisonInfo, summary: AlignmentSummary): string {
  return (
    `Aligning all ${pluralize(pairs, 'pair')} would take about ${formatDuration(summary.secondsForAll)}. ` +
    `The Smith-Waterman figures are for a random sample of ${formatCount(summary.pairs)} (seed ${seed}).`
  );
}

/** Returns warnings that explain each missing statistic and count the sequences excluded from a statistic. */
export function listStatisticWarnings(
  info: ComparisonInfo,
  sequences: Uint8Array[],
  { labels, rank }: Labelling,
): string[] {
  if (sequences.every((bases) => Buffer.compare(bases, sequences[0]) === 0)) {
    return ['The sequences are all identical, so there is no AUC, no correlation and no variance.'];
  }
  const warnings = [];
  const listMeasuresWithout = (statistic: 'auc' | 'pearson') =>
    listMeasures(info)
      .filter((measure) => info.measures[measure]![statistic] === null)
      .map((measure) => MEASURE_TITLES[measure])
      .join(', ');
  const reason = rank === null ? 'the sequences have no labels' : getAucSkipReason(labels.get(rank)!, rank);
  if (reason) {
    warnings.push(`There is no AUC, because ${reason}.`);
  } else {
    const unlabelledCount = labels.get(rank!)!.filter((taxon) => taxon === ROOT).length;
    if (unlabelledCount)
      warnings.push(
        `The AUC leaves out ${pluralize(unlabelledCount, 'sequence')} with no label at the ${rank} rank.`,
      );
    const samplingClause = info.alignment?.sampled ? ', or the sample lacks pairs of one kind' : '';
    if (listMeasuresWithout('auc'))
      warnings.push(
        `There is no AUC for ${listMeasuresWithout('auc')}: all pairs are equally far apart${samplingClause}.`,
      );
  }
  if (info.alignment && listMeasuresWithout('pearson')) {
    warnings.push(
      `There is no correlation for ${listMeasuresWithout('pearson')}: by it or by alignment, all pairs are equally far apart.`,
    );
  }
  const shortSequenceCount = sequences.filter(({ length }) => length < info.k).length;
  if (shortSequenceCount)
    warnings.push(
      `PC-mer and FCGR count nothing in ${pluralize(shortSequenceCount, 'sequence')} of under k = ${info.k} bases.`,
    );
  return warnings;
}
