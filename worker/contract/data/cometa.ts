import * as z from 'zod';

export const MIN_K = 12;
export const MAX_K = 31;
export const DEFAULT_K = 24;
/** The default match cut-off, in percent. */
export const DEFAULT_CUTOFF = 20;

const createCutoffSchema = () => z.number().min(0).max(100).optional();

export const cometaBuildParams = {
  matchCutoff: createCutoffSchema().describe(
    'CoMeta: the match cut-off that this classifier uses unless a run sets one.',
  ),
};

export const cometaClassifyParams = {
  verdicts: z
    .boolean()
    .default(true)
    .describe('CoMeta: with genomes, decide from all of a sample’s reads which species are present.')
    .meta({ legacy: false }),
  matchCutoff: createCutoffSchema().describe(
    `CoMeta: the percent of a read that a group must match. The default is ${DEFAULT_CUTOFF}, or with verdicts it follows the sample.`,
  ),
  useMismatches: z
    .boolean()
    .default(false)
    .describe('CoMeta: take the best group even below the cut-off, if one k-mer matches.'),
  ties: z
    .enum(['none', 'all', 'random'])
    .default('none')
    .describe('CoMeta: where groups tie, stop at their parent (none), follow them all, or pick one.'),
  stride: z
    .int()
    .min(1)
    .max(MAX_K)
    .default(1)
    .describe('CoMeta: skip a group that holds none of every N-th k-mer of the read.'),
  compareOnly: z
    .boolean()
    .default(false)
    .describe('CoMeta: list every group at or above the cut-off, and assign no read.'),
  fromRank: z
    .string()
    .min(1)
    .optional()
    .describe('CoMeta: the rank to start at. The default is the top one.'),
  toRank: z.string().min(1).optional().describe('CoMeta: the rank to end at. The default is the deepest.'),
};

/** Indexed by taxon. `totalKmers`: distinct k-mers in its clade. `uniqueKmers`: those that are unique to the clade. */
export interface KmerCounts {
  totalKmers: Float64Array;
  uniqueKmers: Float64Array;
}

/** The estimated cost of a job: peak memory in bytes, peak disk usage in bytes, and duration in seconds. */
export interface ResourceEstimate {
  memory: number;
  disk: number;
  seconds: number;
}
