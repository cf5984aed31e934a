import type { Workers } from './pool.ts';
import type { Remote } from './threads.ts';

/** Enough to occupy libuv's threads. A file system commits concurrent flushes together. */
const DEFAULT_CONCURRENCY = 8;

/** Runs `task` on up to `concurrency` items at once. After a failure it starts no task, and throws once the rest have settled. */
export async function forEachConcurrently<Item>(
  items: Item[],
  task: (item: Item, index: number) => Promise<unknown>,
  concurrency = DEFAULT_CONCURRENCY,
): Promise<void> {
  const queue = items.entries();
  const errors: unknown[] = [];
  async function drainQueue(): Promise<void> {
    for (const [index, item] of queue) {
      if (errors.length) return;
      await task(item, index).catch((error: unknown) => errors.push(error));
    }
  }
  await Promise.all(Array.from({ length: concurrency }, drainQueue));
  if (errors.length) throw errors[0];
}

/** Runs `task` on the least loaded thread of `pool`. */
export async function runTask<Api extends object, Result>(
  pool: Workers<Api>,
  task: (thread: Remote<Api>) => Promise<Result>,
): Promise<Result> {
  const [result] = await Array.fromAsync(pool.map([task], task));
  return result;
}
