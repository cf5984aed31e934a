import type { Reporter } from '../runtime/context.ts';
import { readCalls, type CallBlock } from '../classifier/stored-result.ts';
import { requireClassifiedInfo } from '../study/sample-calls.ts';
import type { Study, StudySample } from '../study/study.ts';

/** Returns a reader of each sample's stored calls that reports progress over the whole study. */
export function createBlockReader({ samples }: Study, context: Reporter) {
  const totalRecords = samples.reduce((sum, sample) => sum + requireClassifiedInfo(sample).records, 0);
  let completedRecords = 0;
  return function* readBlocks<Block extends CallBlock = CallBlock>(sample: StudySample): Generator<Block> {
    for (const block of readCalls<Block>(sample.result.directory)) {
      context.progress(completedRecords / totalRecords, `Writing ${sample.name}`);
      yield block;
      completedRecords += block.taxa.length;
    }
  };
}
