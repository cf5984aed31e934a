import * as z from 'zod';
import { MIN_K, MAX_K } from '../data/cometa.ts';
import { defineJob, inputPath, resourceParams } from './job.ts';
import { referenceSchema } from '../data/reference.ts';

export const sizeSchema = z.object({
  k: z.int(),
  kmers: z.number(),
  /** The size of the index. */
  bytes: z.number(),
  /** The size under the paper's design: a separate k-mer list for each group of each rank. */
  separateBytes: z.number(),
});
export type IndexSize = z.output<typeof sizeSchema>;

/** Builds a CoMeta index at each k, measures it and removes it. Each size is also an event. */
export const sizesJob = defineJob<IndexSize[], IndexSize>()(
  'sizes',
  z.object({
    ...referenceSchema.shape,
    k: z
      .array(z.int().min(MIN_K).max(MAX_K))
      .min(1)
      .default([15, 18, 21, 24, 27, 30])
      .describe('Word lengths to try.'),
    /** Temporary files are created in the parent directory of this path. */
    beside: inputPath(),
    ...resourceParams,
  }),
);
