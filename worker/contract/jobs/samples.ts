/** The two steps of adding samples in the app. The user edits the sample sheet while the second runs. */
import * as z from 'zod';
import type { Discovery } from '../data/discovery.ts';
import { sampleSchema } from '../data/files.ts';
import { inspectSchema, type SamplePreview } from './inspect.ts';
import { defineJob } from './job.ts';

export const findSamplesJob = defineJob<Discovery>()(
  'find-samples',
  inspectSchema.pick({ files: true, sampleSheet: true }),
);

/** Each preview is also emitted as an event. */
export const previewSamplesJob = defineJob<SamplePreview[], SamplePreview>()(
  'preview-samples',
  inspectSchema.pick({ first: true }).extend({ samples: z.array(sampleSchema) }),
);
