import { ROOT, type Taxonomy } from '../contract/data/taxonomy.ts';

/**
 * The classification of a batch. Per-rank arrays have a row of `taxonomy.height` elements for each record;
 * the taxon at depth d on the record's path has index d - 1. A method may add its own arrays, which are
 * stored with these.
 */
export type Calls = {
  /** The predicted taxon before any confidence threshold; the root if there is no prediction. */
  taxa: Int32Array;
  /** Per rank, in whole percent. Non-increasing with depth. */
  confidence: Uint8Array;
  /** A `Reason`. */
  reasons: Uint8Array;
  /** The record's index in variants.bin, or `NO_VARIANT`. Only for a sample that has variants. */
  variants?: Int32Array;
  /** Per rank: CoMeta's match score. 16-bit if every record of the batch is short enough. */
  scores?: Uint16Array | Uint32Array;
  /** The method's own predictions, in a stored block that sample-level inference has revised. */
  unrevisedTaxa?: Int32Array;
  /** TIED_SPECIES_WIDTH per record: species that match it equally well, padded with the root. */
  tiedSpecies?: Int32Array;
};

/** The last element only shows that more species are tied than are listed. */
export const TIED_SPECIES_WIDTH = 9;

/** Copies the tied species of `record`, if it has any, to `targetRecord`. */
export function copyTiedSpecies(
  { tiedSpecies }: Calls,
  record: number,
  target: Calls,
  targetRecord: number,
): void {
  if (!tiedSpecies?.[record * TIED_SPECIES_WIDTH]) return;
  target.tiedSpecies ??= new Int32Array(target.taxa.length * TIED_SPECIES_WIDTH);
  for (let i = 0; i < TIED_SPECIES_WIDTH; i++)
    target.tiedSpecies[targetRecord * TIED_SPECIES_WIDTH + i] = tiedSpecies[record * TIED_SPECIES_WIDTH + i];
}

export function createEmptyCalls(recordCount: number, height: number): Calls {
  return {
    taxa: new Int32Array(recordCount),
    confidence: new Uint8Array(recordCount * height),
    reasons: new Uint8Array(recordCount),
  };
}

/** Returns the deepest taxon of a record's prediction with confidence >= `minPercent`, or the root. */
export function getCalledTaxon(taxonomy: Taxonomy, calls: Calls, record: number, minPercent: number): number {
  const { parents, depths, height } = taxonomy;
  let taxon = calls.taxa[record];
  while (taxon !== ROOT && calls.confidence[record * height + depths[taxon] - 1] < minPercent) {
    taxon = parents[taxon];
  }
  return taxon;
}

/** Returns the calls of `records`, without a method's own arrays. A negative entry is a negated `Reason`. */
export function selectCalls(calls: Calls, records: ArrayLike<number>, height: number): Calls {
  const selected = createEmptyCalls(records.length, height);
  const scores = calls.scores && (selected.scores = new Uint32Array(records.length * height));
  for (let index = 0; index < records.length; index++) {
    const record = records[index];
    selected.reasons[index] = record < 0 ? -record : calls.reasons[record];
    if (record < 0) continue;
    selected.taxa[index] = calls.taxa[record];
    copyTiedSpecies(calls, record, selected, index);
    for (let depth = 0; depth < height; depth++) {
      selected.confidence[index * height + depth] = calls.confidence[record * height + depth];
      if (scores) scores[index * height + depth] = calls.scores![record * height + depth];
    }
  }
  return selected;
}

/** Copies `calls` into `target`, from record `first` on. */
export function copyCalls(calls: Calls, target: Calls, first: number, height: number): void {
  target.taxa.set(calls.taxa, first);
  target.reasons.set(calls.reasons, first);
  target.confidence.set(calls.confidence, first * height);
  for (let record = 0; record < calls.taxa.length; record++)
    copyTiedSpecies(calls, record, target, first + record);
  if (calls.scores)
    (target.scores ??= new Uint32Array(target.confidence.length)).set(calls.scores, first * height);
}
