/**
 * Shortens a message without changing its CRC-32. The CRC's polynomial divides x^300 + x^155 + x^117 + x^89 +
 * 1, and so the same in x^128, where a term is one 16-byte block. A block can therefore be dropped if it is
 * XORed into the blocks 145, 183, 211 and 300 positions after it.
 */

/**
 * Writes each block of [offset, endOffset) as the block at `inputOffset` XOR its four source blocks, located relative
 * to the matching block at `sourceOffset`.
 */
export function foldBlocks(offset: usize, endOffset: usize, inputOffset: usize, sourceOffset: usize): void {
  for (
    let readOffset = sourceOffset - 300 * 16;
    offset < endOffset;
    offset += 16, inputOffset += 16, readOffset += 16
  ) {
    const far = v128.xor(v128.load(readOffset), v128.load(readOffset, 89 * 16));
    const near = v128.xor(v128.load(readOffset, 117 * 16), v128.load(readOffset, 155 * 16));
    v128.store(offset, v128.xor(v128.load(inputOffset), v128.xor(far, near)));
  }
}
