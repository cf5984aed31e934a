/**
 * The part of the index that is in memory.
 *
 * - strings: 2 bits per base. A k-mer's position is its first base.
 * - runs: pairs of i32, (end, colour), each starting at the previous run's end. GAP covers the last k - 1
 * bases of each string, where no k-mer starts.
 * - directory: for every 64th position, the run that contains it.
 * - marks: two u64 for every 64 positions. The first flags the k-mers observed in the sample, and the second
 * those observed more than once. While the tables are filled, the first flags the k-mers that need their own entry.
 */
import { getBitRangeMask } from './words';

export const GAP: i32 = -1;

export let strings: usize = 0;
export let runs: usize = 0;
export let directory: usize = 0;
export let marks: usize = 0;

export function useShard(
  stringsAddress: usize,
  runsAddress: usize,
  directoryAddress: usize,
  marksAddress: usize,
): void {
  strings = stringsAddress;
  runs = runsAddress;
  directory = directoryAddress;
  marks = marksAddress;
}

// A run is passed around as its address.
export const RUN_BYTES: usize = 8;

export function getRunStart(run: usize): i32 {
  return load<i32>(run - RUN_BYTES);
}

export function getRunEnd(run: usize): i32 {
  return load<i32>(run);
}

export function getRunColour(run: usize): i32 {
  return load<i32>(run, 4);
}

/** Returns the run that contains `position`, or one shortly before it. */
export function findNearbyRun(position: i32): usize {
  return runs + RUN_BYTES * load<u32>(directory + 4 * (position >>> 6));
}

export function findRun(position: i32): usize {
  let run = findNearbyRun(position);
  while (getRunEnd(run) <= position) run += RUN_BYTES;
  return run;
}

/** Returns the address of the u32 with the first mark of `position`. The second mark is 8 bytes further. */
export function getMarkAddress(position: i32): usize {
  return marks + 16 * (position >>> 6) + ((position >>> 3) & 4);
}

/** Sets the first mark of each position, or its second if it has the first. */
export function setMarks(from: i32, to: i32): void {
  for (let word = from & ~31; word < to; word += 32) {
    const address = getMarkAddress(word);
    const bits = getBitRangeMask(from - word, to - word) & ~load<u32>(address, 8);
    if (!bits) continue;
    const marked = load<u32>(address);
    const repeated = bits & (bits & ~marked ? atomic.or<u32>(address, bits) : marked);
    if (repeated) atomic.or<u32>(address, repeated, 8);
  }
}

export function countMarks(from: i32, to: i32): u32 {
  let count: u32 = 0;
  for (let word = from & ~31; word < to; word += 32) {
    count += popcnt(load<u32>(getMarkAddress(word)) & getBitRangeMask(from - word, to - word));
  }
  return count;
}

/**
 * Adds the first and second marks of the runs [first, end) to a pair of u32 for each colour. Only the runs near a mark
 * are read, because a small sample marks few.
 */
export function countMarksByColour(first: u32, end: u32, counts: usize): void {
  const endPosition = getRunStart(runs + RUN_BYTES * end);
  for (let word = getRunStart(runs + RUN_BYTES * first) & ~63; word < endPosition; word += 64) {
    let observed = load<u64>(getMarkAddress(word));
    if (!observed) continue;
    const repeated = load<u64>(getMarkAddress(word), 8);
    for (let run = findRun(word); observed; run += RUN_BYTES) {
      const length = getRunEnd(run) - word;
      const bits = observed & select<u64>(((<u64>1) << length) - 1, -1, length < 64);
      if (!bits) continue;
      const pair = counts + 8 * getRunColour(run);
      store<u64>(pair, load<u64>(pair) + (popcnt(bits) | (popcnt(bits & repeated) << 32)));
      observed ^= bits;
    }
  }
}

/** Adds the k-mers of the runs [first, end) to a u32 for each colour. */
export function countKmersByColour(first: u32, end: u32, counts: usize): void {
  for (let run = runs + RUN_BYTES * first; run < runs + RUN_BYTES * end; run += RUN_BYTES) {
    if (getRunColour(run) == GAP) continue;
    const address = counts + 4 * getRunColour(run);
    store<u32>(address, load<u32>(address) + getRunEnd(run) - getRunStart(run));
  }
}
