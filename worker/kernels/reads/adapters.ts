/** Adapter detection. A read longer than its insert continues into the sequencing adapter. */
import { createLaneMask } from './bases';

/** A shorter adapter prefix at the end of a read could match by chance. */
const MIN_ADAPTER_OVERLAP: i32 = 7;
/** Longer reads are not Illumina reads and are not searched. */
const MAX_READ_LENGTH: i32 = 1000;
const A: i8 = 65,
  C: i8 = 67,
  G: i8 = 71,
  T: i8 = 84;

function countMismatches(letters: v128, adapter: v128, laneMask: i32): i32 {
  return popcnt(i8x16.bitmask(i8x16.ne(letters, adapter)) & laneMask);
}

/** -1 in each lane where `letters` has `letter`. */
function matchLetter(letters: v128, letter: i8): v128 {
  return i8x16.eq(letters, i8x16.splat(letter));
}

/**
 * Returns a bit for each of 16 offsets where an adapter's first `MIN_ADAPTER_OVERLAP` bases, AGATCGG or
 * CTGTCTC, match with at most one mismatch.
 */
function findCandidateStarts(bases: usize): i32 {
  const b0 = v128.load(bases, 0),
    b1 = v128.load(bases, 1),
    b2 = v128.load(bases, 2),
    b5 = v128.load(bases, 5),
    b6 = v128.load(bases, 6);
  const common = i8x16.add(matchLetter(v128.load(bases, 3), T), matchLetter(v128.load(bases, 4), C));
  const truSeq = i8x16.add(
    i8x16.add(i8x16.add(matchLetter(b0, A), matchLetter(b1, G)), matchLetter(b2, A)),
    i8x16.add(matchLetter(b5, G), matchLetter(b6, G)),
  );
  const nextera = i8x16.add(
    i8x16.add(i8x16.add(matchLetter(b0, C), matchLetter(b1, T)), matchLetter(b2, G)),
    i8x16.add(matchLetter(b5, T), matchLetter(b6, C)),
  );
  // Each match counts -1, so the sign bit is set from 6 matches.
  return i8x16.bitmask(
    i8x16.add(i8x16.add(common, i8x16.min_s(truSeq, nextera)), i8x16.splat(<i8>(MIN_ADAPTER_OVERLAP - 2))),
  );
}

/**
 * Returns the start of an Illumina adapter, or `length` if there is none. One mismatch is allowed in a full
 * 16-base match.
 */
export function findAdapterStart(bases: usize, length: i32): i32 {
  if (length > MAX_READ_LENGTH) return length;
  // AGATCGGAAGAGCACA, AGATCGGAAGAGCGTC and CTGTCTCTTATACACA
  const truSeqRead1 = i8x16(65, 71, 65, 84, 67, 71, 71, 65, 65, 71, 65, 71, 67, 65, 67, 65);
  const truSeqRead2 = i8x16(65, 71, 65, 84, 67, 71, 71, 65, 65, 71, 65, 71, 67, 71, 84, 67);
  const nextera = i8x16(67, 84, 71, 84, 67, 84, 67, 84, 84, 65, 84, 65, 67, 65, 67, 65);
  for (let block = 0, end = length - MIN_ADAPTER_OVERLAP + 1; block < end; block += 16) {
    const candidateMask = inline.always(findCandidateStarts(bases + block));
    for (let starts = candidateMask & createLaneMask(end - block); starts; starts &= starts - 1) {
      const position = block + ctz(starts);
      const letters = v128.load(bases + position);
      const laneMask = createLaneMask(length - position);
      const truSeqMismatches = min(
        countMismatches(letters, truSeqRead1, laneMask),
        countMismatches(letters, truSeqRead2, laneMask),
      );
      if (min(truSeqMismatches, countMismatches(letters, nextera, laneMask)) <= i32(position + 16 <= length))
        return position;
    }
  }
  return length;
}
