/** Approximate primer matching, with Myers' bit-vector algorithm for edit distance. */

/** Followed by a match mask (u32) for each letter, indexed by its low five bits. */
@unmanaged
export class Primer {
  length: i32;
  maxDistance: i32;
  isReverse: i32;
  padding: i32;
}

export const PRIMER_BYTES: usize = offsetof<Primer>() + 4 * 32;

/** A shorter part of a primer at the end of a read could match by chance. */
const MIN_PARTIAL_LENGTH: i32 = 8;

/** The edit distance of the site that `findPrimerEnd` last returned. */
export let primerDistance: i32 = 0;

function getMatchMask(primer: Primer, address: usize): u32 {
  return load<u32>(changetype<usize>(primer) + 4 * (load<u8>(address) & 31), offsetof<Primer>());
}

/** Counts mismatches between the primer's last `length` bases and the read's bases before `end`, up to `limit`. */
function countMismatches(primer: Primer, end: usize, length: i32, limit: i32): i32 {
  let mismatches = 0;
  for (let i = 1; i <= length && mismatches <= limit; i++)
    mismatches += (~getMatchMask(primer, end - i) >> (primer.length - i)) & 1;
  return mismatches;
}

/** Returns the end of the best site in `bases[0, length)` within `maxDistance` edits, or 0 if there is none. */
export function findPrimerEnd(primer: Primer, bases: usize, length: i32, maxDistance: i32): i32 {
  const topBit = primer.length - 1;
  let positive: u32 = ~0;
  let negative: u32 = 0;
  let distance = primer.length;
  let bestDistance = maxDistance + 1;
  let bestEnd = 0;
  for (let position = 0; position < length; position++) {
    const matches = getMatchMask(primer, bases + position);
    const vertical = matches | negative;
    const horizontal = (((matches & positive) + positive) ^ positive) | matches;
    const increases = negative | ~(horizontal | positive);
    const decreases = positive & horizontal;
    distance += <i32>((increases >> topBit) & 1) - <i32>((decreases >> topBit) & 1);
    positive = (decreases << 1) | ~(vertical | (increases << 1));
    negative = (increases << 1) & vertical;
    if (distance < bestDistance) {
      bestDistance = distance;
      bestEnd = position + 1;
    } else if (bestDistance <= 1 && bestEnd) break;
  }
  primerDistance = bestDistance;
  if (bestDistance == 0 || bestEnd == 0) return bestEnd;
  // A substitution in the primer's last bases ties with their deletion, and is more likely.
  for (let end = max(bestEnd, primer.length); end <= min(length, bestEnd + bestDistance); end++)
    if (countMismatches(primer, bases + end, primer.length, bestDistance) <= bestDistance) return end;
  return bestEnd;
}

/** Returns the length of the longest proper suffix of the primer with which the read begins, or 0. */
export function findPartialPrimerEnd(primer: Primer, bases: usize, length: i32): i32 {
  for (let end = min(length, primer.length - 1); end >= MIN_PARTIAL_LENGTH; end--)
    if (countMismatches(primer, bases + end, end, 0) == 0) return end;
  return 0;
}
