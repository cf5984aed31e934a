import * as z from 'zod';
import { defineJob, inputPath, outputPath } from './job.ts';

/** Copies result directories, or directories of them, into a project as one run. The outcome counts the samples. */
export const importResultsJob = defineJob<number>()(
  'import-results',
  z.object({ directories: z.array(inputPath()).min(1), out: outputPath() }),
);
