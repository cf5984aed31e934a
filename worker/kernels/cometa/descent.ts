/** The paper's assignment step: from the top rank down, a read moves to the child that matches it best. */
import { mergeRecordMates, openRecord, starts, unmergeMates } from './covers';
import {
  findIntervals,
  findUniqueTaxon,
  getSlotTaxon,
  Interval,
  INTERVAL_BYTES,
  intervals,
  scoreGroups,
} from './groups';
import { sampleProbes, scoreProbes } from './probes';
import { addRecordClass } from './read-classes';
import { getTaxon, height, NONE, ROOT, taxonCount } from './taxa';

/** Values of `Reason` in contract/data/result.ts. */
const TOO_SHORT: u8 = 1;
const NO_MATCH: u8 = 2;
const TIE: u8 = 3;
const LOW_COMPLEXITY: u8 = 4;
/** Bits of `Outcome` in methods/cometa/score/calls.ts. */
const MATCHED: i32 = 1;
const FOLLOWED: i32 = 2;
const LIST_ENTRY_BYTES: usize = 12;
const PROBE_ROW_BYTES: usize = 28;

// The fields of `Rule` in methods/cometa/score/rule.ts.
let k: i32 = 0;
let stride: i32 = 0;
let seed: i32 = 0;
let cutoff: f64 = 0;
let followsTies = false;
let breaksTies = false;
let compareOnly = false;
let stopsAtCutoff = false;
let filtersLowComplexity = false;
let mergesMates = false;
let storesMatchLists = false;
let assignsClasses = false;

export function useRule(
  kmerLength: i32,
  strideLength: i32,
  tieSeed: i32,
  cutoffPercent: f64,
  isFollowingTies: bool,
  isBreakingTies: bool,
  isCompareOnly: bool,
  isStoppingAtCutoff: bool,
  isFiltering: bool,
  isMergingMates: bool,
  isStoringLists: bool,
  isAssigningClasses: bool,
): void {
  k = kmerLength;
  stride = strideLength;
  seed = tieSeed;
  cutoff = cutoffPercent;
  followsTies = isFollowingTies;
  breaksTies = isBreakingTies;
  compareOnly = isCompareOnly;
  stopsAtCutoff = isStoppingAtCutoff;
  filtersLowComplexity = isFiltering;
  mergesMates = isMergingMates;
  storesMatchLists = isStoringLists;
  assignsClasses = isAssigningClasses;
}

// The arrays of `CometaCalls`, with 32-bit counts. All must start as zeros, except the spans and lists.
let taxa: usize = 0;
let confidence: usize = 0;
let reasons: usize = 0;
let scores: usize = 0;
let runnerUps: usize = 0;
let spanCounts: usize = 0;
let listStarts: usize = 0;
let lists: usize = 0;
export let spanEnd: usize = 0;
export let listEnd: usize = 0;

export function useCalls(
  taxaAddress: usize,
  confidenceAddress: usize,
  reasonsAddress: usize,
  scoresAddress: usize,
  runnerUpsAddress: usize,
  spanCountsAddress: usize,
  spans: usize,
  listStartsAddress: usize,
  listsAddress: usize,
): void {
  taxa = taxaAddress;
  confidence = confidenceAddress;
  reasons = reasonsAddress;
  scores = scoresAddress;
  runnerUps = runnerUpsAddress;
  spanCounts = spanCountsAddress;
  spanEnd = spans;
  listStarts = listStartsAddress;
  listEnd = lists = listsAddress;
}

// The arrays of `Margins`. Only `stepScores` is written unless the rule merges mates; it may be `scores`.
let lengths: usize = 0;
let stepScores: usize = 0;
let runnerUpScores: usize = 0;
let probeRows: usize = 0;

export function useMargins(
  lengthsAddress: usize,
  scoresAddress: usize,
  runnerUpScoresAddress: usize,
  probes: usize,
): void {
  lengths = lengthsAddress;
  stepScores = scoresAddress;
  runnerUpScores = runnerUpScoresAddress;
  probeRows = probes;
}

/** Pairs of (slot, score), from `scoreGroups`. */
let results: usize = 0;
let mergeBuffer: usize = 0;
let probeBuffer: usize = 0;

export function useWorkBuffers(resultsAddress: usize, mergeAddress: usize, probeAddress: usize): void {
  results = resultsAddress;
  mergeBuffer = mergeAddress;
  probeBuffer = probeAddress;
}

// State of the current record.
let recordIndex: i32 = 0;
/** Minimum score that reaches the cut-off. */
let minMatchScore: i32 = 0;
/** Set by `chooseChild`: the highest score, the next highest, and the number of children with the highest. */
let lastBestScore: i32 = 0;
let lastSecondScore: i32 = 0;
let lastTieCount: i32 = 0;
let runnerUpGroup: i32 = ROOT;

function mixHash(state: u32, value: u32): u32 {
  state = (state ^ value) * 0x85ebca6b;
  state = (state ^ (state >> 15)) * 0xc2b2ae35;
  return state ^ (state >> 13);
}

/** A hash in [0, `count`), so the choice is independent of batch size and thread count. */
function pickTiedIndex(count: u32, group: i32): u32 {
  return mixHash(mixHash(mixHash(mixHash(0, seed), recordIndex), group), count) % count;
}

function getResultTaxon(index: i32): i32 {
  return getSlotTaxon(load<i32>(results + 8 * index));
}

function getResultScore(index: i32): i32 {
  return load<i32>(results + 8 * index, 4);
}

/** Appends the children just scored to the match list, and descends into each followed branch. */
function appendMatchList(matchCount: i32, child: i32, branchScore: i32): void {
  const minFollowedScore = compareOnly ? minMatchScore : branchScore;
  const first = listEnd;
  for (let i = 0; i < matchCount; i++, listEnd += LIST_ENTRY_BYTES) {
    const score = getResultScore(i);
    const isFollowed = score >= minFollowedScore || getResultTaxon(i) == child;
    store<i32>(listEnd, getResultTaxon(i));
    store<i32>(listEnd, score, 4);
    store<i32>(listEnd, (score >= minMatchScore ? MATCHED : 0) | (isFollowed ? FOLLOWED : 0), 8);
  }
  for (let entry = first, end = listEnd; entry < end; entry += LIST_ENTRY_BYTES) {
    if (load<i32>(entry, 4) < minFollowedScore) continue;
    for (let branch = load<i32>(entry); branch != NONE;) branch = chooseChild(branch);
  }
}

/** Returns the selected child of `group`, or NONE. Tied branches are followed only to fill the match lists. */
function chooseChild(group: i32): i32 {
  const parent = getTaxon(group);
  const matchCount = scoreGroups(parent.firstChild, parent.endChild, parent.childLevel, results);
  let bestScore = 0;
  let secondScore = 0;
  let tieCount = 0;
  let winnerIndex = NONE;
  let runnerUpIndex = NONE;
  for (let i = 0; i < matchCount; i++) {
    const score = getResultScore(i);
    if (score > bestScore) {
      secondScore = bestScore;
      runnerUpIndex = winnerIndex;
      bestScore = score;
      winnerIndex = i;
      tieCount = 0;
    } else if (score > secondScore) {
      secondScore = score;
      runnerUpIndex = i;
    }
    if (score == bestScore) tieCount++;
  }
  if (compareOnly || (stopsAtCutoff && bestScore < minMatchScore)) tieCount = 0;
  if (tieCount > 1 && breaksTies) {
    const firstTiedIndex = winnerIndex;
    for (let skipCount = pickTiedIndex(tieCount, group); skipCount;)
      if (getResultScore(++winnerIndex) == bestScore) skipCount--;
    if (winnerIndex != firstTiedIndex) runnerUpIndex = firstTiedIndex;
    tieCount = 1;
  }
  const child = tieCount == 1 ? getResultTaxon(winnerIndex) : NONE;
  const rejectedIndex = tieCount == 1 ? runnerUpIndex : winnerIndex;
  const rejectedGroup = rejectedIndex == NONE ? runnerUpGroup : getResultTaxon(rejectedIndex);
  if (storesMatchLists)
    appendMatchList(matchCount, child, tieCount > 1 && followsTies ? bestScore : i32.MAX_VALUE);
  lastBestScore = bestScore;
  lastSecondScore = secondScore;
  lastTieCount = tieCount;
  runnerUpGroup = rejectedGroup;
  return child;
}

/** Descends while the current record has exactly one best child, and writes its scores from index `row`. */
function descendGroups(row: i32): i32 {
  let group = ROOT;
  for (let child = chooseChild(group); child != NONE; child = chooseChild(group)) {
    group = child;
    const index = row + getTaxon(group).depth - 1;
    store<i32>(stepScores + 4 * index, lastBestScore);
    if (!mergesMates) continue;
    store<i32>(runnerUpScores + 4 * index, lastSecondScore);
    const runnerUp = lastSecondScore ? runnerUpGroup : 0;
    const runnerUpEnd = lastSecondScore ? getTaxon(runnerUp).end : 0;
    scoreProbes(
      group,
      getTaxon(group).end,
      runnerUp,
      runnerUpEnd,
      <f32>taxonCount,
      probeRows + PROBE_ROW_BYTES * index,
    );
  }
  return group;
}

/** Writes the paper's scores, summed over both mates, for a `group` that was chosen from the merged read. */
function sumOverMates(group: i32, row: i32): void {
  unmergeMates();
  for (; group != ROOT; group = getTaxon(group).parent) {
    const taxon = getTaxon(group);
    scoreGroups(taxon.slot, taxon.slot + 1, taxon.childLevel - 1, results);
    store<i32>(scores + 4 * (row + taxon.depth - 1), getResultScore(0));
  }
}

/** Appends the spans that `group` covers, and writes their count at `countAddress`. Returns the covered base count. */
function addSpans(group: i32, origin: i32, countAddress: usize): i32 {
  const end = findIntervals(getTaxon(group).slot, 1, getTaxon(group).childLevel - 1);
  let coveredBaseCount = 0;
  let span = spanEnd;
  for (let address = intervals; address < end; address += INTERVAL_BYTES, span += 8) {
    const interval = changetype<Interval>(address);
    store<i32>(span, interval.start - origin);
    store<i32>(span, interval.end - origin, 4);
    coveredBaseCount += interval.end - interval.start;
  }
  store<u32>(countAddress, (span - spanEnd) >> 3);
  spanEnd = span;
  return coveredBaseCount;
}

function getStart(sequence: i32): i32 {
  return load<i32>(starts + 4 * sequence);
}

function getUnmatchedReason(first: i32, end: i32): u8 {
  for (let sequence = first; sequence < end; sequence++)
    if (getStart(sequence + 1) - getStart(sequence) >= k) return NO_MATCH;
  return TOO_SHORT;
}

/** Writes the match rate at each of the `depth` ranks from index `row`. */
function writeConfidence(row: i32, depth: i32, score: i32, length: i32): void {
  let percent = <u8>((100 * <f64>score) / <f64>length);
  for (let index = row + depth - 1; index >= row; index--) {
    // A rank that the descent skipped inherits the score of the rank below.
    if (load<i32>(scores + 4 * index) > score) {
      score = load<i32>(scores + 4 * index);
      percent = <u8>((100 * <f64>score) / <f64>length);
    }
    store<i32>(scores + 4 * index, score);
    store<u8>(confidence + index, percent);
  }
}

/** Returns the record's length. */
function classifyRecord(record: i32, mates: i32): i32 {
  const first = record * mates;
  const start = getStart(first);
  const totalLength = getStart(first + mates) - start;
  const isLowComplexity = openRecord(first, first + mates, k, stride, filtersLowComplexity, mergesMates);
  if (assignsClasses) addRecordClass(record, first, totalLength, k);
  let length = totalLength;
  if (mergesMates) {
    sampleProbes(first, first + mates, k, probeBuffer);
    length = mergeRecordMates(first, mates, mergeBuffer);
    store<i32>(lengths + 4 * record, length);
  }
  minMatchScore = <i32>ceil((cutoff * <f64>length) / 100 - 1e-9);
  runnerUpGroup = ROOT;
  lastTieCount = 0;
  // Most genomic reads match a single taxon, and so have the same score at every rank above it.
  const uniqueTaxon =
    storesMatchLists || stopsAtCutoff || compareOnly || mergesMates ? NONE : findUniqueTaxon();
  const row = record * height;
  const taxon = uniqueTaxon == NONE ? descendGroups(row) : getTaxon(uniqueTaxon).enclosingGroup;
  if (mergesMates && mates > 1) sumOverMates(taxon, row);
  if (taxon != ROOT)
    writeConfidence(row, getTaxon(taxon).depth, addSpans(taxon, start, spanCounts + 8 * record), length);
  if (runnerUpGroup != ROOT) addSpans(runnerUpGroup, start, spanCounts + 8 * record + 4);
  if (lastTieCount > 1) store<u8>(reasons + record, TIE);
  else if (taxon == ROOT && !(compareOnly && lastBestScore >= max(1, minMatchScore)))
    store<u8>(reasons + record, isLowComplexity ? LOW_COMPLEXITY : getUnmatchedReason(first, first + mates));
  store<i32>(taxa + 4 * record, taxon);
  store<i32>(runnerUps + 4 * record, runnerUpGroup);
  if (storesMatchLists) store<u32>(listStarts + 4 * record, (listEnd - lists) >> 2, 4);
  return totalLength;
}

/** `firstRecord` is the batch's index in its sample. Returns the length of the longest record. */
export function classifyRecords(firstRecord: i32, count: i32, mates: i32): i32 {
  let maxLength = 0;
  for (let record = 0; record < count; record++) {
    recordIndex = firstRecord + record;
    maxLength = max(maxLength, classifyRecord(record, mates));
  }
  return maxLength;
}
