/**
 * Equivalence classes of reads. Reads are in one class if they have the same candidate species, the same best ones
 * among them, and the same match-rate bin. Sample-level inference then needs only each class's sums.
 *
 * A class's key is its bin, followed by 4 x taxon + `CandidateKind` for each candidate, in ascending order.
 */
import { ensureCapacity } from '../runtime/growable.ts';

/** `clade`: too many species tie to be listed, and the taxon is their lowest common ancestor. */
export const CandidateKind = { other: 0, best: 1, clade: 2 } as const;

/** Sums for a class as a whole. `weight` counts a dereplicated record by its size. */
export const ClassField = { records: 0, bases: 1, weight: 2 } as const;

/**
 * Sums for one candidate of a class. A window is a mate, or a part of a long read; only windows with a matching
 * k-mer count. A break is an end of a run of matching k-mers that is not an end of the read.
 */
export const MatchField = {
  score: 0,
  matchedKmers: 1,
  windowKmers: 2,
  windowCount: 3,
  breakCount: 4,
} as const;

/** Sums per key word: the bin has the `ClassField`s, and each candidate the `MatchField`s. */
export const FIELD_COUNT = 5;

/** Bin 0 has the match rates from this value, and each later bin's lower bound is smaller by a factor of sqrt(2). */
export const FIRST_BIN_RATE = 0.2;
/** The bin of matches that are likely by chance, or cover under 1% of the read. */
export const CHANCE_BIN = 10;

export function getRateBin(matchRate: number): number {
  return matchRate >= FIRST_BIN_RATE
    ? 0
    : Math.min(CHANCE_BIN, Math.ceil(2 * Math.log2(FIRST_BIN_RATE / matchRate)));
}

export interface ReadClasses {
  count: number;
  /** Class c has the key words [keyStarts[c], keyStarts[c + 1]). */
  keyStarts: Uint32Array;
  keys: Int32Array;
  /** `FIELD_COUNT` values for each key word. All are integers, so their order of addition does not matter. */
  sums: Float64Array;
}

function hashKey(key: Int32Array, from: number, to: number): number {
  let hash = 0;
  for (let i = from; i < to; i++) hash = Math.imul(hash ^ (hash >>> 15) ^ key[i], 0x2c1b3c6d) + 1;
  return hash ^ (hash >>> 14);
}

/** Numbers the classes in order of first occurrence. */
export class ReadClassTable implements ReadClasses {
  count = 0;
  keyStarts = new Uint32Array(256);
  keys = new Int32Array(1024);
  sums = new Float64Array(FIELD_COUNT * 1024);
  /** Open addressing: class index + 1, or 0. */
  private slots = new Uint32Array(1024);

  get keyWordCount(): number {
    return this.keyStarts[this.count];
  }

  private findSlot(key: Int32Array, from: number, to: number): number {
    const { slots, keys, keyStarts } = this;
    const mask = slots.length - 1;
    for (let slot = hashKey(key, from, to) & mask; ; slot = (slot + 1) & mask) {
      if (!slots[slot]) return slot;
      let offset = keyStarts[slots[slot] - 1];
      if (keyStarts[slots[slot]] - offset !== to - from) continue;
      let i = from;
      while (i < to && keys[offset++] === key[i]) i++;
      if (i === to) return slot;
    }
  }

  hasClass(key: Int32Array, from: number, to: number): boolean {
    return this.slots[this.findSlot(key, from, to)] !== 0;
  }

  /** Returns the index of the class with the key key[from, to), which is added if it is new. */
  internClass(key: Int32Array, from: number, to: number): number {
    const slot = this.findSlot(key, from, to);
    if (this.slots[slot]) return this.slots[slot] - 1;
    const start = this.keyWordCount;
    const end = start + to - from;
    this.keys = ensureCapacity(this.keys, end);
    this.sums = ensureCapacity(this.sums, FIELD_COUNT * end);
    this.keyStarts = ensureCapacity(this.keyStarts, this.count + 2);
    for (let i = from; i < to; i++) this.keys[start + i - from] = key[i];
    this.slots[slot] = ++this.count;
    this.keyStarts[this.count] = end;
    if (2 * this.count > this.slots.length) this.rehash();
    return this.count - 1;
  }

  private rehash(): void {
    const { keys, keyStarts } = this;
    this.slots = new Uint32Array(4 * this.slots.length);
    for (let index = 0; index < this.count; index++)
      this.slots[this.findSlot(keys, keyStarts[index], keyStarts[index + 1])] = index + 1;
  }
}
