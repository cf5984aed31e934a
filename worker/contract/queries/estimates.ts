/** Resource estimates for a CoMeta job, requested before it starts. */
import * as z from 'zod';
import { MIN_K, MAX_K, type ResourceEstimate } from '../data/cometa.ts';
import { inputPath, resourceParams } from '../jobs/job.ts';
import { defineQuery } from './query.ts';

export interface Forecast extends ResourceEstimate {
  /** Bytes free on the project's disk. */
  free: number;
}

const commonParams = { project: inputPath(), bases: z.number().min(0), ...resourceParams };

export const buildForecastQuery = defineQuery<Forecast>()(
  'estimates.build',
  z.object({
    ...commonParams,
    k: z.int().min(MIN_K).max(MAX_K).optional(),
    calibrates: z.boolean().optional(),
  }),
);

export const classifyForecastQuery = defineQuery<Forecast>()(
  'estimates.classify',
  z.object({
    ...commonParams,
    classifier: inputPath(),
    hostClassifier: inputPath().optional(),
    samples: z.int().min(1),
    denoise: z.boolean().optional(),
  }),
);
