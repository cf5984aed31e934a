import * as z from 'zod';
import { METHODS } from './build.ts';
import { DEFAULT_K as COMETA_K, MIN_K, MAX_K } from '../data/cometa.ts';
import { ENCODINGS, MAX_ENCODING_K, strandParam } from '../data/encoding.ts';
import { defineJob, outputPath, resourceParams, seedParam } from './job.ts';
import { MODELS } from '../data/pcmer.ts';
import { primersSchema } from '../data/primers.ts';
import { referenceSchema } from '../data/reference.ts';
import type { Run, Validation } from '../data/validation.ts';

export const DEFAULT_K = { learner: 8, neighbours: MAX_ENCODING_K, cometa: COMETA_K };

const createKmerLengthsSchema = (minK: number) => z.array(z.int().min(minK).max(MAX_K)).min(1).optional();

export const breakdownParam = {
  perTaxon: z
    .boolean()
    .default(false)
    .describe('Also report each taxon’s scores, and what it was mistaken for.'),
};

/** The value of `groupBy` that makes every sequence its own group, as in the PC-mer paper. */
export const NO_GROUPING = 'none';

export const validateSchema = z.object({
  ...referenceSchema.shape,
  method: z
    .array(z.enum(METHODS))
    .min(1)
    .default(['pcmer'])
    .describe('PC-mer suits marker genes, and CoMeta genomes.'),
  encoding: z
    .array(z.enum(ENCODINGS))
    .min(1)
    .default(['pcmer'])
    .describe('How a read becomes numbers. FCGR and WalkIm are baselines.'),
  k: createKmerLengthsSchema(1).describe(
    `Word lengths to try, such as 3-12. The default is ${DEFAULT_K.learner}; for neighbours ${DEFAULT_K.neighbours}, and for CoMeta ${DEFAULT_K.cometa}.`,
  ),
  cometaK: createKmerLengthsSchema(MIN_K).describe(
    'Word lengths for CoMeta alone, where both methods are tried.',
  ),
  model: z
    .array(z.enum(MODELS))
    .min(1)
    .default(['lr'])
    .describe('Logistic regression did best in the PC-mer paper.'),
  matchCutoff: z
    .array(z.int().min(0).max(100))
    .min(1)
    .default([0])
    .describe('Percents of a read that CoMeta must match. With 0, one shared word is enough.'),
  rank: z
    .array(z.string().min(1))
    .min(1)
    .optional()
    .describe('Ranks to name reads at. The default is genus, or failing that the lowest rank.'),
  folds: z.int().min(2).max(100).default(10).describe('Parts to split the data into. Each is tested once.'),
  groupBy: z
    .string()
    .min(1)
    .optional()
    .describe(
      'A column of the label table, such as each read’s source. Equal values stay in one fold. The default is a column that looks like a source; "none" turns grouping off.',
    ),
  strand: strandParam.default('both'),
  reads: z
    .enum(['auto', 'given', 'shotgun', 'amplicon'])
    .default('auto')
    .describe(
      'Test the sequences as given, or reads simulated from them. auto simulates from genes and genomes.',
    ),
  primers: primersSchema.optional().describe('Forward and reverse primer, to simulate amplicon reads.'),
  readLength: z
    .int()
    .min(20)
    .max(100_000)
    .optional()
    .describe('Of simulated reads. The default is 250 from genes, 150 from genomes, and a whole amplicon.'),
  errorRate: z
    .number()
    .min(0)
    .max(0.3)
    .default(0.01)
    .describe('The error rate of simulated bases: 0.01 is 1%.'),
  readCount: z
    .int()
    .min(1)
    .max(2_000_000)
    .optional()
    .describe('About how many reads to simulate. The default is 30,000, or 30 a gene if that is fewer.'),
  ...breakdownParam,
  out: outputPath()
    .optional()
    .describe('Directory that keeps every finished fold. Give it again to resume or to extend the grid.'),
  ...seedParam,
  ...resourceParams,
});
export type ValidateParams = z.output<typeof validateSchema>;

/**
 * Emits each configuration as it finishes. A configuration that cannot run does not fail the job, unless none
 * can.
 */
export const validateJob = defineJob<Validation, Run>()('validate', validateSchema, { isResumable: true });
