import * as z from 'zod';
import { inputPath } from '../jobs/job.ts';
import { defineQuery } from './query.ts';
import type { Breakdown } from '../data/scores.ts';
import type { StoredValidation, TestedRead } from '../data/validation.ts';

const directoryRequest = z.object({ directory: inputPath() });
const runRequest = directoryRequest.extend({ run: z.string() });

/**
 * Undefined until the job has created its directory. `stamp` only invalidates the renderer's cached response.
 */
export const validationQuery = defineQuery<StoredValidation | undefined>()(
  'validation.runs',
  directoryRequest.extend({ stamp: z.string() }),
);

export const breakdownQuery = defineQuery<Breakdown>()('validation.breakdown', runRequest);

export const MAX_LISTED_READS = 500;

/**
 * The reads of one cell of a confusion matrix, selected by its taxa. `called` is the root for unclassified
 * reads.
 */
export const confusedReadsQuery = defineQuery<TestedRead[]>()(
  'validation.reads',
  runRequest.extend({ truth: z.int(), called: z.int() }),
);
