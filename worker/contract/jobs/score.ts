import * as z from 'zod';
import { defineJob, inputPath, outputPath } from './job.ts';
import { breakdownParam, validateSchema } from './validate.ts';
import type { Validation } from '../data/validation.ts';

export const scoreSchema = z.object({
  result: inputPath().describe('A sample’s result directory, to score in place of cross-validating.'),
  truth: z
    .array(inputPath())
    .min(1)
    .describe('A table of each read’s id and true lineage, to score that result against.'),
  ranks: validateSchema.shape.ranks,
  rank: validateSchema.shape.rank,
  confidence: z
    .number()
    .min(0)
    .max(1)
    .optional()
    .describe('The confidence that the result’s names need, from 0 to 1. The default is its own.'),
  ...breakdownParam,
  out: outputPath().optional().describe('Directory that keeps the scored reads.'),
});
export type ScoreParams = z.output<typeof scoreSchema>;

export const scoreJob = defineJob<Validation>()('score', scoreSchema);
