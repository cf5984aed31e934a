/**
 * revisions.bin lists the calls that sample-level inference changed, in one block for each block of calls.bin. Most
 * calls stay as they are, so this is much faster than rewriting them, and it preserves the method's own prediction.
 */
import type { Calls } from './calls.ts';

/** Parallel arrays with one entry per revised record, except `height`. */
export type CallRevisions = {
  /** One value: the row length of the per-rank arrays. */
  height: Uint8Array;
  records: Uint16Array | Uint32Array;
  taxa: Int32Array;
  reasons: Uint8Array;
  /** The ranks [fromDepth, toDepth) of the row get `percent` and `score`. The ranks below get confidence 0. */
  fromDepths: Uint8Array;
  toDepths: Uint8Array;
  percents: Uint8Array;
  /** 0 where the prediction, and so its row of scores, is unchanged. */
  scores: Uint16Array | Uint32Array;
};

/** Revises whichever arrays `calls` has. */
export function applyRevisions(calls: Partial<Calls>, revisions: CallRevisions): void {
  const { taxa, confidence, reasons, scores } = calls;
  const { records, fromDepths, toDepths } = revisions;
  const [height] = revisions.height;
  if (taxa) calls.unrevisedTaxa = taxa.slice();
  for (let i = 0; i < records.length; i++) {
    const record = records[i];
    if (taxa) taxa[record] = revisions.taxa[i];
    if (reasons) reasons[record] = revisions.reasons[i];
    for (let depth = fromDepths[i]; depth < height; depth++) {
      const isKept = depth < toDepths[i];
      if (confidence) confidence[record * height + depth] = isKept ? revisions.percents[i] : 0;
      if (scores && revisions.scores[i]) scores[record * height + depth] = isKept ? revisions.scores[i] : 0;
    }
  }
}
