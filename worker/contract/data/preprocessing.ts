/** What the preprocessing stage detects in a sample, and what it records for read QC. */
import * as z from 'zod';

const primerSchema = z.object({
  name: z.string(),
  /** 5' to 3', in IUPAC letters. */
  sequence: z.string(),
  isReverse: z.boolean(),
  /** Absent for a primer that is not in the table. */
  gene: z.string().optional(),
});
export type Primer = z.output<typeof primerSchema>;

/** The usual and the largest number of bases outside the gene at one end of a record. */
const overhangSchema = z.object({ median: z.number(), max: z.number() });
export type Overhang = z.output<typeof overhangSchema>;

/** Everything that determines how a sample's records are preprocessed. It is made once, from its first reads. */
const preprocessPlanSchema = z.object({
  /** 33 or 64. Absent for FASTA. */
  phredOffset: z.number().optional(),
  primers: z.array(primerSchema),
  /** A primer that starts a read ends within this many bases. */
  primerWindow: z.number(),
  /** For the first mate's 5' end, and then the second mate's 5' end or a single read's 3' end. */
  overhangs: z.array(overhangSchema),
});
export type PreprocessPlan = z.output<typeof preprocessPlanSchema>;

/** Several times as fast as `z.array(z.number())`. Every result has thousands of these numbers. */
const numbersSchema = z.custom<number[]>(
  (value) => Array.isArray(value) && value.every(Number.isFinite),
  'expected an array of numbers',
);

/** Phred scores by position in one mate. Long reads have one entry for each bin of positions. */
const qualityProfileSchema = z.object({
  /** 1-based: the first position of each bin. */
  positions: numbersSchema,
  lowerQuartiles: numbersSchema,
  means: numbersSchema,
  upperQuartiles: numbersSchema,
});
export type QualityProfile = z.output<typeof qualityProfileSchema>;

/** Numbers of records. A pair counts once. */
const trimCountsSchema = z.object({
  records: z.number(),
  primers: z.number(),
  adapters: z.number(),
  tails: z.number(),
  overhangs: z.number(),
  merged: z.number(),
  tooShort: z.number(),
});
export type TrimCounts = z.output<typeof trimCountsSchema>;

/** The steps of denoising, in order. `steps.tsv` has a column of remaining reads for each. */
export const DENOISE_STEPS = ['input', 'trimmed', 'filtered', 'denoised', 'nonchimeric'] as const;
export type DenoiseSteps = Record<(typeof DENOISE_STEPS)[number], number>;

export const readQcSchema = z.object({
  plan: preprocessPlanSchema,
  /** By mate, from the sample's first reads before trimming. Empty for FASTA. */
  qualities: z.array(qualityProfileSchema),
  /** Pairs of (length, records) for the same reads after trimming and merging, by ascending length. */
  lengths: z.array(z.tuple([z.number(), z.number()])),
  counts: trimCountsSchema,
  /** Only for a denoised sample. */
  steps: z.record(z.enum(DENOISE_STEPS), z.number()).optional(),
  /** Only for a denoised sample: the length to which each unmerged mate was cut, or 0 for none. */
  truncation: z.array(z.number()).optional(),
});
export type ReadQc = z.output<typeof readQcSchema>;

/** Returns a label such as "515F/806R (16S)", or an empty string if there are no primers. */
export function describePrimers(primers: Primer[]): string {
  const byGene = Map.groupBy(
    primers.toSorted((a, b) => +a.isReverse - +b.isReverse),
    ({ gene }) => gene,
  );
  return Array.from(
    byGene,
    ([gene, group]) => group.map(({ name }) => name).join('/') + (gene ? ` (${gene})` : ''),
  ).join(', ');
}
