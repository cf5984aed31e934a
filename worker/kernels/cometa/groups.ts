/** Computes match scores from covers. Slots are numbered so that the children of a group are contiguous. */
import { Cover, COVER_BYTES, covers, coversEnd, hasBitset } from './covers';
import { findTaxonLowerBound } from './species';
import { NONE } from './taxa';

/** A range of bases covered by the same subset of up to 32 groups. */
@unmanaged
export class Interval {
  start: i32;
  end: i32;
  groups: u32;
}

export const INTERVAL_BYTES: usize = offsetof<Interval>();

/** By slot: its taxon, and the end of that taxon's clade. */
let slotClades: usize = 0;
/** By taxon and level: the slot of the group that contains it, or NONE. */
let taxonSlots: usize = 0;
let levels: i32 = 0;

export function useGroups(clades: usize, slots: usize, levelCount: i32): void {
  slotClades = clades;
  taxonSlots = slots;
  levels = levelCount;
}

export function getSlotTaxon(slot: i32): i32 {
  return load<i32>(slotClades + 8 * slot);
}

export let intervals: usize = 0;

export function useIntervals(address: usize): void {
  intervals = address;
}

/** Returns the taxon if every matching k-mer of the record belongs to that taxon only; otherwise NONE. */
export function findUniqueTaxon(): i32 {
  const first = changetype<Cover>(covers);
  if (coversEnd == covers || load<i32>(first.colour) != 1) return NONE;
  let sampled: u32 = 0;
  for (let address = covers; address < coversEnd; address += COVER_BYTES) {
    if (changetype<Cover>(address).colour != first.colour) return NONE;
    sampled |= changetype<Cover>(address).sampled;
  }
  return sampled ? load<i32>(first.colour, 4) : NONE;
}

/** Set by `findIntervals`: the groups that pass the stride, and the first later slot that may match. */
let sampledGroups: u32 = 0;
let nextSlot: i32 = 0;

/** Returns a bit for each of the `count` slots from `first` that contains one of the colour's taxa. */
function computeGroupMask(colour: usize, first: i32, count: i32, level: i32): u32 {
  const from = load<i32>(slotClades + 8 * first);
  const to = load<i32>(slotClades + 8 * (first + count - 1), 4);
  const end = colour + 4 + 4 * load<i32>(colour);
  let groups: u32 = 0;
  for (let address = findTaxonLowerBound(colour + 4, end, from); address < end; address += 4) {
    const taxon = load<i32>(address);
    const slot = load<i32>(taxonSlots + 4 * (taxon * levels + level));
    if (slot == NONE) continue;
    if (taxon >= to) {
      nextSlot = min(nextSlot, slot);
      break;
    }
    groups |= 1 << (slot - first);
    // Skip the group's remaining taxa, which set the same bit.
    const cladeEnd = load<i32>(slotClades + 8 * slot, 4);
    if (load<i32>(end - 4) < cladeEnd) break;
    if (load<i32>(address, 4) < cladeEnd) address = findTaxonLowerBound(address + 4, end, cladeEnd) - 4;
  }
  return groups;
}

/** Finds the intervals of the `count` slots from `first`, and returns their end. */
export function findIntervals(first: i32, count: i32, level: i32): usize {
  const slotMask = (<u32>-1) >> (32 - count);
  let interval = changetype<Interval>(intervals - INTERVAL_BYTES);
  let start = 0;
  let coveredEnd = -1;
  let previousGroups: u32 = 0;
  let sampled: u32 = 0;
  nextSlot = i32.MAX_VALUE;
  for (let address = covers, end = coversEnd; address < end; address += COVER_BYTES) {
    const cover = changetype<Cover>(address);
    const groups = cover.bitset
      ? (<u32>(load<u64>(cover.bitset + (first >> 3)) >> (first & 7))) & slotMask
      : computeGroupMask(cover.colour, first, count, level);
    if (!groups) continue;
    sampled |= groups & cover.sampled;
    // All ones where a new interval begins. Branches would be mispredicted half the time.
    const startMask = -((<i32>(groups != previousGroups)) | (<i32>(cover.start > coveredEnd)));
    interval = changetype<Interval>(changetype<usize>(interval) + (INTERVAL_BYTES & startMask));
    start += (cover.start - start) & startMask;
    coveredEnd = max(coveredEnd & ~startMask, cover.end);
    previousGroups = groups;
    interval.start = start;
    interval.end = coveredEnd;
    interval.groups = groups;
  }
  sampledGroups = sampled;
  if (hasBitset) nextSlot = first + count;
  return changetype<usize>(interval) + INTERVAL_BYTES;
}

/** Counts the covered bases of the four groups selected by `bits`. */
function countCoveredBases(end: usize, bits: v128): v128 {
  let coveredEnd = i32x4.splat(0);
  let total = i32x4.splat(0);
  for (let address = intervals; address < end; address += INTERVAL_BYTES) {
    const isMember = i32x4.eq(v128.and(v128.load32_splat(address, offsetof<Interval>('groups')), bits), bits);
    const from = i32x4.max_s(
      coveredEnd,
      v128.and(isMember, v128.load32_splat(address, offsetof<Interval>('start'))),
    );
    coveredEnd = i32x4.max_s(
      coveredEnd,
      v128.and(isMember, v128.load32_splat(address, offsetof<Interval>('end'))),
    );
    total = i32x4.add(total, i32x4.sub(coveredEnd, from));
  }
  return total;
}

/**
 * Scores the current record against the slots [first, end), the children of one group. Writes a pair of i32,
 * (slot, score), for each match and returns the match count. `results` needs 32 bytes of padding.
 */
export function scoreGroups(first: i32, end: i32, level: i32, results: usize): i32 {
  const scores = results + 8 * (end - first) + 8;
  let matchCount = 0;
  for (; first < end; first = nextSlot) {
    const intervalsEnd = findIntervals(first, min(32, end - first), level);
    for (let remaining = sampledGroups; remaining;) {
      const lowestBit = (<i32>ctz(remaining)) & ~3;
      v128.store(scores, countCoveredBases(intervalsEnd, i32x4.shl(i32x4(1, 2, 4, 8), lowestBit)));
      for (let lane = 0; lane < 4; lane++) {
        store<i32>(results + 8 * matchCount, first + lowestBit + lane);
        store<i32>(results + 8 * matchCount, load<i32>(scores + 4 * lane), 4);
        matchCount += (remaining >> (lowestBit + lane)) & 1;
      }
      remaining &= ~(15 << lowestBit);
    }
  }
  return matchCount;
}
