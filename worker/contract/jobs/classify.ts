import * as z from 'zod';
import { cometaClassifyParams } from '../data/cometa.ts';
import type { Failure } from '../common/failure.ts';
import { sampleSchema } from '../data/files.ts';
import { ampliconParams } from './denoise.ts';
import { defineJob, inputPath, outputPath, resourceParams, seedParam } from './job.ts';

export const classifySettings = z.object({
  with: inputPath().describe('The classifier’s directory.'),
  out: outputPath().describe('Directory that gets one result directory for each sample.'),
  counts: inputPath()
    .optional()
    .describe('A table of counts for each sample, where the reads are one file of ASVs or OTUs.'),
  hostClassifier: inputPath()
    .optional()
    .describe('A CoMeta classifier of the host’s genome. Reads that match it are counted apart.'),
  rule: z
    .enum(['default', 'paper'])
    .default('default')
    .describe('"paper" names reads exactly as the method was published, with none of our safeguards.'),
  trim: z
    .boolean()
    .default(true)
    .describe('Cut primers, tags, adapters and poly-G or poly-A tails, and merge overlapping mates.')
    .meta({ legacy: false }),
  denoise: z
    .boolean()
    .default(false)
    .describe(
      'Find the exact sequence variants (ASVs) of Illumina or HiFi amplicons, and classify each once.',
    ),
  ...ampliconParams,
  ...cometaClassifyParams,
  ...seedParam,
  ...resourceParams,
});
export type ClassifySettings = z.output<typeof classifySettings>;

export const classifySchema = classifySettings.extend({
  samples: z.array(sampleSchema).min(1),
  only: z.string().optional().describe('Classify just the sample with this name.'),
  prepare: z
    .boolean()
    .default(false)
    .describe('Check --out and record its expected samples, but classify nothing.'),
  overwrite: z
    .boolean()
    .default(false)
    .describe(
      'Replace these samples’ results if they have another classifier, other settings or other reads.',
    ),
});
export type ClassifyParams = z.output<typeof classifySchema>;

export type SampleOutcome = { sample: string } & (
  | {
      directory: string;
      reads: number;
      /** The number of reads classified at the default threshold. */
      classifiedCount: number;
      /** Unclassified read counts by cause. Absent for an imported report and for a `compareOnly` run. */
      causes?: Record<string, number>;
      referenceMismatch?: 'unlike' | 'distant' | 'tied';
      /** True if an earlier run with the same files and settings had already finished this sample. */
      reused: boolean;
      failure?: undefined;
    }
  | { failure: Failure }
);

/** A failed sample does not fail the job: the other samples still finish. */
export const classifyJob = defineJob<SampleOutcome[], SampleOutcome>()('classify', classifySchema, {
  isResumable: true,
});
