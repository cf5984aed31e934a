import type { JobContext } from '../../runtime/context.ts';
import { ThreadPool } from '../../runtime/pool.ts';
import { resolveThreadEntry } from '../../runtime/threads.ts';
import type { Heap } from '../../runtime/heap.ts';
import { createInsufficientMemoryError, getBaselineBytes, MB } from '../../runtime/memory.ts';
import type { ClassifierSetup } from './read-classifier.ts';
import type { ClassifierThreadApi } from './pcmer.thread.ts';
import { allocateScratch } from './search.ts';

export type ClassifierPool = ThreadPool<ClassifierThreadApi>;

/** Memory of one thread, with its share of the queued batches. */
const THREAD_BYTES = 48 * MB;
/** Memory of a single thread, whose queue is short. */
export const FIRST_THREAD_BYTES = 32 * MB;

/** Throws unless `byteCount` more bytes and one thread fit in the limit. Returns the bytes that remain. */
export function assertPoolFits(byteCount: number, context: JobContext): number {
  const requiredBytes = getBaselineBytes(context) + byteCount + FIRST_THREAD_BYTES;
  if (requiredBytes > context.memory) throw createInsufficientMemoryError(requiredBytes, context);
  return context.memory - requiredBytes;
}

/** Starts the threads and has them fill the index, which is in `heap`. The caller will use `reservedBytes` more. */
export async function startClassifierPool(
  setup: ClassifierSetup,
  heap: Heap,
  context: JobContext,
  reservedBytes = 0,
): Promise<ClassifierPool> {
  // The index is allocated, and becomes resident as the threads fill it.
  const emptyTileCount = setup.index.isFilled ? 0 : setup.index.tileCount;
  const freeBytes = assertPoolFits(emptyTileCount * setup.index.tileBytes + reservedBytes, context);
  const pool = new ThreadPool<ClassifierThreadApi>(
    resolveThreadEntry('pcmer', import.meta.url),
    Math.max(1, Math.min(context.threads, Math.floor((freeBytes + FIRST_THREAD_BYTES) / THREAD_BYTES))),
  );
  try {
    const scratches = Array.from({ length: pool.size }, () => allocateScratch(heap, setup.index));
    await pool.runOnEachThread((thread, i) => thread.open(setup, scratches[i]));
    const tiles = Array.from({ length: emptyTileCount }, (_, tile) => tile);
    for await (const tile of pool.map(tiles, (thread, tile) => thread.fillTile(tile).then(() => tile)))
      context.progress((tile + 1) / tiles.length, 'Indexing the reference');
    return pool;
  } catch (error) {
    await pool.close();
    throw error;
  }
}
