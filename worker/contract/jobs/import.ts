import * as z from 'zod';
import type { SampleOutcome } from './classify.ts';
import { defineJob, inputPath, outputPath } from './job.ts';

const importSchema = z.object({
  files: z
    .array(inputPath())
    .min(1)
    .describe('Reports of Kraken, Bracken, Centrifuge, Metabuli or MetaPhlAn, or directories of them.'),
  out: outputPath().describe('Directory that gets one result directory for each sample.'),
});
export type ImportParams = z.output<typeof importSchema>;

/** Emits the same events as `classify`. An unreadable report does not stop the others. */
export const importJob = defineJob<SampleOutcome[], SampleOutcome>()('import', importSchema);
