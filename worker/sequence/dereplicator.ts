/** Dereplication: numbers the distinct reads or pairs of a stream, in order of first occurrence. */
import type { Batch } from '../io/batch.ts';
import { ensureCapacity } from '../runtime/growable.ts';

type Records = Pick<Batch, 'bases' | 'starts' | 'mates'>;

/** Fields of an entry: its hash, the end of its first sequence, and its end. */
const [HASH, FIRST_END, END, ENTRY_WORDS] = [0, 1, 2, 3];
const INITIAL_SLOTS = 1 << 10;
const { copy } = Buffer.prototype;

const toDataView = (bytes: Uint8Array) => new DataView(bytes.buffer, bytes.byteOffset, bytes.length);

/** Returns a signed 32-bit hash of `view[start, end)`. */
function hashBytes(view: DataView, start: number, end: number): number {
  let hash = end - start;
  let offset = start;
  for (; offset + 4 <= end; offset += 4) {
    hash = Math.imul(hash ^ view.getInt32(offset, true), 0x9e3779b1);
    hash ^= hash >>> 15;
  }
  for (; offset < end; offset++) hash = Math.imul(hash ^ view.getUint8(offset), 0x85ebca6b);
  return hash ^ (hash >>> 16);
}

/** An open-addressing hash table that owns a copy of each distinct record. Matches are exact. */
export class Dereplicator {
  /** Number of distinct records. */
  count = 0;
  /** Total length of the distinct records. */
  baseCount = 0;
  private bases = new Uint8Array(1 << 16);
  private view = toDataView(this.bases);
  /** Entry `index + 1` describes record `index`; entry 0 supplies the first record's start. */
  private entries = new Int32Array(ENTRY_WORDS * INITIAL_SLOTS);
  /** A record's index plus 1, or 0 if the slot is empty. */
  private slots = new Int32Array(INITIAL_SLOTS);
  private source: Uint8Array = this.bases;
  private sourceView = this.view;

  /** Returns the index of `record` among the distinct records. A new record gets the previous `count`. */
  addRecord({ bases, starts, mates }: Records, record: number): number {
    const sequence = record * mates;
    return this.addRange(bases, starts[sequence], starts[sequence + mates], starts[sequence + 1]);
  }

  /** Like `addRecord`, for `source[start, end)`. A second mate starts at `split`. */
  addRange(source: Uint8Array, start: number, end: number, split = end): number {
    if (source !== this.source) this.sourceView = toDataView((this.source = source));
    const hash = hashBytes(this.sourceView, start, end);
    const { slots, entries } = this;
    let slot = hash & (slots.length - 1);
    for (; slots[slot]; slot = (slot + 1) & (slots.length - 1)) {
      const entry = ENTRY_WORDS * slots[slot];
      if (entries[entry + HASH] !== hash) continue;
      const storedStart = entries[entry - ENTRY_WORDS + END];
      const hasSameLengths =
        entries[entry + END] - storedStart === end - start &&
        entries[entry + FIRST_END] - storedStart === split - start;
      if (hasSameLengths && this.equalsSource(storedStart, start, end)) return slots[slot] - 1;
    }
    slots[slot] = ++this.count;
    this.appendEntry(hash, start, split, end);
    return this.count - 1;
  }

  /** Returns a copy of the distinct records [first, end), which must all have `mates` sequences. */
  copyRecords(mates: 1 | 2, first = 0, end = this.count): Records & Pick<Batch, 'count'> {
    const { entries } = this;
    const origin = entries[ENTRY_WORDS * first + END];
    const starts = new Uint32Array(mates * (end - first) + 1);
    for (let index = first, sequence = 1; index < end; index++) {
      if (mates === 2) starts[sequence++] = entries[ENTRY_WORDS * (index + 1) + FIRST_END] - origin;
      starts[sequence++] = entries[ENTRY_WORDS * (index + 1) + END] - origin;
    }
    return { bases: this.bases.slice(origin, origin + starts.at(-1)!), starts, mates, count: end - first };
  }

  /** Returns the total length of the distinct records before `index`. */
  getStart(index: number): number {
    return this.entries[ENTRY_WORDS * index + END];
  }

  /** Returns the hash of each distinct record. It depends only on the record's bases. */
  copyHashes(): Int32Array {
    return new Int32Array(this.count).map((_, index) => this.entries[ENTRY_WORDS * (index + 1) + HASH]);
  }

  /** Removes every record, and keeps the allocated capacity. */
  clear(): void {
    this.count = this.baseCount = 0;
    this.slots.fill(0);
  }

  private equalsSource(storedOffset: number, offset: number, end: number): boolean {
    const { view, sourceView } = this;
    for (; offset + 4 <= end; offset += 4, storedOffset += 4)
      if (view.getInt32(storedOffset, true) !== sourceView.getInt32(offset, true)) return false;
    while (offset < end) if (view.getUint8(storedOffset++) !== sourceView.getUint8(offset++)) return false;
    return true;
  }

  private appendEntry(hash: number, start: number, split: number, end: number): void {
    const storedEnd = this.baseCount + end - start;
    if (storedEnd > this.bases.length) {
      this.bases = ensureCapacity(this.bases, storedEnd);
      this.view = toDataView(this.bases);
    }
    copy.call(this.source, this.bases, this.baseCount, start, end);
    const entry = ENTRY_WORDS * this.count;
    this.entries[entry + HASH] = hash;
    this.entries[entry + FIRST_END] = this.baseCount + split - start;
    this.entries[entry + END] = this.baseCount = storedEnd;
    if (2 * this.count > this.slots.length) this.doubleTable();
  }

  private doubleTable(): void {
    const slots = (this.slots = new Int32Array(2 * this.slots.length));
    const entries = (this.entries = ensureCapacity(this.entries, 2 * this.entries.length));
    for (let entry = 1; entry <= this.count; entry++) {
      let slot = entries[ENTRY_WORDS * entry + HASH] & (slots.length - 1);
      while (slots[slot]) slot = (slot + 1) & (slots.length - 1);
      slots[slot] = entry;
    }
  }
}
