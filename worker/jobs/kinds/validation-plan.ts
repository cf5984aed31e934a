import { InputError } from '../../contract/common/failure.ts';
import type { ValidateParams } from '../../contract/jobs/validate.ts';
import type { ValidationPlan } from '../../contract/jobs/validation-plan.ts';
import { planValidation } from '../../evaluation/cross-validate.ts';
import { listGroupingColumns, findSourceColumn } from '../../evaluation/groups.ts';
import { openReference } from '../../taxonomy/open-reference.ts';
import type { JobContext } from '../../runtime/context.ts';

export default async function runValidationPlanJob(
  params: ValidateParams,
  context: JobContext<unknown>,
): Promise<ValidationPlan> {
  const reference = await openReference(params, context);
  const choices = {
    ranks: reference.taxonomy.rankOrder,
    columns: listGroupingColumns(reference),
    sourceColumn: findSourceColumn(reference),
  };
  try {
    return { ...choices, grid: await planValidation(reference, params, context) };
  } catch (error) {
    if (error instanceof InputError) return { ...choices, errorMessage: error.message };
    throw error;
  }
}
