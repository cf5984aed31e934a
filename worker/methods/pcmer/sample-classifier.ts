/**
 * Classifies the batches of concurrent samples. The worker threads parse, trim, search and compress. The job
 * thread only dereplicates, because all samples share one cache.
 */
import { listInputArrays, type DeferredBatch, type FinishedBatch } from '../../classifier/batch-stages.ts';
import type { SampleRun } from '../../classifier/method.ts';
import { runTask } from '../../runtime/concurrency.ts';
import { releaseArrays } from '../../runtime/memory.ts';
import { markForTransfer } from '../../runtime/threads.ts';
import type { ClassifierPool } from './classifier-pool.ts';
import { DereplicatingClassifier } from './dereplicating-classifier.ts';

const ACTIVE_BATCHES_PER_THREAD = 2;

export class SampleClassifier {
  private readonly pool: ClassifierPool;
  private readonly dereplicator: DereplicatingClassifier;
  /** Batches of all samples that have been read and not yet accepted. */
  private activeBatchCount = 0;

  constructor(pool: ClassifierPool, height: number) {
    this.pool = pool;
    this.dereplicator = new DereplicatingClassifier(pool, height);
  }

  classifySample(run: SampleRun): Promise<void> {
    const { deferred } = run;
    if (deferred)
      return this.processInOrder(
        deferred.readBatches(),
        (input) => this.classifyDeferred(input),
        deferred.acceptBatch,
      );
    return this.processInOrder(
      run.readBatches(),
      async (batch) => ({ batch, calls: await this.dereplicator.classifyBatch(batch) }),
      ({ batch, calls }) => run.acceptCalls(batch, calls),
    );
  }

  private async classifyDeferred(deferred: DeferredBatch): Promise<FinishedBatch> {
    markForTransfer(deferred, ...listInputArrays(deferred));
    const batch = await runTask(this.pool, (thread) => thread.prepareBatch(deferred));
    const pendingCalls = this.dereplicator.classifyBatch(batch);
    releaseArrays(batch.bases);
    const calls = await pendingCalls;
    const records = { ...batch, bases: new Uint8Array() };
    return runTask(this.pool, (thread) => thread.finishBatch(records, calls, deferred.hostRecords));
  }

  /** Starts `process` on as many of `inputs` as the limit on active batches allows, and at least on one. */
  private async processInOrder<Input, Result>(
    inputs: AsyncIterable<Input>,
    process: (input: Input) => Promise<Result>,
    accept: (result: Result) => void,
  ): Promise<void> {
    const pendingResults: Promise<Result>[] = [];
    const acceptNext = async () =>
      accept(await pendingResults.shift()!.finally(() => this.activeBatchCount--));
    try {
      for await (const input of inputs) {
        const result = process(input);
        // A rejection is thrown in input order, by `acceptNext`.
        result.catch(() => {});
        pendingResults.push(result);
        this.activeBatchCount++;
        while (pendingResults.length && this.activeBatchCount > ACTIVE_BATCHES_PER_THREAD * this.pool.size)
          await acceptNext();
      }
      while (pendingResults.length) await acceptNext();
    } finally {
      await Promise.allSettled(pendingResults);
      this.activeBatchCount -= pendingResults.length;
    }
  }
}
