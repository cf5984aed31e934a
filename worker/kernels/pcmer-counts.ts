// Counts the PC-mer features of one vector. The three rolling indices share a 64-bit word, 21 bits each,
// scaled by 4. A column is appended to `touchedList` on its first increment, without a branch because that
// test is unpredictable.

const LANE_BITS: u64 = 21;
const LANE_MASK: u32 = (1 << 21) - 1;

/** For each byte value: the top bit of each rolling index (u64), or all ones for an ambiguous base. */
let steps: usize = 0;
/**
 * For each of the 3 x 2^k features, the address of its column's count. Reverse-complement features may share
 * one.
 */
let countAddresses: usize = 0;
/** Counts by column; all zero between vectors. */
let counts: u32 = 0;
/** The addresses of the nonzero counts. One extra element is written past the end. */
let touchedList: usize = 0;
let k: u32 = 0;
let warmUp: u32 = 0;

let touchedListEnd: usize = 0;
let rollingIndices: u64 = 0;
/** Number of bases to skip before counting resumes. */
let remainingWarmUp: u32 = 0;

export function configureCounter(
  stepTable: usize,
  addressTable: usize,
  countTable: u32,
  listAddress: usize,
  kmerLength: u32,
  warmUpLength: u32,
): void {
  steps = stepTable;
  countAddresses = addressTable;
  counts = countTable;
  touchedList = touchedListEnd = listAddress;
  k = kmerLength;
  warmUp = warmUpLength;
}

function broadcastToLanes(bits: u64): u64 {
  return bits | (bits << LANE_BITS) | (bits << (2 * LANE_BITS));
}

/** Begins a sequence, with each rolling index at its midpoint. */
export function beginSequence(): void {
  rollingIndices = broadcastToLanes(2 << k);
  remainingWarmUp = warmUp;
}

/** Increments the count whose address is stored at `addressSlot`. Returns the new end of `touchedList`. */
function incrementCount(addressSlot: usize, end: usize): usize {
  const address = load<u32>(addressSlot);
  const previousCount = load<u32>(address);
  store<u32>(address, previousCount + 1);
  store<u32>(end, address);
  return end + 4 * <u32>(previousCount == 0);
}

/** Counts the next `length` bases of the current sequence. */
export function countBases(bases: usize, length: u32): void {
  const stepTable = steps;
  const purineTable = countAddresses;
  const aminoTable = purineTable + (4 << k);
  const strongTable = aminoTable + (4 << k);
  const indexMask = broadcastToLanes((4 << k) - 4);
  const basesEnd = bases + length;
  let state = rollingIndices;
  let end = touchedListEnd;
  let firstCounted = bases + remainingWarmUp;
  for (; bases < basesEnd; bases++) {
    const step = load<i64>(stepTable + 8 * <u32>load<u8>(bases));
    if (step < 0) {
      firstCounted = bases + 1 + warmUp;
      continue;
    }
    state = ((state >> 1) & indexMask) | step;
    if (bases < firstCounted) continue;
    end = incrementCount(purineTable + ((<u32>state) & LANE_MASK), end);
    end = incrementCount(aminoTable + ((<u32>(state >> LANE_BITS)) & LANE_MASK), end);
    end = incrementCount(strongTable + <u32>(state >> (2 * LANE_BITS)), end);
  }
  rollingIndices = state;
  touchedListEnd = end;
  remainingWarmUp = firstCounted > basesEnd ? <u32>(firstCounted - basesEnd) : 0;
}

function drainEntries<Element>(columns: usize, values: usize): void {
  const countsAddress = counts;
  for (let listCursor = touchedList, end = touchedListEnd; listCursor < end; listCursor += 4) {
    const address = load<u32>(listCursor);
    store<Element>(columns, (address - countsAddress) >> 2);
    store<Element>(values, load<u32>(address));
    store<u32>(address, 0);
    columns += sizeof<Element>();
    values += sizeof<Element>();
  }
}

/**
 * Ends the vector and writes its columns and values with `elementBytes` (2 or 4) each. Returns the entry
 * count.
 */
export function finishVector(columns: usize, values: usize, elementBytes: u32): u32 {
  if (elementBytes == 2) drainEntries<u16>(columns, values);
  else drainEntries<u32>(columns, values);
  const entryCount = (<u32>(touchedListEnd - touchedList)) >> 2;
  touchedListEnd = touchedList;
  return entryCount;
}
