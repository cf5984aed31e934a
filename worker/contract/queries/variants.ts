/** The queries of a sequence variant's page, and of the choice to denoise. */
import * as z from 'zod';
import { sampleSchema } from '../data/files.ts';
import type { ReadKind } from '../jobs/denoise.ts';
import { inputPath } from '../jobs/job.ts';
import { defineQuery } from './query.ts';

export interface VariantDetails {
  sequence: string;
  /** The full prediction from the top rank down, including the ranks below the threshold. */
  prediction: { rank: string; name: string; confidence: number }[];
}

export interface NearestReference {
  lineage: string[];
  /** The fraction of the aligned columns that match. */
  identity: number;
  /** Mismatches and gap columns. */
  differences: number;
  /** The fraction of the variant that is aligned. */
  coverage: number;
}

export const variantQuery = defineQuery<VariantDetails>()(
  'variants.details',
  z.object({ directory: inputPath(), id: z.string(), confidence: z.number() }),
);

/** `directory` is a classifier's. The answer has the nearest sequence of each of a few taxa, best first. */
export const nearestReferencesQuery = defineQuery<NearestReference[]>()(
  'variants.nearest',
  z.object({ directory: inputPath(), sequence: z.string().max(20_000) }),
);

/** The most frequent kind among some of `samples`. */
export const readKindQuery = defineQuery<ReadKind>()(
  'variants.kind',
  z.object({ samples: z.array(sampleSchema).min(1) }),
);
