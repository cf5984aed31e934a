import * as z from 'zod';
import { classifierInfoSchema, type BuildParams, type ClassifierInfo } from '../jobs/build.ts';
import { sampleSchema, type Sample } from './files.ts';
import { jobReportSchema, type JobProgress, type JobReport } from '../jobs/job.ts';
import { REFERENCE_KINDS, referenceSchema, type ReferenceParams } from './reference.ts';
import { failureSchema } from '../common/stored.ts';

export const nameSchema = z.string().trim().min(1, 'a name is needed').max(200);

/** An entry of a project. An item produced by a job has that job's id. */
export interface Item<Params = unknown> {
  id: string;
  kind: 'reference' | 'sample' | OutputItemSpec['kind'];
  /** Unique among the items of the same kind. */
  name: string;
  /** ISO 8601. */
  created: string;
  /** The ids of the items that it was derived from. They may have been deleted since. */
  uses: string[];
  params: Params;
}

/** An item with its own directory in the project, written by a job of kind `job`. */
export interface JobOutputItem<Params = unknown> extends Item<Params> {
  job: string;
  directory: string;
  /** ISO 8601: when its samples were last renamed or removed. */
  modified?: string;
}

/** References and samples refer to the user's files, which are never copied or modified. */
export type ReferenceItem = Item<ReferenceParams> & { summary?: z.output<typeof referenceSummarySchema> };
export type SampleItem = Item<Omit<Sample, 'id' | 'name'>> & {
  summary?: z.output<typeof sampleSummarySchema>;
};

const lengths = z.object({ shortest: z.number(), mean: z.number(), longest: z.number() });

/** The subset of the preview that is stored with a reference. */
const referenceSummarySchema = z.object({
  kind: z.enum(REFERENCE_KINDS),
  dialects: z.array(z.string()),
  sequences: z.number(),
  bases: z.number(),
  lengths,
  ranks: z.array(z.object({ rank: z.string(), taxa: z.number() })),
  unlabelled: z.object({ count: z.number() }),
});

/** The subset of the preview that is stored with a sample. */
const sampleSummarySchema = z.object({
  format: z.string(),
  layout: z.enum(['single', 'paired', 'interleaved']),
  bytes: z.number(),
  reads: z.number(),
  bases: z.number(),
  lengths,
  meanQuality: z.number().optional(),
  whole: z.boolean(),
});

export const newReferenceSchema = z.object({
  name: nameSchema,
  params: referenceSchema,
  summary: referenceSummarySchema.optional(),
});
/** With `id`, it replaces the name, files and summary of that sample. */
export const newSampleSchema = sampleSchema.extend({ summary: sampleSummarySchema.optional() });

/** An imported classifier has the `params` of its import; those of its build are in its `outcome`. */
export type ClassifierItem = JobOutputItem<Partial<BuildParams>> & { report: JobReport<ClassifierInfo> };

/** A directory of result directories. `job` tells whether it was classified or imported. */
export type RunItem = JobOutputItem & { report: JobReport<unknown> };

const itemBaseSchema = z.object({
  id: z.string(),
  name: z.string(),
  created: z.string(),
  uses: z.array(z.string()).default([]),
});

const jobOutputItemSchema = itemBaseSchema.extend({
  job: z.string(),
  directory: z.string(),
  modified: z.string().optional(),
  /** Parsed by the job's own schema when the job is restarted. */
  params: z.record(z.string(), z.unknown()),
});

/** An item as it is read from project.sqlite. */
export const storedItemSchema = z.discriminatedUnion('kind', [
  itemBaseSchema.extend({
    kind: z.literal('reference'),
    params: referenceSchema,
    summary: referenceSummarySchema.optional(),
  }),
  itemBaseSchema.extend({
    kind: z.literal('sample'),
    params: sampleSchema.omit({ id: true, name: true }),
    summary: sampleSummarySchema.optional(),
  }),
  jobOutputItemSchema.extend({
    kind: z.literal('classifier'),
    report: jobReportSchema.extend({ outcome: classifierInfoSchema }),
  }),
  jobOutputItemSchema.extend({ kind: z.enum(['run', 'experiment']), report: jobReportSchema.optional() }),
]);

export const outputItemSpecSchema = z.object({
  kind: z.enum(['classifier', 'run', 'experiment']),
  name: nameSchema,
  uses: z.array(z.string()).default([]),
});
export type OutputItemSpec = z.output<typeof outputItemSpecSchema>;

export const jobRequestSchema = z.object({
  id: z.uuid(),
  kind: z.string().regex(/^[a-z][a-z-]*$/),
  params: z.record(z.string(), z.unknown()),
  /** The title in the job list. A job without one, such as a preview, is neither listed nor recorded. */
  title: z.string().optional(),
  /**
   * Allocates a new project directory as the job's `out`, and registers it as an item when the job is done.
   */
  outputItem: outputItemSpecSchema.optional(),
});
export type JobRequest = z.output<typeof jobRequestSchema>;

const jobStateSchema = z.enum(['queued', 'running', 'done', 'failed', 'cancelled', 'interrupted']);
export type JobState = z.output<typeof jobStateSchema>;

export const jobRecordSchema = z.object({
  id: z.string(),
  kind: z.string(),
  title: z.string(),
  outputItem: outputItemSpecSchema.optional(),
  /** The job's `out`, if it has `outputItem`. A resumable job leaves its finished parts here. */
  directory: z.string().optional(),
  state: jobStateSchema,
  created: z.string(),
  seconds: z.number().optional(),
  notes: z.array(z.string()),
  failure: failureSchema.optional(),
});
export type JobRecord = z.output<typeof jobRecordSchema>;

export const isActive = ({ state }: JobRecord) => state === 'queued' || state === 'running';

/** The progress and events that a running job has emitted. */
export interface JobActivity<Event = unknown> {
  progress?: JobProgress;
  events: Event[];
}

export interface ProjectState {
  directory: string;
  name: string;
  /** Oldest first. Experiments come without their reports, which can be large. */
  items: Item[];
  /** Newest first. */
  jobs: JobRecord[];
  /** The documents of each feature area, by name. */
  documents: Record<string, unknown>;
  /** Maps the previous path of each moved file to its current path. */
  moves: Record<string, string>;
}
