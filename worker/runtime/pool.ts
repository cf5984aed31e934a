import { startThread, type Remote, type Thread } from './threads.ts';
import { getAffordableThreadCount, MB } from './memory.ts';

/** Memory of a thread with its code and small buffers. */
export const MIN_THREAD_BYTES = 28 * MB;

/** A fixed set of worker threads that run the same entry module. Close it in a `finally` block. */
export class ThreadPool<Api extends object> {
  private readonly threads: Thread<Api>[];
  /** Shared by concurrent calls of `map`. */
  private readonly activeTaskCounts: number[];
  private readonly waiters: (() => void)[] = [];

  /** Starts fewer than `size` threads if the memory limit requires it. */
  constructor(entry: URL, size: number, parentApi?: object) {
    this.threads = Array.from({ length: getAffordableThreadCount(size, MIN_THREAD_BYTES) }, () =>
      startThread<Api>(entry, parentApi),
    );
    this.activeTaskCounts = this.threads.map(() => 0);
  }

  get size(): number {
    return this.threads.length;
  }

  /** Runs `task` once on every thread. */
  runOnEachThread<Result>(task: (thread: Remote<Api>, index: number) => Promise<Result>): Promise<Result[]> {
    return Promise.all(this.threads.map((thread, index) => task(thread.call, index)));
  }

  /**
   * Runs `task` for each item on the least loaded thread, and yields the results in input order. Each thread
   * has at most `queueDepth` tasks, so memory use is independent of the input size.
   */
  async *map<Item, Result>(
    items: Iterable<Item> | AsyncIterable<Item>,
    task: (thread: Remote<Api>, item: Item, index: number) => Promise<Result>,
    queueDepth = 2,
  ): AsyncGenerator<Result> {
    const { activeTaskCounts } = this;
    const pendingResults: { result: Promise<Result>; settled: boolean }[] = [];
    const maxPendingResults = 4 * queueDepth * this.size;
    for await (const item of items) {
      for (;;) {
        while (pendingResults[0]?.settled) yield await pendingResults.shift()!.result;
        if (Math.min(...activeTaskCounts) < queueDepth && pendingResults.length < maxPendingResults) break;
        await new Promise<void>((resolve) => this.waiters.push(resolve));
      }
      const index = activeTaskCounts.indexOf(Math.min(...activeTaskCounts));
      activeTaskCounts[index]++;
      const entry = { result: task(this.threads[index].call, item, index), settled: false };
      const onSettled = () => {
        activeTaskCounts[index]--;
        entry.settled = true;
        for (const wake of this.waiters.splice(0)) wake();
      };
      entry.result.then(onSettled, onSettled);
      pendingResults.push(entry);
    }
    while (pendingResults.length) yield await pendingResults.shift()!.result;
  }

  async close(): Promise<void> {
    await Promise.all(this.threads.map((thread) => thread.stop()));
  }
}

export type Workers<Api extends object> = Pick<ThreadPool<Api>, 'size' | 'runOnEachThread' | 'map' | 'close'>;

/** Starts a pool of `entry`. With one thread, `createApi()` runs inline, which avoids the start-up cost. */
export function startPool<Api extends object>(
  entry: URL,
  threads: number,
  createApi: () => Api,
  parentApi?: object,
): Workers<Api> {
  if (threads > 1) return new ThreadPool<Api>(entry, threads, parentApi);
  const inlineApi = createApi() as Remote<Api>;
  return {
    size: 1,
    runOnEachThread: async (task) => [await task(inlineApi, 0)],
    async *map(items, task) {
      for await (const item of items) yield await task(inlineApi, item, 0);
    },
    close: async () => {},
  };
}
