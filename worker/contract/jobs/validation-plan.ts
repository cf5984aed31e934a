import { defineJob } from './job.ts';
import { validateSchema } from './validate.ts';
import type { Protocol } from '../data/validation.ts';

export interface ValidationPlan {
  /** The ranks and label columns available in the reference. */
  ranks: string[];
  columns: string[];
  /** The entry of `columns` that appears to identify each read's source. */
  sourceColumn?: string;
  /** The grid that would run. If none can, `errorMessage` gives the reason. */
  grid?: { protocol: Protocol; configurationCount: number };
  errorMessage?: string;
}

/** Checks a validation without running it. It emits the warnings that the run would begin with. */
export const validationPlanJob = defineJob<ValidationPlan>()(
  'validation-plan',
  validateSchema.omit({ out: true }),
);
