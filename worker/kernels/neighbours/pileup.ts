/**
 * A pile-up has a row for each of up to 32 candidates and a column for each base of the read. A set of rows is
 * a bit mask. Every `out` is an array of f64.
 */
import { createLaneMask } from '../reads/bases';

/** The reference does not reach the base, or one of the two is ambiguous. */
export const UNKNOWN: u8 = 0;
export const MATCH: u8 = 1;
/** A substitution, or a gap of any length. */
export const DIFFERENT: u8 = 2;

/**
 * A site is a column in which some row differs. It stores the masks of matching and differing rows (u32
 * each), and its mismatch rate (f64): the fraction of covering rows that differ.
 */
const SITE_BYTES: i32 = 16;
const RESCALE: f64 = 1e-200;

let sites: usize = 0;
let sitesEnd: usize = 0;

function findLanesWithState(states: v128, state: u8): i32 {
  return i8x16.bitmask(i8x16.eq(states, i8x16.splat(state)));
}

function getMismatchRate(site: usize): f64 {
  return load<f64>(site, 8);
}

/** For 16 columns: eight vectors at `planes`, whose lanes are the eight bytes of each column's site. */
function transposeColumns(rows: usize, stride: i32, count: i32, planes: usize): void {
  for (let first = 0; first < 32; first += 8, planes += 16) {
    let matching = i8x16.splat(0);
    let differing = matching;
    for (let row = min(count, first + 8) - 1; row >= first; row--) {
      const states = v128.load(rows + row * stride);
      // A true lane is -1, so this shifts a bit in.
      matching = i8x16.sub(i8x16.add(matching, matching), i8x16.eq(states, i8x16.splat(MATCH)));
      differing = i8x16.sub(i8x16.add(differing, differing), i8x16.eq(states, i8x16.splat(DIFFERENT)));
    }
    v128.store(planes, matching);
    v128.store(planes, differing, 64);
  }
}

function mergeFourVectors(vectors: usize): v128 {
  const half = v128.or(v128.load(vectors), v128.load(vectors, 16));
  return v128.or(half, v128.or(v128.load(vectors, 32), v128.load(vectors, 48)));
}

/**
 * Lists the sites. Writes the columns that some row covers, the sum of all rates, and the sites that no row
 * matches. `out` also serves as 128 bytes of scratch.
 */
export function findSites(rows: usize, stride: i32, count: i32, length: i32, list: usize, out: usize): void {
  sites = sitesEnd = list;
  let columnCount = 0;
  let totalRate: f64 = 0;
  let unmatchedColumnCount = 0;
  for (let offset = 0; offset < length; offset += 16) {
    transposeColumns(rows + offset, stride, count, out);
    const matched = ~findLanesWithState(mergeFourVectors(out), 0) & createLaneMask(length - offset);
    const differed = ~findLanesWithState(mergeFourVectors(out + 64), 0) & createLaneMask(length - offset);
    columnCount += popcnt(matched | differed);
    unmatchedColumnCount += popcnt(differed & ~matched);
    for (let lanes = differed; lanes; lanes &= lanes - 1) {
      let site: u64 = 0;
      for (let plane = 7; plane >= 0; plane--) site = (site << 8) | load<u8>(out + ctz(lanes) + (plane << 4));
      store<u64>(sitesEnd, site);
      store<f64>(sitesEnd, <f64>popcnt(site >> 32) / <f64>popcnt(site), 8);
      totalRate += getMismatchRate(sitesEnd);
      sitesEnd += SITE_BYTES;
    }
  }
  store<f64>(out, columnCount);
  store<f64>(out, totalRate, 8);
  store<f64>(out, unmatchedColumnCount, 16);
}

/**
 * Writes the number of columns that row `rowIndex` covers, its differences, and the summed rates of the sites
 * that it does not cover.
 */
export function summariseRow(row: usize, rowIndex: i32, length: i32, out: usize): void {
  let covered = 0;
  let differences = 0;
  for (let offset = 0; offset < length; offset += 16) {
    const states = v128.load(row + offset);
    covered += popcnt(~findLanesWithState(states, UNKNOWN) & createLaneMask(length - offset));
    differences += popcnt(findLanesWithState(states, DIFFERENT) & createLaneMask(length - offset));
  }
  let uncoveredRate: f64 = 0;
  for (let site = sites; covered < length && site < sitesEnd; site += SITE_BYTES) {
    if (!(((load<u32>(site) | load<u32>(site, 4)) >> rowIndex) & 1)) uncoveredRate += getMismatchRate(site);
  }
  store<f64>(out, covered);
  store<f64>(out, differences, 8);
  store<f64>(out, uncoveredRate, 16);
}

/**
 * Scores the read against the profile of the rows in `members`. Writes the likelihood (a mantissa, and the
 * number of times it was divided by 1e-200), the number of sites that no member matches, the same weighted by
 * the frequency of the read's base among all rows, and the number of sites where members disagree.
 */
export function scoreProfile(members: u32, out: usize): void {
  let likelihood: f64 = 1;
  let rescaled = 0;
  let unexplained = 0;
  let weightedUnexplained: f64 = 0;
  let variable = 0;
  for (let site = sites; site < sitesEnd; site += SITE_BYTES) {
    const matching = popcnt(load<u32>(site) & members);
    const differing = popcnt(load<u32>(site, 4) & members);
    const matchRate = 1 - getMismatchRate(site);
    // The frequency over all rows is a pseudocount, so that no base has probability 0.
    likelihood *= (<f64>matching + 0.02 + 0.98 * matchRate) / <f64>(matching + differing + 1);
    if (likelihood < RESCALE) {
      likelihood /= RESCALE;
      rescaled++;
    }
    const isUnexplained = i32(matching == 0) & i32(differing != 0);
    unexplained += isUnexplained;
    weightedUnexplained += <f64>isUnexplained * matchRate;
    variable += i32(matching != 0) & i32(differing != 0);
  }
  store<f64>(out, likelihood);
  store<f64>(out, rescaled, 8);
  store<f64>(out, unexplained, 16);
  store<f64>(out, weightedUnexplained, 24);
  store<f64>(out, variable, 32);
}

/**
 * Counts the sites at which the read matches a row of `matchingMask`, and every covering row of `otherMask`
 * differs.
 */
export function countExclusiveMatches(matchingMask: u32, otherMask: u32): i32 {
  let exclusiveCount = 0;
  for (let site = sites; site < sitesEnd; site += SITE_BYTES) {
    const matching = load<u32>(site);
    exclusiveCount +=
      i32((matching & matchingMask) != 0) &
      i32((matching & otherMask) == 0) &
      i32((load<u32>(site, 4) & otherMask) != 0);
  }
  return exclusiveCount;
}

/** Returns the score of the best-scoring interval of a row. */
export function scoreBestInterval(row: usize, length: i32, matchScore: f64, mismatchScore: f64): f64 {
  let best: f64 = 0;
  let score: f64 = 0;
  for (let offset = 0; offset < length; offset++) {
    const state = load<u8>(row + offset);
    score = max(0, score + (state == MATCH ? matchScore : state == DIFFERENT ? mismatchScore : 0));
    best = max(best, score);
  }
  return best;
}
