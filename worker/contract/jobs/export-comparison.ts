import * as z from 'zod';
import { COMPARISON_FORMATS, MEASURES } from '../data/comparison.ts';
import { defineJob, inputPath, outputPath } from './job.ts';

/** Saves one text file of a finished comparison. It overwrites `out`, which the user has confirmed. */
export const exportComparisonJob = defineJob<null>()(
  'export-comparison',
  z.object({
    comparison: inputPath(),
    measure: z.enum(MEASURES),
    format: z.enum(COMPARISON_FORMATS),
    out: outputPath(),
  }),
);
