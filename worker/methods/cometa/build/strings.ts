/** The last step of a build: joins the k-mers stored by one block into strings. */
import { ALIGNMENT, GAP, type StringBlock } from '../index/index-file.ts';
import type { KmerCounter } from '../index/kmer-counts.ts';

export interface JoinedBlock {
  block: StringBlock;
  kmers: number;
  strings: number;
}

/** Assigns consecutive indices to the distinct taxon sets in a stream of runs, in order of first use. */
class SetTable {
  private readonly stream: Int32Array;
  private readonly slots: Int32Array;
  /** Stream offset of each set: its negated size, followed by its taxa. */
  readonly setOffsets: number[] = [];

  constructor(stream: Int32Array, maxSetCount: number) {
    this.stream = stream;
    this.slots = new Int32Array(2 ** (33 - Math.clz32(maxSetCount)));
  }

  internSet(offset: number): number {
    const { stream, slots, setOffsets } = this;
    const size = -stream[offset];
    let hash = 0;
    for (let i = 1; i <= size; i++) hash = Math.imul(hash ^ (hash >>> 15) ^ stream[offset + i], 0x2c1b3c6d);
    for (let slot = hash >>> (Math.clz32(slots.length) + 1); ; slot = (slot + 1) & (slots.length - 1)) {
      slots[slot] ||= setOffsets.push(offset);
      const candidateOffset = setOffsets[slots[slot] - 1];
      let equalCount = 0;
      while (equalCount <= size && stream[candidateOffset + equalCount] === stream[offset + equalCount])
        equalCount++;
      if (equalCount > size) return slots[slot] - 1;
    }
  }
}

/** Copies `count` packed bases into a zeroed range of `target`. Both arrays need one byte of padding. */
function copyBases(source: Uint8Array, from: number, target: Uint8Array, to: number, count: number): void {
  for (; count > 0; count -= 4, from += 4, to += 4) {
    const pair = source[from >> 2] | (source[(from >> 2) + 1] << 8);
    const shiftedBits =
      ((pair >> (2 * (from & 3))) & (count < 4 ? (1 << (2 * count)) - 1 : 0xff)) << (2 * (to & 3));
    target[to >> 2] |= shiftedBits;
    target[(to >> 2) + 1] |= shiftedBits >> 8;
  }
}

/**
 * `stream` contains the block's runs as kernels/cometa/colour.ts writes them, and `source` its packed bases.
 * `runOffsets` is a work buffer of one integer per position.
 */
export function joinRuns(
  stream: Int32Array,
  source: Uint8Array,
  runOffsets: Int32Array,
  k: number,
  counter: KmerCounter,
): JoinedBlock {
  const taxonCount = counter.partialCounts.totalKmers.length;
  let multiTaxonRunCount = 0;
  runOffsets.fill(0);
  for (
    let streamOffset = 0;
    streamOffset < stream.length;
    streamOffset += 2 - Math.min(0, stream[streamOffset + 1])
  ) {
    runOffsets[stream[streamOffset] >> 4] = streamOffset + 1;
    multiTaxonRunCount += stream[streamOffset + 1] >>> 31;
  }

  const sets = new SetTable(stream, multiTaxonRunCount);
  const setKmers: number[] = [];
  const runs: number[] = [];
  /** Pairs of (start in the source, bases). */
  const strings: number[] = [];
  let length = 0;
  for (let position = 0; position < runOffsets.length; position++) {
    if (!runOffsets[position]) continue;
    const start = position;
    for (let offset; position < runOffsets.length && (offset = runOffsets[position]);) {
      const count = (stream[offset - 1] & 15) + 1;
      const colour = stream[offset] >= 0 ? stream[offset] : taxonCount + sets.internSet(offset);
      if (colour < taxonCount) counter.add(stream, offset, offset + 1, count);
      else setKmers[colour - taxonCount] = (setKmers[colour - taxonCount] ?? 0) + count;
      position += count;
      length += count;
      if (position > start + count && runs[runs.length - 1] === colour) runs[runs.length - 2] = length;
      else runs.push(length, colour);
    }
    runs.push((length += k - 1), GAP);
    strings.push(start, position - start + k - 1);
  }

  const kmers = length - (strings.length / 2) * (k - 1);
  length = Math.ceil(length / ALIGNMENT) * ALIGNMENT;
  if (length) runs[runs.length - 2] = length;
  const bases = new Uint8Array(length / 4 + 1);
  for (let i = 0, to = 0; i < strings.length; to += strings[i + 1], i += 2) {
    copyBases(source, strings[i], bases, to, strings[i + 1]);
  }

  const setStarts = new Uint32Array(sets.setOffsets.length + 1);
  sets.setOffsets.forEach((offset, set) => (setStarts[set + 1] = setStarts[set] - stream[offset]));
  const setTaxa = new (taxonCount <= 1 << 16 ? Uint16Array : Uint32Array)(setStarts[sets.setOffsets.length]);
  sets.setOffsets.forEach((offset, set) => {
    for (let i = setStarts[set]; i < setStarts[set + 1]; i++) setTaxa[i] = stream[++offset];
    counter.add(setTaxa, setStarts[set], setStarts[set + 1], setKmers[set]);
  });
  const block = { bases: bases.subarray(0, -1), runs: new Int32Array(runs), setStarts, setTaxa };
  return { block, kmers, strings: strings.length / 2 };
}
