import type { ValidateParams } from '../../contract/jobs/validate.ts';
import type { Run, Validation } from '../../contract/data/validation.ts';
import { crossValidate } from '../../evaluation/cross-validate.ts';
import { openReference } from '../../taxonomy/open-reference.ts';
import { createSubtaskContext, collectWarnings, type JobContext } from '../../runtime/context.ts';

const READ_PROGRESS_FRACTION = 0.01;

export default async function runValidateJob(
  params: ValidateParams,
  jobContext: JobContext<Run>,
): Promise<Validation> {
  const { context, warnings } = collectWarnings(jobContext);
  const reference = await openReference(params, createSubtaskContext(context, 0, READ_PROGRESS_FRACTION));
  return crossValidate(reference, params, createSubtaskContext(context, READ_PROGRESS_FRACTION, 1), warnings);
}
