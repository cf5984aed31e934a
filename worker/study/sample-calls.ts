import { getCalledTaxon } from '../classifier/calls.ts';
import { InputError } from '../contract/common/failure.ts';
import { Reason, REASONS } from '../contract/data/reason.ts';
import { toMinPercent, type ClassifiedInfo } from '../contract/data/result.ts';
import type { StudySettings } from '../contract/data/study.ts';
import { truncateAtRank, ROOT, type Taxonomy } from '../contract/data/taxonomy.ts';
import { VARIANT_RANK } from '../contract/data/variants.ts';
import type { CallBlock } from '../classifier/stored-result.ts';
import { resolveThreshold, type StudySample } from './study.ts';

/** Returns the info of a sample with per-read calls; throws for an imported sample. */
export function requireClassifiedInfo({ name, result: { info } }: StudySample): ClassifiedInfo {
  if (!info.imported) return info;
  throw new InputError(`${name} was imported from a ${info.imported.program} report, which lists no reads.`);
}

/**
 * Display labels for why a read's lineage ends. The last is for a prediction truncated by the confidence
 * threshold.
 */
export const STOP_REASON_LABELS = [
  ...REASONS.map((reason) => (reason === 'none' ? '' : reason)),
  'low-confidence',
];

const isVerdict = (reason: number) => reason === Reason.related || reason === Reason.unsupported;

/**
 * Applies a rank and a confidence threshold to a sample's stored calls. Taxon indices refer to the sample's
 * own taxonomy.
 */
export class CallView {
  readonly taxonomy: Taxonomy;
  private readonly thresholdPercent: number;
  private readonly cut: Int32Array;
  private readonly variantTaxa: Int32Array | undefined;

  constructor(sample: StudySample, { rank, confidence }: Pick<StudySettings, 'rank' | 'confidence'>) {
    this.taxonomy = sample.result.taxonomy;
    this.variantTaxa = sample.result.variantTaxa;
    this.thresholdPercent = toMinPercent(resolveThreshold(sample, confidence));
    this.cut = truncateAtRank(
      this.taxonomy,
      rank && this.taxonomy.rankOrder.includes(rank) ? rank : undefined,
    );
  }

  getTaxon(block: CallBlock, record: number): number {
    if (this.variantTaxa) return this.cut[this.variantTaxa[block.variants![record]] ?? ROOT];
    return this.cut[getCalledTaxon(this.taxonomy, block, record, this.thresholdPercent)];
  }

  /**
   * Returns the element of the per-rank array `values` for `record` at the depth of `taxon`, or 0 for an
   * unclassified read.
   */
  getRankValue(values: ArrayLike<number>, record: number, taxon: number): number {
    const { height, depths } = this.taxonomy;
    taxon = this.skipVariant(taxon);
    return taxon === ROOT ? 0 : values[record * height + depths[taxon] - 1];
  }

  /** A call describes the taxon that a variant is under, and not the variant. */
  private skipVariant(taxon: number): number {
    const { ranks, parents } = this.taxonomy;
    return this.variantTaxa && ranks[taxon] === VARIANT_RANK ? parents[taxon] : taxon;
  }

  /** Returns an index into `STOP_REASON_LABELS`. */
  getStopReason(block: CallBlock, record: number, taxon: number): number {
    taxon = this.skipVariant(taxon);
    const prediction = block.taxa[record];
    const reason = block.reasons[record];
    if (taxon === this.cut[prediction]) return taxon === prediction && !isVerdict(reason) ? reason : 0;
    // A species verdict sets the confidence of the ranks that it rejects to 0.
    const isRejected = block.confidence[record * this.taxonomy.height + this.taxonomy.depths[taxon]] === 0;
    return isRejected && isVerdict(reason) ? reason : REASONS.length;
  }
}
