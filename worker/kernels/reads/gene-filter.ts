/** A Bloom filter of a marker reference's canonical 16-mers: two bits in one 32-bit word for each. */

const K: i32 = 16;
/** Consecutive k-mers that must be present, so that a false positive is not taken for the gene. */
const MIN_RUN: i32 = 3;

export let geneFilter: usize = 0;
let wordShift: u64 = 0;

/** The filter has 2^`wordBits` words. */
export function useGeneFilter(address: usize, wordBits: i32): void {
  geneFilter = address;
  wordShift = 64 - wordBits;
}

/** Set by `scanKmers`: the number of k-mers present. */
export let presentCount: i32 = 0;

/**
 * Visits each k-mer of `bases[0, length)`. Returns the start of the first run of `MIN_RUN` present k-mers, or
 * -1. Without `isComplete` it stops there.
 */
function scanKmers(bases: usize, length: i32, isAdding: bool, isComplete: bool): i32 {
  let forward: u32 = 0;
  let reverse: u32 = 0;
  let run = 0;
  let geneStart = -1;
  presentCount = 0;
  for (let position = 0; position < length; position++) {
    // A 0, C 1, T 2, G 3, so a complement differs in bit 1.
    const code = (<u32>(load<u8>(bases + position) >> 1)) & 3;
    forward = (forward << 2) | code;
    reverse = (reverse >> 2) | ((code ^ 2) << 30);
    if (position < K - 1) continue;
    const hash = (<u64>min(forward, reverse) + 1) * (((<u64>0x9e3779b9) << 32) | 0x7f4a7c15);
    const address = geneFilter + 4 * <usize>(hash >> wordShift);
    const bits: u32 = (1 << u32(hash >> 32)) | (1 << u32(hash >> 27));
    if (isAdding) store<u32>(address, load<u32>(address) | bits);
    run = (load<u32>(address) & bits) == bits ? run + 1 : 0;
    presentCount += i32(run > 0);
    if (run < MIN_RUN || geneStart >= 0) continue;
    geneStart = position + 2 - K - MIN_RUN;
    if (!isComplete) break;
  }
  return geneStart;
}

export function addGeneKmers(bases: usize, length: i32): void {
  scanKmers(bases, length, true, true);
}

/** Returns the offset of the first base that is in the gene, or -1, and sets `presentCount` for all k-mers. */
export function measureGene(bases: usize, length: i32): i32 {
  return scanKmers(bases, length, false, true);
}

/** Returns the offset of the first base that is in the gene if it is at most `maxOffset`, or -1. */
export function findGeneStart(bases: usize, length: i32, maxOffset: i32): i32 {
  return scanKmers(bases, min(length, maxOffset + K + MIN_RUN - 1), false, false);
}
