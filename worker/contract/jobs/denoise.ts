import * as z from 'zod';
import type { Failure } from '../common/failure.ts';
import { sampleSchema } from '../data/files.ts';
import type { DenoiseSteps } from '../data/preprocessing.ts';
import { primersSchema } from '../data/primers.ts';
import { defineJob, outputPath, resourceParams } from './job.ts';

/** Only `amplicons` can be denoised: Illumina or HiFi amplicon reads with qualities. */
export type ReadKind = 'amplicons' | 'noisy-long-reads' | 'shotgun' | 'no-qualities';

export const ampliconParams = {
  primers: primersSchema
    .optional()
    .describe('Forward and reverse PCR primer, to cut from the reads. By default they are detected.'),
  truncate: z
    .array(z.int().min(0))
    .min(1)
    .max(2)
    .optional()
    .describe(
      'For denoising: the length to cut single reads, or each unmerged mate, to; 0 keeps them whole. By default it follows their quality.',
    ),
};

export const denoiseSettings = z.object({
  out: outputPath().describe('Directory that gets asvs.fasta, counts.tsv and steps.tsv.'),
  ...ampliconParams,
  ...resourceParams,
});

export const denoiseSchema = denoiseSettings.extend({ samples: z.array(sampleSchema).min(1) });
export type DenoiseParams = z.output<typeof denoiseSchema>;

export interface DenoiseOutcome {
  variantCount: number;
  /** Such as "515F/806R (16S)", or empty if the reads have none. */
  primers: string;
  samples: { sample: string; steps: DenoiseSteps; variantCount: number }[];
  /** Samples that could not be denoised. The others still finish. */
  failures: Failure[];
}

export const denoiseJob = defineJob<DenoiseOutcome>()('denoise', denoiseSchema, { isResumable: true });
