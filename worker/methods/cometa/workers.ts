import { startPool, type Workers } from '../../runtime/pool.ts';
import { resolveThreadEntry } from '../../runtime/threads.ts';

export type { Workers };

/** Starts a pool of this directory's `<name>.thread.ts`. */
export const startWorkers = <Api extends object>(name: string, threads: number, createApi: () => Api) =>
  startPool(resolveThreadEntry(name, import.meta.url), threads, createApi);
