import { compareSequences } from '../../comparison/compare.ts';
import { loadSequenceSet } from '../../comparison/sequence-set.ts';
import type { CompareParams } from '../../contract/jobs/compare.ts';
import type { ComparisonInfo } from '../../contract/data/comparison.ts';
import { writeDirectoryAtomically } from '../../storage/staging.ts';
import { createSubtaskContext, type JobContext } from '../../runtime/context.ts';

export default async function runCompareJob(
  params: CompareParams,
  context: JobContext,
): Promise<ComparisonInfo> {
  const runComparison = async (directory?: string) => {
    const sequenceSet = await loadSequenceSet(params, createSubtaskContext(context, 0, 0.02));
    return (await compareSequences(sequenceSet, params, createSubtaskContext(context, 0.02, 1), directory))
      .info;
  };
  return params.out ? writeDirectoryAtomically(params.out, context, runComparison) : runComparison();
}
