/** Edit distance between similar sequences, by furthest-reaching diagonals (Ukkonen 1985), with traceback. */

export const MAX_EDIT_DISTANCE = 24;
export const Edit = { substitution: 0, insertion: 1, deletion: 2 } as const;

/** A range of a byte array, with a view for comparing four bases at a time. */
export interface SequenceRange {
  bases: Uint8Array;
  view: DataView;
  start: number;
  length: number;
}

export function createRange(bases: Uint8Array): SequenceRange {
  const view = new DataView(bases.buffer, bases.byteOffset, bases.length);
  return { bases, view, start: 0, length: bases.length };
}

/** Returns how many bases are equal from `query[queryOffset]` and `target[targetOffset]` on. */
export function countMatches(
  query: SequenceRange,
  queryOffset: number,
  target: SequenceRange,
  targetOffset: number,
): number {
  const limit = Math.min(query.length - queryOffset, target.length - targetOffset);
  const a = query.start + queryOffset;
  const b = target.start + targetOffset;
  const queryView = query.view;
  const targetView = target.view;
  let count = 0;
  for (; count + 4 <= limit; count += 4) {
    const difference = queryView.getInt32(a + count) ^ targetView.getInt32(b + count);
    if (difference) return count + (Math.clz32(difference) >> 3);
  }
  while (count < limit && query.bases[a + count] === target.bases[b + count]) count++;
  return count;
}

const ROW_WIDTH = 2 * MAX_EDIT_DISTANCE + 3;
const CENTRE = MAX_EDIT_DISTANCE + 1;
const UNREACHED = -(2 ** 20);

/** Aligns a query to a target from end to end. The edits of the last alignment stay until the next. */
export class EditAligner {
  /** By edit: its `Edit` kind, and its offsets in the query and the target. An insertion is in the query. */
  readonly kinds = new Uint8Array(MAX_EDIT_DISTANCE);
  readonly queryOffsets = new Int32Array(MAX_EDIT_DISTANCE);
  readonly targetOffsets = new Int32Array(MAX_EDIT_DISTANCE);
  /** By distance and diagonal (query offset minus target offset): the furthest query offset reached. */
  private readonly furthest = new Int32Array((MAX_EDIT_DISTANCE + 1) * ROW_WIDTH).fill(UNREACHED);

  /** Returns the edit distance, or -1 if it exceeds `maxDistance`. */
  align(query: SequenceRange, target: SequenceRange, maxDistance: number): number {
    const { furthest } = this;
    const lastDiagonal = query.length - target.length;
    if (Math.abs(lastDiagonal) > maxDistance) return -1;
    furthest[CENTRE] = countMatches(query, 0, target, 0);
    for (let distance = 0, row = CENTRE; ;) {
      if (furthest[row + lastDiagonal] >= query.length) {
        this.traceBack(distance, lastDiagonal);
        return distance;
      }
      if (++distance > maxDistance) return -1;
      row += ROW_WIDTH;
      for (let diagonal = -distance; diagonal <= distance; diagonal++) {
        const above = row - ROW_WIDTH + diagonal;
        const offset = Math.max(furthest[above] + 1, furthest[above - 1] + 1, furthest[above + 1]);
        const isUseful =
          Math.abs(diagonal - lastDiagonal) <= maxDistance - distance &&
          offset >= 0 &&
          offset <= query.length &&
          offset - diagonal <= target.length;
        furthest[row + diagonal] = isUseful
          ? offset + countMatches(query, offset, target, offset - diagonal)
          : UNREACHED;
      }
    }
  }

  private traceBack(distance: number, diagonal: number): void {
    const { furthest } = this;
    for (let edit = distance - 1; edit >= 0; edit--) {
      const above = edit * ROW_WIDTH + CENTRE + diagonal;
      const offset = Math.max(furthest[above] + 1, furthest[above - 1] + 1, furthest[above + 1]);
      let kind: number = Edit.deletion;
      if (offset === furthest[above] + 1) kind = Edit.substitution;
      else if (offset === furthest[above - 1] + 1) kind = Edit.insertion;
      if (kind !== Edit.substitution) diagonal += kind === Edit.insertion ? -1 : 1;
      this.kinds[edit] = kind;
      this.queryOffsets[edit] = kind === Edit.deletion ? offset : offset - 1;
      this.targetOffsets[edit] = this.queryOffsets[edit] - diagonal;
    }
  }
}
