import type { JobContext } from '../runtime/context.ts';
import { MIN_THREAD_BYTES, ThreadPool } from '../runtime/pool.ts';
import { getAffordableThreadCount } from '../runtime/memory.ts';
import { resolveThreadEntry } from '../runtime/threads.ts';
import type { Heap } from '../runtime/heap.ts';
import type { DistanceApi } from './distances.thread.ts';
import { BLOCK_ROWS, fillManhattanBlock } from './manhattan.ts';
import type { Profiles } from './profiles.ts';

/** Below this sequence count, thread start-up takes longer than the computation. */
const MIN_SEQUENCES_FOR_THREADS = 1500;

/** Fills `triangle` with the Manhattan distance of every pair. */
export async function fillDistances(
  profiles: Profiles,
  triangle: Uint32Array,
  heap: Heap,
  context: Pick<JobContext, 'threads' | 'progress'>,
): Promise<void> {
  const blocks = Array.from(
    { length: Math.ceil(profiles.size / BLOCK_ROWS) },
    (_, block) => block * BLOCK_ROWS,
  );
  const tableLength = BLOCK_ROWS * (profiles.size + BLOCK_ROWS);
  const threads = getAffordableThreadCount(
    profiles.size < MIN_SEQUENCES_FOR_THREADS ? 1 : context.threads,
    MIN_THREAD_BYTES + Uint32Array.BYTES_PER_ELEMENT * tableLength,
    triangle.byteLength,
  );
  const tables = Array.from({ length: threads }, () => heap.allocate(Uint32Array, tableLength));
  let completedBlocks = 0;
  const reportProgress = () =>
    context.progress((++completedBlocks / blocks.length) ** 2, 'Measuring distances');
  if (threads === 1) {
    for (const firstRow of blocks) {
      fillManhattanBlock(profiles, firstRow, tables[0], triangle);
      reportProgress();
    }
    return;
  }
  const pool = new ThreadPool<DistanceApi>(resolveThreadEntry('distances', import.meta.url), threads);
  const pendingBlocks = blocks.values();
  try {
    await pool.runOnEachThread(async (thread, index) => {
      for (const firstRow of pendingBlocks) {
        await thread.manhattanBlock(profiles, firstRow, tables[index], triangle);
        reportProgress();
      }
    });
  } finally {
    await pool.close();
  }
}
