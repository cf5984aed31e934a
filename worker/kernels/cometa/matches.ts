/** Records the matches between a tile and the strings, and emits them as hits. */
import { MINIMIZERS_END } from './minimizers';
import { getRunColour, getRunEnd, GAP, setMarks, getMarkAddress, RUN_BYTES } from './shard';
import { consumePrefetch } from './tables';
import { k, getReversePosition, TILE, tile } from './tile';
import { Seed } from './seeds';

/** Consecutive k-mers of the read, which are consecutive in the strings and have one colour. */
@unmanaged
class Match {
  position: i32;
  count: u16;
  isForward: bool;
  colour: i32;
}

const MATCH_BYTES: usize = offsetof<Match>();

/** Matches are found unordered. A bit and an index at each match's first k-mer provide the sort order. */
const MATCH_BITS: usize = MINIMIZERS_END;
const MATCH_INDEXES: usize = MATCH_BITS + TILE / 8;
const MATCHES: usize = MATCH_INDEXES + 2 * TILE;
/** Output: triples of i32, (first k-mer position, k-mer count, colour). */
export const HITS: usize = MATCHES + MATCH_BYTES * TILE;
export const MATCHES_END: usize = HITS + 12 * TILE;

let matchCount: u32 = 0;
/** Set by `addSeedMatches`: the first matching k-mer. */
export let firstMatchedKmer: i32 = 0;

let isReadOnly = false;

/** A read-only search sets no marks, and reports only the matches whose first k-mer has one. */
export function setReadOnly(value: bool): void {
  isReadOnly = value;
}

export function clearMatches(): void {
  matchCount = 0;
  memory.fill(tile + MATCH_BITS, 0, TILE / 8);
}

function getMatch(kmer: i32): Match {
  return changetype<Match>(tile + MATCHES + MATCH_BYTES * <usize>load<u16>(tile + 2 * kmer, MATCH_INDEXES));
}

function addMatch(kmer: i32, position: i32, count: i32, isForward: bool, colour: i32): void {
  const address = tile + 4 * (kmer >> 5);
  const bits = load<i32>(address, MATCH_BITS);
  let match = changetype<Match>(tile + MATCHES + MATCH_BYTES * matchCount);
  // Two minimizers can lead to one match, and a k-mer that is its own reverse complement matches both ways.
  if ((bits >> kmer) & 1) {
    match = getMatch(kmer);
    if (<i32>match.count >= count) return;
  } else {
    store<i32>(address, bits | (1 << kmer), MATCH_BITS);
    store<u16>(tile + 2 * kmer, matchCount++, MATCH_INDEXES);
  }
  match.position = position;
  match.count = <u16>count;
  match.isForward = isForward;
  match.colour = colour;
}

/** Records the k-mers of the reference within an extended seed. Returns their end in the read, or 0. */
export function addSeedMatches(seed: Seed): i32 {
  const position = seed.position;
  const shift = seed.shift;
  const end = seed.end;
  const forward = seed.isForward;
  let first = seed.first;
  let from = first;
  let run = seed.run;
  while (getRunEnd(run) <= first) run += RUN_BYTES;
  for (; from < end; run += RUN_BYTES) {
    const to = min(end, getRunEnd(run));
    // Bases may agree across the end of a string, but no k-mer of the reference lies there.
    if (getRunColour(run) == GAP) {
      if (getRunEnd(run) > position) break;
      first = to;
    } else {
      addMatch(
        select(from + shift, getReversePosition(to - 1 + shift, k), forward),
        from,
        to - from,
        forward,
        getRunColour(run),
      );
    }
    from = to;
  }
  firstMatchedKmer = select(first + shift, getReversePosition(from - 1 + shift, k), forward);
  return select(firstMatchedKmer + from - first, 0, from > first);
}

function prefetchMarks(): void {
  let sum: u32 = 0;
  for (
    let address = tile + MATCHES, end = address + MATCH_BYTES * matchCount;
    address < end;
    address += MATCH_BYTES
  ) {
    const position = changetype<Match>(address).position;
    sum +=
      load<u32>(getMarkAddress(position)) +
      load<u32>(getMarkAddress(position + changetype<Match>(address).count - 1));
  }
  consumePrefetch(sum);
}

/**
 * Writes the matches as sorted hits, merging adjacent ones of one colour, and marks their k-mers as observed.
 */
export function emitHits(origin: i32): i32 {
  prefetchMarks();
  let hitCount = 0;
  let first = 0;
  let end = -1;
  let colour = GAP;
  for (let word = 0; word < TILE; word += 64) {
    for (let bits = load<u64>(tile + (word >> 3), MATCH_BITS); bits; bits &= bits - 1) {
      const kmer = word + <i32>ctz(bits);
      const match = getMatch(kmer);
      // A match that begins beyond its window can be found again from a later one.
      const overlap = max(0, end - kmer);
      const count = <i32>match.count - overlap;
      if (count <= 0) continue;
      const position = match.position + select(overlap, 0, match.isForward);
      if (!isReadOnly) setMarks(position, position + count);
      else if (!((load<u32>(getMarkAddress(position)) >> position) & 1)) continue;
      const isContiguous = (<i32>(kmer <= end)) & (<i32>(match.colour == colour));
      hitCount += 1 - isContiguous;
      first = select(first, kmer + overlap, isContiguous);
      end = kmer + overlap + count;
      colour = match.colour;
      const hit = tile + HITS + 12 * (hitCount - 1);
      store<i32>(hit, origin + first);
      store<i32>(hit, end - first, 4);
      store<i32>(hit, colour, 8);
    }
  }
  return hitCount;
}
