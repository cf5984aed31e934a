import { InputError } from '../common/failure.ts';
import type { Job } from './job.ts';

/** The definition of each job kind, imported on first use. worker/jobs/registry.ts has the implementations. */
const JOB_DEFINITIONS = {
  build: async () => (await import('./build.ts')).buildJob,
  classify: async () => (await import('./classify.ts')).classifyJob,
  compare: async () => (await import('./compare.ts')).compareJob,
  denoise: async () => (await import('./denoise.ts')).denoiseJob,
  example: async () => (await import('./example.ts')).exampleJob,
  export: async () => (await import('./export.ts')).exportJob,
  'export-comparison': async () => (await import('./export-comparison.ts')).exportComparisonJob,
  'find-samples': async () => (await import('./samples.ts')).findSamplesJob,
  import: async () => (await import('./import.ts')).importJob,
  'import-classifier': async () => (await import('./transfer-classifier.ts')).importClassifierJob,
  'pack-classifier': async () => (await import('./transfer-classifier.ts')).packClassifierJob,
  'unpack-classifier': async () => (await import('./transfer-classifier.ts')).unpackClassifierJob,
  'import-results': async () => (await import('./import-results.ts')).importResultsJob,
  inspect: async () => (await import('./inspect.ts')).inspectJob,
  locate: async () => (await import('./locate.ts')).locateJob,
  'preview-samples': async () => (await import('./samples.ts')).previewSamplesJob,
  'plan-analysis': async () => (await import('./plan-analysis.ts')).planAnalysisJob,
  score: async () => (await import('./score.ts')).scoreJob,
  sizes: async () => (await import('./sizes.ts')).sizesJob,
  validate: async () => (await import('./validate.ts')).validateJob,
  'validation-plan': async () => (await import('./validation-plan.ts')).validationPlanJob,
};

export type JobKind = keyof typeof JOB_DEFINITIONS;
export type JobDefinition<Kind extends JobKind> = Awaited<ReturnType<(typeof JOB_DEFINITIONS)[Kind]>>;
export const JOB_KINDS = Object.keys(JOB_DEFINITIONS) as JobKind[];

export function parseJobKind(kind: string): JobKind {
  const jobKind = JOB_KINDS.find((candidate) => candidate === kind);
  if (!jobKind) throw new InputError(`Unknown job kind "${kind}". Expected one of: ${JOB_KINDS.join(', ')}.`);
  return jobKind;
}

export async function findJob(kind: string): Promise<Job> {
  return JOB_DEFINITIONS[parseJobKind(kind)]();
}
