import * as z from 'zod';
import { inputPath } from '../jobs/job.ts';

export const referenceSchema = z.object({
  reference: z.array(inputPath()).min(1).describe('Sequence files, or directories of them.'),
  taxonomy: z
    .array(inputPath())
    .default([])
    .describe('Tables or NCBI dump files that label the sequences, if their headers do not.'),
  ranks: z
    .array(z.string().min(1))
    .optional()
    .describe('Rank names from the top down, if the files give none.'),
  labelBy: z
    .string()
    .min(1)
    .optional()
    .describe(
      'Use groups that are not taxa: one for each "file", "folder" or "sequence", or for each value in the label table’s column of this name.',
    ),
  skipUnlabelled: z
    .boolean()
    .optional()
    .describe('Leave out sequences with no label, or an unknown one, instead of stopping.'),
});
export type ReferenceParams = z.output<typeof referenceSchema>;

/** Marker genes suit PC-mer; genomes suit CoMeta. */
export const REFERENCE_KINDS = ['marker-genes', 'genomes'] as const;
export type ReferenceKind = (typeof REFERENCE_KINDS)[number];

/** The values of `labelBy` that need no table. */
export const GROUPINGS = ['file', 'folder', 'sequence'] as const;

/** The source of the rank names: the files, the user, the standard rank order, or none ("level 2"). */
export type RankSource = 'files' | 'user' | 'position' | 'unnamed';

interface UnlabelledSequence {
  file: string;
  /** The 1-based record number in `file`. */
  record: number;
  id: string;
  cause: string;
}

export interface UnlabelledSummary {
  count: number;
  /** The first 1,000 unlabelled sequences. */
  listed: UnlabelledSequence[];
}
