import type { Calls } from '../../../classifier/calls.ts';

type CountArray = Uint16Array | Uint32Array;

/** The per-record arrays that CoMeta stores in addition to `Calls`. */
export type CometaCalls = Calls & {
  scores: CountArray;
  /** Runner-up of each record: the best unselected group at the deepest rank that had one. */
  runnerUps: Int32Array;
  /** Two per record: the span count of its prediction, then that of its runner-up. */
  spanCounts: CountArray;
  /** Pairs of (start, end): bases that the group's k-mers cover, counted along the first mate and then the second. */
  spans: CountArray;
  /**
   * Present only if the rule stores match lists: per record, (group, score, `Outcome`) for every compared
   * group that contains one of its k-mers. Parents precede their children.
   */
  listStarts?: Uint32Array;
  lists?: Uint32Array;
};

export const LIST_WORDS = 3;

/** Bit flags. `matched`: the score reached the cut-off. `followed`: the descent continued into the group. */
export const Outcome = { matched: 1, followed: 2 } as const;

/**
 * Returns offsets into `spans`. For record r, the prediction's spans start at offsets[2r] and the runner-up's
 * at offsets[2r + 1].
 */
export function computeSpanOffsets({ spanCounts }: CometaCalls): Uint32Array {
  const offsets = new Uint32Array(spanCounts.length + 1);
  spanCounts.forEach((count, i) => (offsets[i + 1] = offsets[i] + 2 * count));
  return offsets;
}
