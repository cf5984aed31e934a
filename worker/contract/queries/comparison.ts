import * as z from 'zod';
import type {
  AlignmentEstimate,
  Comparison,
  ComparisonInfo,
  PairAlignment,
  SequenceDetail,
} from '../data/comparison.ts';
import { inputPath } from '../jobs/job.ts';
import { defineQuery } from './query.ts';
import { referenceSchema } from '../data/reference.ts';

const directory = inputPath();
const sequence = z.int().min(0);

export const comparisonQuery = defineQuery<Comparison>()('comparison.whole', z.object({ directory }));

export const summariesQuery = defineQuery<ComparisonInfo[]>()(
  'comparison.summaries',
  z.object({ directories: z.array(directory) }),
);

export const sequenceQuery = defineQuery<SequenceDetail>()(
  'comparison.sequence',
  z.object({ directory, sequence }),
);

export interface Clade {
  /** The value for the job's `clade` parameter. Empty for the whole input. */
  lineage: string;
  name: string;
  rank: string;
  sequences: number;
  alignment: AlignmentEstimate;
}

// These two queries can take many seconds, so they run in a separate thread.

/** The whole input, then each taxon with enough sequences to compare, depth-first. */
export const cladesQuery = defineQuery<Clade[]>()('sequences.clades', referenceSchema);

export const pairQuery = defineQuery<PairAlignment>()(
  'sequences.pair',
  z.object({ directory, a: sequence, b: sequence }),
);
