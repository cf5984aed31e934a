/**
 * A semaphore over the sample slots of the loaded shard. All waiters for the loaded shard run before another
 * shard is loaded. An index of several shards must have one slot.
 */
export class ShardScheduler {
  private readonly waiters: { shard: number; start(slot: number): void }[] = [];
  private readonly freeSlots: number[];
  private shard = 0;

  constructor(slotCount: number) {
    this.freeSlots = [...Array(slotCount).keys()].reverse();
  }

  /** Resolves to a slot at the first shard. */
  acquire(): Promise<number> {
    const acquired = this.enqueue(0);
    if (this.freeSlots.length) this.release(this.freeSlots.pop()!);
    return acquired;
  }

  /** Releases `slot` and waits for one at the later `shard`. */
  reacquireAt(slot: number, shard: number): Promise<number> {
    const acquired = this.enqueue(shard);
    this.release(slot);
    return acquired;
  }

  release(slot: number): void {
    const shards = this.waiters.map(({ shard }) => shard);
    if (shards.length === 0) return void this.freeSlots.push(slot);
    const laterShards = shards.filter((shard) => shard >= this.shard);
    this.shard = Math.min(...(laterShards.length ? laterShards : shards));
    this.waiters.splice(shards.indexOf(this.shard), 1)[0].start(slot);
  }

  private enqueue(shard: number): Promise<number> {
    return new Promise((start) => this.waiters.push({ shard, start }));
  }
}
