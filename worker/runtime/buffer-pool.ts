import { getThreadHeap } from './heap.ts';

/** The right to use a pooled buffer. It can be posted to another thread, and ended there. */
export interface Lease {
  /** One shared word: the id of the buffer's current lease, or 0. */
  state: Int32Array;
  id: number;
}

/** Returns the buffer to its pool. Ending a lease again has no effect. */
export function endLease({ state, id }: Lease): void {
  Atomics.compareExchange(state, 0, id, 0);
}

/** Buffers in this thread's heap that pass data to other threads without a copy, an allocation or garbage. */
export class SharedBufferPool {
  private readonly bufferBytes: number;
  private readonly entries: { buffer: Buffer; state: Int32Array }[] = [];
  private lastLeaseId = 0;

  constructor(bufferBytes: number) {
    this.bufferBytes = bufferBytes;
  }

  acquire(): { buffer: Buffer; lease: Lease } {
    const heap = getThreadHeap();
    let entry = this.entries.find(({ state }) => Atomics.load(state, 0) === 0);
    if (!entry) {
      entry = { buffer: heap.reserveBuffer(this.bufferBytes), state: heap.allocate(Int32Array, 1) };
      this.entries.push(entry);
    }
    const { buffer, state } = entry;
    return { buffer, lease: { state, id: Atomics.store(state, 0, ++this.lastLeaseId) } };
  }
}
