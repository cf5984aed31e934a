/**
 * Finds the variants nearest to a sequence. A variant within d edits contains at least one of any d + 1
 * disjoint 16-mers of the sequence, so only the variants that have its rarest 16-mers are aligned.
 */
import { ensureCapacity } from '../runtime/growable.ts';
import { createRange, EditAligner, type SequenceRange } from './differences.ts';

const K = 16;
/** Fields of a slot of the hash table. */
const [KEY, POSTING_COUNT, FIRST_POSTING, LAST_POSTING, SLOT_WORDS] = [0, 1, 2, 3, 4];
/** Enough disjoint 16-mers to choose rare ones from. */
const MAX_QUERY_KMERS = 64;

function hashKmer(view: DataView, offset: number): number {
  const first = Math.imul(view.getInt32(offset) ^ (view.getInt32(offset + 4) << 3), 0x9e3779b1);
  const second = view.getInt32(offset + 8) ^ (view.getInt32(offset + 12) << 3);
  const hash = Math.imul(first ^ (first >>> 15) ^ second, 0x85ebca6b);
  return hash ^ (hash >>> 15);
}

export class VariantIndex {
  readonly aligner = new EditAligner();
  readonly variants: SequenceRange[] = [];
  private slots = new Int32Array(SLOT_WORDS << 12);
  private keyCount = 0;
  /** Pairs of (variant, offset of the next posting). Offset 0 ends a list. */
  private postings = new Int32Array(1 << 12);
  private postingsEnd = 2;
  /** By variant: the last query that aligned it. */
  private stamps = new Uint32Array(64);
  private stamp = 0;
  private readonly querySlots = new Int32Array(MAX_QUERY_KMERS);

  private findSlot(key: number): number {
    const { slots } = this;
    const mask = slots.length - 1;
    let slot = (key * SLOT_WORDS) & mask;
    while (slots[slot + POSTING_COUNT] && slots[slot + KEY] !== key) slot = (slot + SLOT_WORDS) & mask;
    return slot;
  }

  private copySlot(source: Int32Array, sourceSlot: number): void {
    const slot = this.findSlot(source[sourceSlot + KEY]);
    for (let word = 0; word < SLOT_WORDS; word++) this.slots[slot + word] = source[sourceSlot + word];
  }

  private doubleTable(): void {
    const oldSlots = this.slots;
    this.slots = new Int32Array(2 * oldSlots.length);
    for (let slot = 0; slot < oldSlots.length; slot += SLOT_WORDS) {
      if (oldSlots[slot + POSTING_COUNT]) this.copySlot(oldSlots, slot);
    }
  }

  /** Returns the index of the new variant. Add the most abundant first, as they are then aligned first. */
  addVariant(bases: Uint8Array): number {
    const range = createRange(bases);
    const variant = this.variants.push(range) - 1;
    this.stamps = ensureCapacity(this.stamps, variant + 1);
    this.postings = ensureCapacity(this.postings, this.postingsEnd + 2 * bases.length);
    while (2 * SLOT_WORDS * (this.keyCount + bases.length) > this.slots.length) this.doubleTable();
    const { slots, postings } = this;
    for (let offset = 0; offset + K <= bases.length; offset++, this.postingsEnd += 2) {
      const key = hashKmer(range.view, offset);
      const slot = this.findSlot(key);
      postings[this.postingsEnd] = variant;
      if (slots[slot + POSTING_COUNT]++) postings[slots[slot + LAST_POSTING] + 1] = this.postingsEnd;
      else {
        slots[slot + KEY] = key;
        slots[slot + FIRST_POSTING] = this.postingsEnd;
        this.keyCount++;
      }
      slots[slot + LAST_POSTING] = this.postingsEnd;
    }
    return variant;
  }

  /**
   * Calls `visit` for each variant within `maxDistance` edits of `query` and within `slack` of the nearest, and
   * possibly for some further ones. During the call, `aligner` holds the variant's edits.
   */
  visitNearest(
    query: SequenceRange,
    maxDistance: number,
    slack: number,
    visit: (variant: number, distance: number) => void,
  ): void {
    const { slots, postings, stamps, querySlots, aligner, variants } = this;
    const kmerCount = Math.min(MAX_QUERY_KMERS, Math.floor(query.length / K));
    const stride = Math.floor(query.length / kmerCount);
    for (let i = 0; i < kmerCount; i++)
      querySlots[i] = this.findSlot(hashKmer(query.view, query.start + i * stride));
    const stamp = ++this.stamp;
    for (let used = 0; used < kmerCount && used <= maxDistance; used++) {
      let rarest = used;
      for (let i = used + 1; i < kmerCount; i++)
        if (slots[querySlots[i] + POSTING_COUNT] < slots[querySlots[rarest] + POSTING_COUNT]) rarest = i;
      const slot = querySlots[rarest];
      querySlots[rarest] = querySlots[used];
      for (let posting = slots[slot + FIRST_POSTING]; posting; posting = postings[posting + 1]) {
        const variant = postings[posting];
        if (stamps[variant] === stamp) continue;
        stamps[variant] = stamp;
        const distance = aligner.align(query, variants[variant], maxDistance);
        if (distance < 0) continue;
        visit(variant, distance);
        maxDistance = Math.min(maxDistance, distance + slack);
      }
    }
  }
}
