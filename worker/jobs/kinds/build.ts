import { buildClassifier } from '../../pipeline/build.ts';
import type { BuildParams, ClassifierInfo } from '../../contract/jobs/build.ts';
import { assertPathAvailable } from '../../storage/staging.ts';
import { openReference } from '../../taxonomy/open-reference.ts';
import { createSubtaskContext, collectWarnings, type JobContext } from '../../runtime/context.ts';

const READ_PROGRESS_FRACTION = 0.08;

export default async function runBuildJob(params: BuildParams, context: JobContext): Promise<ClassifierInfo> {
  await assertPathAvailable(params.out);
  const readPhase = collectWarnings(createSubtaskContext(context, 0, READ_PROGRESS_FRACTION));
  const reference = await openReference(params, readPhase.context);
  return buildClassifier(
    reference,
    params,
    createSubtaskContext(context, READ_PROGRESS_FRACTION, 1),
    readPhase.warnings,
  );
}
