import type * as z from 'zod';
import type { Job } from '../contract/jobs/job.ts';
import { parseJobKind, type JobDefinition, type JobKind } from '../contract/jobs/registry.ts';
import type { JobContext } from '../runtime/context.ts';

/** The implementation that a job's definition requires: its parsed parameters in, its outcome out. */
type JobHandler<Definition extends Job> = (
  params: z.output<Definition['params']>,
  context: JobContext<NonNullable<Definition['types']>['event']>,
) => Promise<NonNullable<Definition['types']>['outcome']>;

const JOB_HANDLERS: { [Kind in JobKind]: () => Promise<{ default: JobHandler<JobDefinition<Kind>> }> } = {
  build: () => import('./kinds/build.ts'),
  classify: () => import('./kinds/classify.ts'),
  compare: () => import('./kinds/compare.ts'),
  denoise: () => import('./kinds/denoise.ts'),
  example: () => import('./kinds/example.ts'),
  export: () => import('./kinds/export.ts'),
  'export-comparison': () => import('./kinds/export-comparison.ts'),
  'find-samples': () => import('./kinds/find-samples.ts'),
  import: () => import('./kinds/import.ts'),
  'import-classifier': () => import('./kinds/import-classifier.ts'),
  'pack-classifier': () => import('./kinds/pack-classifier.ts'),
  'unpack-classifier': () => import('./kinds/unpack-classifier.ts'),
  'import-results': () => import('./kinds/import-results.ts'),
  inspect: () => import('./kinds/inspect.ts'),
  locate: () => import('./kinds/locate.ts'),
  'preview-samples': () => import('./kinds/preview-samples.ts'),
  'plan-analysis': () => import('./kinds/plan-analysis.ts'),
  score: () => import('./kinds/score.ts'),
  sizes: () => import('./kinds/sizes.ts'),
  validate: () => import('./kinds/validate.ts'),
  'validation-plan': () => import('./kinds/validation-plan.ts'),
};

/** The caller must pass parameters that the schema of `kind` has parsed. */
export async function loadJobHandler(kind: string): Promise<JobHandler<Job>> {
  return (await JOB_HANDLERS[parseJobKind(kind)]()).default as JobHandler<Job>;
}
