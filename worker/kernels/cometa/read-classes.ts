/** Assigns each record of a batch to its read class. classifier/read-classes.ts defines the keys and sums. */
import { MATCH_BYTES, matches, scoreSpecies, SpeciesMatch } from './species';
import { findCommonAncestor, getTaxon } from './taxa';

/** Values of `CandidateKind`. */
const OTHER: i32 = 0;
const BEST: i32 = 1;
const CLADE: i32 = 2;
const CHANCE_BIN: i32 = 10;
/** Five u32 for each key word. */
const SUM_BYTES: usize = 20;

const MAX_CANDIDATES: i32 = 12;
/** A match is significant if a random read has at most this probability of matching the species as well. */
const MAX_CHANCE_PROBABILITY: f64 = 1e-3;

// The arrays of `BatchClasses`.
let keyStarts: usize = 0;
let keys: usize = 0;
let sums: usize = 0;
let recordClasses: usize = 0;
export let candidateScoreEnd: usize = 0;
export let classCount: i32 = 0;
/** Open addressing: class index + 1, or 0. */
let slots: usize = 0;
let slotBits: i32 = 0;
/** The addresses of the current record's candidate matches. */
let candidates: usize = 0;

export function useClasses(
  recordCount: i32,
  keyStartsAddress: usize,
  keysAddress: usize,
  sumsAddress: usize,
  recordClassesAddress: usize,
  candidateScores: usize,
  slotsAddress: usize,
  candidatesAddress: usize,
): void {
  keyStarts = keyStartsAddress;
  keys = keysAddress;
  sums = sumsAddress;
  recordClasses = recordClassesAddress;
  candidateScoreEnd = candidateScores;
  slots = slotsAddress;
  // At most 4 x `recordCount` slots, of which at most half are used.
  slotBits = 33 - clz(recordCount);
  candidates = candidatesAddress;
  classCount = 0;
  store<u32>(keyStarts, 0);
  memory.fill(slots, 0, 4 << slotBits);
}

/** Whether `matchedKmers` is improbable for a random read, which has `expectedKmers` matching k-mers on average. */
function isSignificantMatch(matchedKmers: i32, expectedKmers: f64): bool {
  if (<f64>matchedKmers >= 8 * (expectedKmers + 2)) return true;
  if (expectedKmers >= 0.25) return <f64>matchedKmers >= expectedKmers + 5 * sqrt(expectedKmers) + 6;
  // Each further k-mer either extends a match, with probability 1/4, or starts another.
  let probability = expectedKmers;
  for (let i = 1; i < matchedKmers; i++) probability *= 0.25 + expectedKmers;
  return probability <= MAX_CHANCE_PROBABILITY;
}

/** Bin b has the match rates from 0.2 / sqrt(2)^b. */
function getRateBin(score: f64, length: f64): i32 {
  let bin = 0;
  for (let bound = 25 * score * score; bin < CHANCE_BIN && bound < length * length; bound *= 2) bin++;
  return bin;
}

function getCandidate(index: i32): SpeciesMatch {
  return load<SpeciesMatch>(candidates + 4 * index);
}

/**
 * Lists the matches with at least half of `bestScore` by descending score, up to one more than MAX_CANDIDATES.
 * Returns their count.
 */
function rankCandidates(matchesEnd: usize, bestScore: i32): i32 {
  let count = 0;
  for (let address = matches; address < matchesEnd; address += MATCH_BYTES) {
    const score = changetype<SpeciesMatch>(address).score;
    if (score < bestScore - score) continue;
    let index = count;
    for (; index > 0 && getCandidate(index - 1).score < score; index--)
      store<SpeciesMatch>(candidates + 4 * index, getCandidate(index - 1));
    store<usize>(candidates + 4 * index, address);
    count = min(count + 1, MAX_CANDIDATES + 1);
  }
  return count;
}

/** Fills `candidates` and their `words` of the key, in ascending order of species. Returns their count. */
function selectCandidates(matchesEnd: usize, bestScore: i32, words: usize): i32 {
  const rankedCount = rankCandidates(matchesEnd, bestScore);
  if (rankedCount > MAX_CANDIDATES && getCandidate(MAX_CANDIDATES).score == bestScore) {
    let clade = getCandidate(0).species;
    for (let address = matches; address < matchesEnd; address += MATCH_BYTES) {
      const match = changetype<SpeciesMatch>(address);
      if (match.score == bestScore) clade = findCommonAncestor(clade, match.species);
    }
    store<i32>(words, 4 * clade + CLADE);
    return 1;
  }
  const count = min(rankedCount, MAX_CANDIDATES);
  for (let i = 0; i < count; i++) {
    const match = getCandidate(i);
    const word = 4 * match.species + select(BEST, OTHER, match.score == bestScore);
    let index = i;
    for (; index > 0 && load<i32>(words + 4 * (index - 1)) > word; index--) {
      store<i32>(words + 4 * index, load<i32>(words + 4 * (index - 1)));
      store<SpeciesMatch>(candidates + 4 * index, getCandidate(index - 1));
    }
    store<i32>(words + 4 * index, word);
    store<SpeciesMatch>(candidates + 4 * index, match);
  }
  return count;
}

function getKeyStart(classIndex: i32): i32 {
  return load<i32>(keyStarts + 4 * classIndex);
}

/** Returns the class of the `wordCount` words that follow the last class's key. They become a class if they are new. */
function internClass(wordCount: i32): i32 {
  const start = getKeyStart(classCount);
  const key = keys + 4 * start;
  let hash: u32 = 0;
  for (let i = 0; i < wordCount; i++) hash = (rotl(hash, 15) ^ load<u32>(key + 4 * i)) * 0x2c1b3c6d + 1;
  let slot = hash >> (32 - slotBits);
  for (; load<i32>(slots + 4 * slot); slot = (slot + 1) & ((1 << slotBits) - 1)) {
    const classIndex = load<i32>(slots + 4 * slot) - 1;
    if (getKeyStart(classIndex + 1) - getKeyStart(classIndex) != wordCount) continue;
    const other = keys + 4 * getKeyStart(classIndex);
    let difference = 0;
    for (let i = 0; i < wordCount; i++) difference |= load<i32>(key + 4 * i) ^ load<i32>(other + 4 * i);
    if (!difference) return classIndex;
  }
  memory.fill(sums + SUM_BYTES * start, 0, SUM_BYTES * wordCount);
  store<i32>(slots + 4 * slot, ++classCount);
  store<i32>(keyStarts + 4 * classCount, start + wordCount);
  return classCount - 1;
}

function addToSums(address: usize, values: v128): void {
  v128.store(address, i32x4.add(v128.load(address), values));
}

function appendPair(first: i32, second: i32): void {
  store<i32>(candidateScoreEnd, first);
  store<i32>(candidateScoreEnd, second, 4);
  candidateScoreEnd += 8;
}

/** Adds the current record, which has `length` bases from `firstSequence`. */
export function addRecordClass(record: i32, firstSequence: i32, length: i32, k: i32): void {
  const matchesEnd = matches + MATCH_BYTES * scoreSpecies(firstSequence, k);
  store<u32>(recordClasses + 4 * record, 0);
  if (matchesEnd == matches) return;
  let best = changetype<SpeciesMatch>(matches);
  for (let address = matches + MATCH_BYTES; address < matchesEnd; address += MATCH_BYTES)
    if (changetype<SpeciesMatch>(address).score > best.score) best = changetype<SpeciesMatch>(address);
  const key = keys + 4 * getKeyStart(classCount);
  const isSignificant = isSignificantMatch(
    best.matchedKmers,
    <f64>length * getTaxon(best.species).kmerDensity,
  );
  store<i32>(key, isSignificant ? getRateBin(<f64>best.score, <f64>length) : CHANCE_BIN);
  const candidateCount = selectCandidates(matchesEnd, best.score, key + 4);
  const classIndex = internClass(1 + candidateCount);

  let address = sums + SUM_BYTES * getKeyStart(classIndex);
  store<u64>(address, load<u64>(address) + (((<u64>length) << 32) | 1));
  store<u32>(address, load<u32>(address, 8) + 1, 8);
  if (candidateCount > 1) appendPair(length, candidateCount);
  for (let i = 0; i < candidateCount; i++) {
    const match = getCandidate(i);
    address += SUM_BYTES;
    addToSums(address, v128.load(changetype<usize>(match), offsetof<SpeciesMatch>('score')));
    store<i32>(address, load<i32>(address, 16) + match.breakCount, 16);
    if (candidateCount > 1) appendPair(match.species, match.score);
  }
  store<u32>(recordClasses + 4 * record, 2 * (classIndex + 1) + i32(candidateCount > 1));
}
