/** Classifies each distinct read or pair once. An amplicon sample consists mostly of duplicates. */
import { copyTiedSpecies, createEmptyCalls, type Calls } from '../../classifier/calls.ts';
import type { Batch } from '../../io/batch.ts';
import { getBudget } from '../../runtime/memory.ts';
import { Dereplicator } from '../../sequence/dereplicator.ts';
import type { ClassifierPool } from './classifier-pool.ts';
import { QUERY_BATCH_SIZE, type Reads } from './search.ts';

const MAX_CACHE_BYTES = 96 << 20;
const BYTES_PER_ENTRY = 160;

/** The cache of classified reads is cleared when it exceeds this size. */
export const getCacheBytes = (memory = getBudget()?.memory ?? Infinity) =>
  Math.min(MAX_CACHE_BYTES, memory / 32);

/** The search for the reads that one batch added to the cache. */
interface Search {
  /** Index in the dereplicator of its first read. */
  firstUnique: number;
  /** Resolves to the calls of each `QUERY_BATCH_SIZE` reads. */
  calls: Promise<Calls[]>;
}

export class DereplicatingClassifier {
  private readonly pool: ClassifierPool;
  private readonly height: number;
  private readonly dereplicator = new Dereplicator();
  /** By index in `dereplicator`. */
  private searches: Search[] = [];

  constructor(pool: ClassifierPool, height: number) {
    this.pool = pool;
    this.height = height;
  }

  /** Concurrent calls share the cache, which persists across samples. It reads `batch` only before it returns. */
  classifyBatch(batch: Batch): Promise<Calls> {
    const { dereplicator } = this;
    if (dereplicator.baseCount + BYTES_PER_ENTRY * dereplicator.count > getCacheBytes()) this.clearCache();
    const firstUnique = dereplicator.count;
    const uniqueIndices = new Uint32Array(batch.count);
    for (let record = 0; record < batch.count; record++)
      uniqueIndices[record] = dereplicator.addRecord(batch, record);
    const queries: Reads[] = [];
    for (let first = firstUnique; first < dereplicator.count; first += QUERY_BATCH_SIZE) {
      const end = Math.min(first + QUERY_BATCH_SIZE, dereplicator.count);
      queries.push(dereplicator.copyRecords(batch.mates, first, end));
    }
    const calls = Array.fromAsync(this.pool.map(queries, (thread, reads) => thread.classify(reads)));
    // A failed search must not also fail later samples that have its reads.
    calls.catch(() => this.clearCache());
    const search = { firstUnique, calls };
    while (this.searches.length < dereplicator.count) this.searches.push(search);
    return this.gatherCalls(uniqueIndices, this.searches);
  }

  private clearCache(): void {
    this.dereplicator.clear();
    this.searches = [];
  }

  private async gatherCalls(uniqueIndices: Uint32Array, searches: Search[]): Promise<Calls> {
    const { height } = this;
    const gathered = createEmptyCalls(uniqueIndices.length, height);
    const callsBySearch = new Map<Search, Calls[]>();
    for (let outputIndex = 0; outputIndex < uniqueIndices.length; outputIndex++) {
      const search = searches[uniqueIndices[outputIndex]];
      if (!callsBySearch.has(search)) callsBySearch.set(search, await search.calls);
      const index = uniqueIndices[outputIndex] - search.firstUnique;
      const calls = callsBySearch.get(search)![Math.floor(index / QUERY_BATCH_SIZE)];
      const record = index % QUERY_BATCH_SIZE;
      gathered.taxa[outputIndex] = calls.taxa[record];
      copyTiedSpecies(calls, record, gathered, outputIndex);
      gathered.reasons[outputIndex] = calls.reasons[record];
      for (let depthIndex = 0; depthIndex < height; depthIndex++)
        gathered.confidence[outputIndex * height + depthIndex] =
          calls.confidence[record * height + depthIndex];
    }
    return gathered;
  }
}
