import * as z from 'zod';
import type { ComparisonInfo } from '../data/comparison.ts';
import { MAX_ENCODING_K } from '../data/encoding.ts';
import { defineJob, outputPath, resourceParams, seedParam } from './job.ts';
import { referenceSchema } from '../data/reference.ts';

export const COMPARE_LIMITS = {
  minSequences: 3,
  sequences: 12_000,
  bases: 100_000_000,
  /** The maximum length of an aligned sequence, in bases. */
  alignedLength: 50_000,
  alignedPairs: 8_000_000,
};

export const scoringSchema = z.object({
  match: z.int().min(1).max(1000).default(5).describe('Alignment score of two equal bases.'),
  mismatch: z
    .int()
    .min(-1000)
    .max(0)
    .default(-4)
    .describe('Score of two unequal or ambiguous bases: 0 or less.'),
  gapOpen: z.int().min(0).max(1000).default(10).describe('Cost of the first base of a gap.'),
  gapExtend: z.int().min(0).max(1000).default(1).describe('Cost of each further base of a gap.'),
});
export type Scoring = z.output<typeof scoringSchema>;

export const compareSchema = z
  .object({
    ...referenceSchema.shape,
    clade: z
      .string()
      .min(1)
      .optional()
      .describe('Compare only this taxon’s sequences: its name, or its lineage joined by semicolons.'),
    rank: z
      .string()
      .min(1)
      .optional()
      .describe(
        'Rank whose labels the AUC is for. The default is genus, or else the lowest that has an AUC.',
      ),
    k: z.int().min(1).max(MAX_ENCODING_K).default(10).describe('Word length of PC-mer and FCGR.'),
    align: z.boolean().default(false).describe('Also align the pairs with Smith-Waterman.'),
    ...scoringSchema.shape,
    pairs: z
      .int()
      .min(3)
      .max(COMPARE_LIMITS.alignedPairs)
      .optional()
      .describe(
        'Most pairs to align. The default is all of them, or a sample if that would take over a few minutes.',
      ),
    out: outputPath().optional().describe('Directory for the matrices, trees and PCA coordinates.'),
    tables: z
      .boolean()
      .default(true)
      .describe('Write the matrices, trees and coordinates as text files too.'),
    ...seedParam,
    ...resourceParams,
  })
  .refine(({ gapOpen, gapExtend }) => gapOpen >= gapExtend, {
    path: ['gapExtend'],
    message: 'extending a gap cannot cost more than opening one',
  });
export type CompareParams = z.output<typeof compareSchema>;

export const compareJob = defineJob<ComparisonInfo>()('compare', compareSchema);
