import type { ResultInfo } from './result.ts';

/** The rank of sequence variants. It is below every rank of a classifier. */
export const VARIANT_RANK = 'asv';

/** Returns the number of reads that denoising removed. They count as unclassified. */
export function countRemovedReads({ qc }: ResultInfo): number {
  return qc?.steps ? qc.steps.input - qc.steps.nonchimeric : 0;
}

/** Returns a label for figures: the variant's taxon and its id, of which a hash keeps eight digits. */
export const formatVariantLabel = (id: string, taxonName: string) =>
  `${taxonName} ${id.replace(/^([\da-f]{8})[\da-f]{24}$/, '$1')}`;

/** Returns what a saved table calls a row. For a variant, that is its whole id. */
export function getSavedName({
  label,
  rank,
  lineage,
}: {
  label: string;
  rank: string;
  lineage: string;
}): string {
  return rank === VARIANT_RANK ? lineage.slice(lineage.lastIndexOf(';') + 1) : label;
}
