/**
 * Smith-Waterman scores with affine gaps: one query (rows) against one target in each lane (columns).
 * T is i16 for eight lanes or i32 for four. Bases are codes 0 to 3, and 4 for anything else.
 *
 * `columns` is scratch of COLUMN bytes for each column from 0 to the longest target's length.
 * The functions below take offsets into it. Column 0 and the columns past a target's end match nothing.
 */

/** The best score of an alignment that ends in this column of the last row done. */
const SCORE = 0;
/** The best score in the next row of one that ends in a gap down this column. */
const GAP = 16;
/** Upper bound on the score that the remainder of the target can add. */
const REMAINING_BOUND = 32;
/** What each of the five codes scores against this column. */
const PROFILE = 48;
const COLUMN = 128;

const AMBIGUOUS = 4;
/** Rows per sweep. With more, their state does not fit in registers. */
const STRIP_ROWS = 4;

let match = 0;
let mismatch = 0;
let gapOpen = 0;
let gapExtend = 0;

export function setScoring(matchScore: i32, mismatchScore: i32, openCost: i32, extendCost: i32): void {
  match = matchScore;
  mismatch = mismatchScore;
  gapOpen = openCost;
  gapExtend = extendCost;
}

function splatSaturated<T>(value: i32): v128 {
  return v128.splat<T>(<T>(sizeof<T>() == 2 ? min(value, 32767) : value));
}

/**
 * Returns `score - cost`, saturated at 0. This bounds both gap scores, and therefore every cell, from below.
 */
function subtractGapOpen<T>(score: v128, cost: v128): v128 {
  return sizeof<T>() == 2 ? i16x8.sub_sat_u(score, cost) : i32x4.sub(i32x4.max_s(score, cost), cost);
}

/** `targets` holds an address and a length for each lane. */
function initializeColumns<T>(columns: usize, width: i32, targets: usize): void {
  const lanes = 16 / <i32>sizeof<T>();
  for (let lane = 0; lane < lanes; lane++) {
    const bases = load<usize>(targets + lane * 8);
    const length = load<i32>(targets + lane * 8, 4);
    for (let j = 0; j <= width; j++) {
      const address = columns + j * COLUMN + lane * sizeof<T>();
      store<T>(address, <T>(j > 0 && j <= length ? load<u8>(bases + j - 1) : AMBIGUOUS), SCORE);
      store<T>(
        address,
        <T>min(max(0, length - j) * match, sizeof<T>() == 2 ? 32767 : i32.MAX_VALUE),
        REMAINING_BOUND,
      );
    }
  }
  const matchScores = splatSaturated<T>(match);
  const mismatchScores = splatSaturated<T>(mismatch);
  for (let address = columns; address <= columns + width * COLUMN; address += COLUMN) {
    const codes = v128.load(address, SCORE);
    for (let code = 0; code < AMBIGUOUS; code++) {
      v128.store(
        address + code * 16,
        v128.bitselect(matchScores, mismatchScores, v128.eq<T>(codes, splatSaturated<T>(code))),
        PROFILE,
      );
    }
    v128.store(address + AMBIGUOUS * 16, mismatchScores, PROFILE);
  }
}

/**
 * Fills four rows between two columns, taking all to the left as 0. `codes` has a byte for each row.
 * The rows are written out one by one, because only locals stay in registers.
 */
function sweepStrip<T>(from: usize, to: usize, codes: u32, best: v128): v128 {
  const open = splatSaturated<T>(gapOpen);
  const extend = splatSaturated<T>(gapExtend);
  const code0: usize = (codes & 255) << 4;
  const code1: usize = ((codes >> 8) & 255) << 4;
  const code2: usize = ((codes >> 16) & 255) << 4;
  const code3: usize = (codes >> 24) << 4;
  const zero = i32x4.splat(0);
  // For each row: the score up and to the left, and that of a gap along the row.
  let corner0 = zero,
    corner1 = zero,
    corner2 = zero,
    corner3 = zero;
  let horizontalGap0 = zero,
    horizontalGap1 = zero,
    horizontalGap2 = zero,
    horizontalGap3 = zero;
  let address = from;
  do {
    let verticalGap = v128.load(address, GAP);

    let score = v128.max<T>(
      v128.max<T>(v128.add<T>(corner0, v128.load(address + code0, PROFILE)), horizontalGap0),
      verticalGap,
    );
    corner0 = v128.load(address, SCORE);
    best = v128.max<T>(best, score);
    let gap = subtractGapOpen<T>(score, open);
    horizontalGap0 = v128.max<T>(v128.sub<T>(horizontalGap0, extend), gap);
    verticalGap = v128.max<T>(v128.sub<T>(verticalGap, extend), gap);

    let diagonal = v128.add<T>(corner1, v128.load(address + code1, PROFILE));
    corner1 = score;
    score = v128.max<T>(v128.max<T>(diagonal, horizontalGap1), verticalGap);
    best = v128.max<T>(best, score);
    gap = subtractGapOpen<T>(score, open);
    horizontalGap1 = v128.max<T>(v128.sub<T>(horizontalGap1, extend), gap);
    verticalGap = v128.max<T>(v128.sub<T>(verticalGap, extend), gap);

    diagonal = v128.add<T>(corner2, v128.load(address + code2, PROFILE));
    corner2 = score;
    score = v128.max<T>(v128.max<T>(diagonal, horizontalGap2), verticalGap);
    best = v128.max<T>(best, score);
    gap = subtractGapOpen<T>(score, open);
    horizontalGap2 = v128.max<T>(v128.sub<T>(horizontalGap2, extend), gap);
    verticalGap = v128.max<T>(v128.sub<T>(verticalGap, extend), gap);

    diagonal = v128.add<T>(corner3, v128.load(address + code3, PROFILE));
    corner3 = score;
    score = v128.max<T>(v128.max<T>(diagonal, horizontalGap3), verticalGap);
    best = v128.max<T>(best, score);
    gap = subtractGapOpen<T>(score, open);
    horizontalGap3 = v128.max<T>(v128.sub<T>(horizontalGap3, extend), gap);
    v128.store(address, v128.max<T>(v128.sub<T>(verticalGap, extend), gap), GAP);
    v128.store(address, score, SCORE);
    address += COLUMN;
  } while (address <= to);
  return best;
}

/** Returns whether, in any lane, matching all remaining bases after this cell would exceed `best`. */
function canExceedBest<T>(address: usize, queryBound: v128, best: v128): bool {
  const upperBound = v128.add<T>(
    v128.load(address, SCORE),
    v128.min<T>(v128.load(address, REMAINING_BOUND), queryBound),
  );
  return v128.any_true(v128.gt<T>(upperBound, best));
}

/**
 * Raises `scores`, which must hold scores of valid alignments or 0. With `band` 0 they become optimal: only
 * cells that cannot exceed the best score are skipped. A cell that can exceed it has an upper-left neighbour
 * that can, so the window moves right by at most one column per row. A non-zero `band` is the half-width
 * searched around the diagonal.
 */
function alignLanes<T>(
  query: usize,
  length: i32,
  targets: usize,
  width: i32,
  band: i32,
  columns: usize,
  scores: usize,
): void {
  initializeColumns<T>(columns, width, targets);
  const zero = i32x4.splat(0);
  let best = v128.load(scores);
  let first = 0;
  let last = width;
  for (let j = 0; j <= width; j++) {
    v128.store(columns + j * COLUMN, zero, SCORE);
    v128.store(columns + j * COLUMN, zero, GAP);
  }
  for (let row = 0; row < length; row += STRIP_ROWS) {
    if (band) {
      const centre = <i32>((<i64>row * width) / length);
      first = max(0, centre - band);
      last = min(width, centre + band);
    } else {
      const queryBound = splatSaturated<T>((length - row) * match);
      while (first <= last && !canExceedBest<T>(columns + first * COLUMN, queryBound, best)) first++;
      if (first > last) break;
      for (; !canExceedBest<T>(columns + last * COLUMN, queryBound, best); last--) {
        // Clear the column: the window may return to it, and must not read a score from an earlier row.
        v128.store(columns + last * COLUMN, zero, SCORE);
        v128.store(columns + last * COLUMN, zero, GAP);
      }
      last = min(width, last + STRIP_ROWS);
    }
    best = sweepStrip<T>(columns + first * COLUMN, columns + last * COLUMN, load<u32>(query + row), best);
  }
  v128.store(scores, best);
}

/** The query must be followed by three ambiguous codes, which fill its last strip. */
export function align16(
  query: usize,
  length: i32,
  targets: usize,
  width: i32,
  band: i32,
  columns: usize,
  scores: usize,
): void {
  alignLanes<i16>(query, length, targets, width, band, columns, scores);
}

export function align32(
  query: usize,
  length: i32,
  targets: usize,
  width: i32,
  band: i32,
  columns: usize,
  scores: usize,
): void {
  alignLanes<i32>(query, length, targets, width, band, columns, scores);
}
