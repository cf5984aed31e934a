import type { StudySettings } from '../contract/data/study.ts';
import { truncateAtRank } from '../contract/data/taxonomy.ts';
import { getSampleCounts, type Study } from '../study/study.ts';
import { computeColumnSums } from '../study/taxon-table.ts';
import { listTaxaInReportOrder } from '../taxonomy/standard-ranks.ts';

/**
 * Returns each sample's read counts at or below each taxon, and the non-root taxa that have reads, in report
 * order.
 */
export function computeCladeCounts(
  { taxonomy, samples }: Study,
  { rank, confidence }: Pick<StudySettings, 'rank' | 'confidence'>,
) {
  const ancestorAtRank = truncateAtRank(taxonomy, rank);
  const clades = samples.map((sample) => getSampleCounts(taxonomy, sample, ancestorAtRank, confidence).clade);
  const pooledCounts = computeColumnSums(
    clades.map((counts) => ({ counts })),
    ancestorAtRank.length,
  );
  return { clades, taxa: listTaxaInReportOrder(taxonomy, pooledCounts).slice(1) };
}
