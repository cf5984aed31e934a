import { listOutputArrays } from '../../../classifier/batch-stages.ts';
import type { SampleRun } from '../../../classifier/method.ts';
import { releaseArrays } from '../../../runtime/memory.ts';
import type { CometaCalls } from '../score/calls.ts';
import type { SpeciesCollector } from '../evidence/species-collector.ts';
import { listClassArrays } from '../score/class-buffers.ts';
import type { Engine } from './engine.ts';
import { splitBatches } from './list-batches.ts';

/**
 * Classifies every batch of `run`. The worker threads also parse and compress, unless batches must be split to
 * `maxBatchRecords`. The arrays passed to `onCalls` are valid only during that call. `species` needs a run with deferred batches.
 */
export function classifyBatches(
  engine: Engine,
  run: SampleRun,
  maxBatchRecords: number,
  onCalls: (calls: CometaCalls) => void,
  species?: SpeciesCollector,
): ReturnType<Engine['run']> {
  const { deferred, temporaryDirectory } = run;
  if (deferred && maxBatchRecords === Infinity) {
    return engine.run(
      { readBatches: deferred.readBatches, temporaryDirectory },
      (matcher, input, state) => matcher.classifyDeferred(input, state),
      (_, finished) => {
        onCalls(finished.calls);
        species?.addBatch(finished.classes!, finished.calls, finished.batch.sizes);
        deferred.acceptBatch(finished);
        releaseArrays(...listOutputArrays(finished), ...listClassArrays(finished.classes));
      },
      species && ((shard) => species.addShard(shard)),
    );
  }
  return engine.run(
    { readBatches: (...pass) => splitBatches(maxBatchRecords, run.readBatches(...pass)), temporaryDirectory },
    (matcher, batch, state) => matcher.classify(batch, state),
    (batch, calls) => {
      onCalls(calls);
      run.acceptCalls(batch, calls);
    },
  );
}
