/** Compares a read with the strings around a position that a hash table suggests. */
import { strings } from './shard';
import { getReversePosition, k, PACKED, tile } from './tile';
import { loadWord, WORD_BASES } from './words';

/** A position in the strings whose fingerprint matches a probe's. */
@unmanaged
export class Seed {
  /** The address of the run that contains `first`, or of one shortly before it. */
  run: usize;
  probe: usize;
  position: i32;
  isForward: bool;
  /** Set by `extendSeed`: a position in the packed read minus that in the strings, and the k-mers that agree there. */
  shift: i32;
  first: i32;
  end: i32;
}

function countMatchingForward(readPosition: i32, stringPosition: i32, maxLength: i32): i32 {
  let matchedLength = 0;
  let wordMatchLength: i32;
  do {
    const difference =
      loadWord(tile + PACKED, readPosition + matchedLength) ^
      loadWord(strings, stringPosition + matchedLength);
    wordMatchLength = min(WORD_BASES, (<i32>ctz(difference)) >> 1);
    matchedLength += wordMatchLength;
  } while ((<i32>(wordMatchLength == WORD_BASES)) & (<i32>(matchedLength < maxLength)));
  return min(maxLength, matchedLength);
}

function countMatchingBackward(readPosition: i32, stringPosition: i32, maxLength: i32): i32 {
  // The read is addressed from a word earlier, so that its positions stay positive.
  const read = tile + PACKED - WORD_BASES / 4;
  let matchedLength = 0;
  let wordMatchLength: i32;
  do {
    const difference =
      loadWord(read, readPosition - matchedLength) ^
      loadWord(strings, stringPosition - matchedLength - WORD_BASES);
    wordMatchLength = min(WORD_BASES, (<i32>clz(difference << (64 - 2 * WORD_BASES))) >> 1);
    matchedLength += wordMatchLength;
  } while ((<i32>(wordMatchLength == WORD_BASES)) & (<i32>(matchedLength < maxLength)));
  return min(maxLength, matchedLength);
}

/**
 * Aligns the `length` bases at `anchor` in the read with `position` in the strings, and writes to `seed` the k-mers of
 * the read's [lowest, limit) that agree on that diagonal. Returns 1 if there are any, and otherwise 0.
 */
export function extendSeed(
  seed: Seed,
  anchor: i32,
  length: i32,
  position: i32,
  forward: bool,
  lowest: i32,
  limit: i32,
): i32 {
  const readPosition = select(anchor, getReversePosition(anchor, length), forward);
  const basesBefore = anchor - lowest;
  const basesAfter = limit + k - 1 - anchor - length;
  const matchedLength = countMatchingForward(
    readPosition,
    position,
    length + select(basesAfter, basesBefore, forward),
  );
  const end = position + matchedLength - k + 1;
  const first =
    position - countMatchingBackward(readPosition, position, select(basesBefore, basesAfter, forward));
  seed.position = position;
  seed.isForward = forward;
  seed.shift = readPosition - position;
  seed.first = first;
  seed.end = end;
  return (<i32>(matchedLength >= length)) & (<i32>(end > first));
}
