/** Interleaves the byte strings of two mates. */

/**
 * Copies `count` strings from each source to `target`, alternating. Each source has u32 offsets at its `starts`.
 * Writes the 2 x `count` end offsets to `targetEnds`. It may read and write 15 bytes past the end.
 */
export function interleaveStrings(
  forward: usize,
  forwardStarts: usize,
  reverse: usize,
  reverseStarts: usize,
  count: u32,
  target: usize,
  targetEnds: usize,
): void {
  let length: u32 = 0;
  for (let index: u32 = 0; index < 2 * count; index++) {
    const bounds = select(reverseStarts, forwardStarts, index & 1) + 4 * (index >> 1);
    const source = select(reverse, forward, index & 1) + load<u32>(bounds);
    const byteCount = load<u32>(bounds, 4) - load<u32>(bounds);
    for (let offset: u32 = 0; offset < byteCount; offset += 16)
      v128.store(target + length + offset, v128.load(source + offset));
    store<u32>(targetEnds + 4 * index, (length += byteCount));
  }
}
