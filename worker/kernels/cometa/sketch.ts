/** Samples k-mers by their hash (FracMinHash), so that every genome with a k-mer makes the same choice. */
import { encodeLetters, findSegments, getReversePosition, k, PACKED, SEGMENTS, tile } from './tile';
import { getBaseMask, loadFullWord, loadWord } from './words';

/** The hash covers the middle bases of a k-mer, as many as fit one word. */
function getCoreLength(): i32 {
  return k <= 28 ? k : 26 + (k & 1);
}

/**
 * Writes three u32 for each k-mer of the tile whose 32-bit hash is below `maxHash`: the low and high half of the
 * canonical k-mer, and its position in the tile. Returns their count.
 */
export function sampleKmers(length: i32, maxHash: u32, output: usize): i32 {
  encodeLetters(length);
  const packed = tile + PACKED;
  const coreLength = getCoreLength();
  const coreMask = getBaseMask(coreLength);
  const coreOffset = (k - coreLength) >> 1;
  let count = 0;
  for (let segment = 0, segmentCount = findSegments(length); segment < segmentCount; segment++) {
    const end = load<i32>(tile + 8 * segment, SEGMENTS + 4);
    for (let position = load<i32>(tile + 8 * segment, SEGMENTS); position < end; position++) {
      const reverse = getReversePosition(position, k);
      const core = min(
        loadWord(packed, position + coreOffset) & coreMask,
        loadWord(packed, reverse + coreOffset) & coreMask,
      );
      if (<u32>(((core + 1) * 0x9e3779b97f4a7c15) >> 32) >= maxHash) continue;
      const mask = getBaseMask(k);
      store<u64>(
        output + 12 * count,
        min(loadFullWord(packed, position) & mask, loadFullWord(packed, reverse) & mask),
      );
      store<i32>(output + 12 * count++, position, 8);
    }
  }
  return count;
}
