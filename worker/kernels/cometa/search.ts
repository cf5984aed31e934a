/**
 * Finds every k-mer of a tile that the shard contains.
 *
 * Each segment is a lane with a cursor. A round probes one minimizer per lane; where the strings match the
 * read, the cursor skips the whole match. Each step of a round runs for all lanes before the next, so that
 * their cache misses overlap. Lists grow by adding 0 or 1, which avoids mispredicted branches.
 */
import { addSeedMatches, firstMatchedKmer, clearMatches, emitHits, MATCHES_END } from './matches';
import { findLeftMinimizer, findLeftWindowEnd, findLowestRank, hashCores } from './minimizers';
import { extendSeed, Seed } from './seeds';
import { findNearbyRun, strings } from './shard';
import {
  consumePrefetch,
  prefetchAll,
  getFingerprint,
  getFirstSite,
  hasOverflowed,
  hasMinimizerOverflow,
  getKmerBucket,
  getMinimizerBucket,
  getNextKmerBucket,
  findMatchingSlots,
} from './tables';
import {
  encodeLetters,
  findSegments,
  k,
  getKmerKey,
  m,
  getMinimizerKey,
  MAX_SEGMENTS,
  SEGMENTS,
  TILE,
  tile,
} from './tile';
import { getBitRangeMask } from './words';

/** A hash table lookup for the bases at `anchor`. */
@unmanaged
class Probe {
  bucket: usize;
  /** The low half of the key. */
  key: u32;
  anchor: i32;
  lane: Lane;
}

/** A segment, and the probe for the minimizer of its current window. */
@unmanaged
class Lane extends Probe {
  /** First k-mer of the current window, first k-mer of the next round, and end of the segment. */
  cursor: i32;
  next: i32;
  end: i32;
  /** A bit for each k-mer of the window that has not been found. */
  missing: u32;
}

const PROBE_BYTES: usize = offsetof<Probe>();
const LANE_BYTES: usize = offsetof<Lane>();
const SEED_BYTES: usize = offsetof<Seed>();

const LANES: usize = MATCHES_END;
const KMER_PROBES: usize = LANES + LANE_BYTES * MAX_SEGMENTS;
/** Address lists: the probes with a fingerprint match, and those whose bucket lacks room for all of its keys. */
const CANDIDATE_PROBES: usize = KMER_PROBES + PROBE_BYTES * TILE;
const OVERFLOW_PROBES: usize = CANDIDATE_PROBES + 4 * TILE + 4;
const SEEDS: usize = OVERFLOW_PROBES + 4 * TILE + 4;
const SEEDS_FULL: usize = SEEDS + 256 * SEED_BYTES;
export const SEARCH_END: usize = SEEDS_FULL + 16 * SEED_BYTES;
/** Bytes of the strings, to either side of a site, that a match is likely to read. */
const PREFETCH_RADIUS_BYTES: usize = 20;

/** Advances each lane to its next window and drops finished lanes. Returns the new end of the lanes. */
function advanceLanes(lanesEnd: usize): usize {
  let activeEnd = tile + LANES;
  for (let address = activeEnd; address < lanesEnd; address += LANE_BYTES) {
    const cursor = changetype<Lane>(address).next;
    const end = changetype<Lane>(address).end;
    const rank = findLowestRank(cursor);
    const anchor = findLeftMinimizer(cursor, rank);
    const next = min(end, findLeftWindowEnd(cursor, rank, anchor));
    const key = getMinimizerKey(anchor);
    const lane = changetype<Lane>(activeEnd);
    lane.bucket = getMinimizerBucket(key);
    lane.key = <u32>key;
    lane.anchor = anchor;
    lane.lane = lane;
    lane.cursor = cursor;
    lane.next = next;
    lane.end = end;
    lane.missing = (1 << (next - cursor)) - 1;
    activeEnd += select<usize>(LANE_BYTES, 0, cursor < end);
  }
  return activeEnd;
}

/** The first of CANDIDATE_PROBES whose seeds have not been listed. */
let nextCandidate: usize = 0;

/** Lists the seeds of as many candidates as fit, and prefetches their strings. Returns the seeds' end. */
function listSeeds(candidatesEnd: usize): usize {
  const first = tile + SEEDS;
  let end = first;
  let candidate = nextCandidate;
  for (; candidate < candidatesEnd && end < tile + SEEDS_FULL; candidate += 4) {
    const probe = load<Probe>(candidate);
    let slots = findMatchingSlots(probe.bucket, getFingerprint(probe.key));
    do {
      const site = getFirstSite(probe.bucket, slots);
      changetype<Seed>(end).position = site >> 1;
      changetype<Seed>(end).isForward = !((site ^ probe.key) & 1);
      changetype<Seed>(end).probe = changetype<usize>(probe);
      end += SEED_BYTES;
    } while ((slots &= slots - 1));
  }
  nextCandidate = candidate;
  let sum: u32 = 0;
  for (let address = first; address < end; address += SEED_BYTES) {
    const bases = strings + (changetype<Seed>(address).position >>> 2);
    sum += <u32>load<u8>(bases - PREFETCH_RADIUS_BYTES) + load<u8>(bases, PREFETCH_RADIUS_BYTES);
  }
  consumePrefetch(sum);
  return end;
}

/** Keeps the seeds that extend to a k-mer, and prefetches their runs. Returns their end. */
function extendSeeds(seedsEnd: usize, length: i32): usize {
  const first = tile + SEEDS;
  let end = first;
  for (let address = first; address < seedsEnd; address += SEED_BYTES) {
    const probe = changetype<Probe>(changetype<Seed>(address).probe);
    const position = changetype<Seed>(address).position;
    const isForward = changetype<Seed>(address).isForward;
    const anchor = probe.anchor;
    const cursor = probe.lane.cursor;
    const limit = probe.lane.end;
    const seed = changetype<Seed>(end);
    seed.probe = changetype<usize>(probe);
    end += SEED_BYTES * inline.always(extendSeed(seed, anchor, length, position, isForward, cursor, limit));
  }
  for (let address = first; address < end; address += SEED_BYTES)
    changetype<Seed>(address).run = findNearbyRun(changetype<Seed>(address).first);
  prefetchAll(first, end, SEED_BYTES);
  return end;
}

/** Records the matches of the candidates, and moves their lanes past them. */
function extendCandidates(candidatesEnd: usize, wholeKmers: bool): void {
  const length = select(k, m, wholeKmers);
  for (nextCandidate = tile + CANDIDATE_PROBES; nextCandidate < candidatesEnd;) {
    const end = extendSeeds(listSeeds(candidatesEnd), length);
    for (let address = tile + SEEDS; address < end; address += SEED_BYTES) {
      const seed = changetype<Seed>(address);
      const probe = changetype<Probe>(seed.probe);
      const lane = probe.lane;
      if (!(lane.missing & select<u32>(1 << (probe.anchor - lane.cursor), -1, wholeKmers))) continue;
      const matchEnd = inline.always(addSeedMatches(seed));
      if (!matchEnd) continue;
      lane.missing &= ~getBitRangeMask(min(firstMatchedKmer - lane.cursor, 31), matchEnd - lane.cursor);
      // A match may begin beyond the window, and the k-mers in between must still be probed.
      lane.next = max(lane.next, select(matchEnd, 0, firstMatchedKmer <= lane.next));
    }
  }
}

/** Resolves the minimizer of each lane. Returns the end of the lanes in OVERFLOW_PROBES. */
function resolveMinimizers(lanesEnd: usize): usize {
  prefetchAll(tile + LANES, lanesEnd, LANE_BYTES);
  let candidate = tile + CANDIDATE_PROBES;
  let overflow = tile + OVERFLOW_PROBES;
  for (let address = tile + LANES; address < lanesEnd; address += LANE_BYTES) {
    const bucket = changetype<Lane>(address).bucket;
    const fingerprint = getFingerprint(changetype<Lane>(address).key);
    store<usize>(candidate, address);
    store<usize>(overflow, address);
    candidate += select<usize>(4, 0, findMatchingSlots(bucket, fingerprint));
    overflow += 4 * hasMinimizerOverflow(bucket, fingerprint);
  }
  extendCandidates(candidate, false);
  return overflow;
}

/** Creates a probe for each missing k-mer of a window whose minimizer overflowed. Returns the probes' end. */
function probeKmers(overflowEnd: usize): usize {
  let end = tile + KMER_PROBES;
  for (let overflow = tile + OVERFLOW_PROBES; overflow < overflowEnd; overflow += 4) {
    const lane = load<Lane>(overflow);
    for (let missing = lane.missing; missing; missing &= missing - 1, end += PROBE_BYTES) {
      const probe = changetype<Probe>(end);
      const anchor = lane.cursor + <i32>ctz(missing);
      const key = getKmerKey(anchor);
      probe.bucket = getKmerBucket(key);
      probe.key = <u32>key;
      probe.anchor = anchor;
      probe.lane = lane;
    }
  }
  return end;
}

/** A k-mer that is not in its bucket may be in the next, if the bucket is full. */
function resolveKmers(probesEnd: usize): void {
  const first = tile + KMER_PROBES;
  while (probesEnd > first) {
    prefetchAll(first, probesEnd, PROBE_BYTES);
    let candidate = tile + CANDIDATE_PROBES;
    for (let address = first; address < probesEnd; address += PROBE_BYTES) {
      const probe = changetype<Probe>(address);
      store<usize>(candidate, address);
      candidate += select<usize>(4, 0, findMatchingSlots(probe.bucket, getFingerprint(probe.key)));
    }
    extendCandidates(candidate, true);
    let remainingEnd = first;
    for (let address = first; address < probesEnd; address += PROBE_BYTES) {
      const probe = changetype<Probe>(address);
      const isMissing = (probe.lane.missing >> (probe.anchor - probe.lane.cursor)) & 1;
      const isChained = isMissing & (<u32>hasOverflowed(probe.bucket));
      v128.store(remainingEnd, v128.load(address));
      changetype<Probe>(remainingEnd).bucket = getNextKmerBucket(probe.bucket);
      remainingEnd += PROBE_BYTES * isChained;
    }
    probesEnd = remainingEnd;
  }
}

/** Searches `length` letters that start at `origin` in their batch. Returns the number of hits. */
export function searchTile(origin: i32, length: i32): i32 {
  encodeLetters(length);
  hashCores(length);
  clearMatches();
  let lanesEnd = tile + LANES;
  for (let segment = 0, count = findSegments(length); segment < count; segment++, lanesEnd += LANE_BYTES) {
    changetype<Lane>(lanesEnd).next = load<i32>(tile + 8 * segment, SEGMENTS);
    changetype<Lane>(lanesEnd).end = load<i32>(tile + 8 * segment, SEGMENTS + 4);
  }
  while ((lanesEnd = advanceLanes(lanesEnd)) > tile + LANES)
    resolveKmers(probeKmers(resolveMinimizers(lanesEnd)));
  return emitHits(origin);
}
