import * as z from 'zod';
import { ENCODINGS, strandParam } from './encoding.ts';
import { LEARNER_TITLES, LEARNERS } from './learners.ts';
import { primersSchema } from './primers.ts';

export const MODELS = ['neighbours', ...LEARNERS] as const;
export type ModelName = (typeof MODELS)[number];
export const MODEL_TITLES: Record<ModelName, string> = {
  neighbours: 'Nearest neighbours',
  ...LEARNER_TITLES,
};

export const pcmerBuildParams = {
  model: z
    .enum(MODELS)
    .default('neighbours')
    .describe(
      'The model with which PC-mer classifies a read. Neighbours is the most accurate, and the quickest to build.',
    ),
  primers: primersSchema.optional().describe('Forward and reverse primer, to learn only their region.'),
  readLength: z
    .int()
    .min(50)
    .max(2000)
    .default(250)
    .describe('Without primers, a learner is trained on stretches of this length. Neighbours ignores it.'),
  encoding: z.enum(ENCODINGS).default('pcmer').describe('How a learner sees a sequence.'),
  strand: strandParam.default('both'),
  rank: z.string().min(1).optional().describe('The deepest rank that PC-mer names. The default is all.'),
  calibrate: z
    .boolean()
    .default(true)
    .describe(
      'Measure how often calls are right, which gives each its confidence and makes the report card.',
    ),
};
