/** The contents of a CoMeta classifier, and the evidence for its calls. */
import * as z from 'zod';
import type { KmerCounts } from '../data/cometa.ts';
import { formatTruncatedList } from '../common/format.ts';
import type { Profile } from '../data/profile.ts';
import { inputPath } from '../jobs/job.ts';
import { defineQuery } from './query.ts';
import type { IndexSize } from '../jobs/sizes.ts';
import { isInClade, ROOT, type Taxonomy } from '../data/taxonomy.ts';

/** The `cometa` document of a result has one entry for each taxon with a k-mer in the sample. */
export const taxonEvidenceSchema = z.object({
  taxon: z.number(),
  /** The taxon's distinct k-mers, and how many of them are in any read of the sample. */
  kmers: z.number(),
  observedKmers: z.number(),
  /** The same counts, for the k-mers that are unique to the taxon. */
  uniqueKmers: z.number(),
  observedUniqueKmers: z.number(),
  /** True if the taxon has many reads at the default threshold, but they all match one short region. */
  lowCoverageBreadth: z.boolean(),
});
export type TaxonEvidence = z.output<typeof taxonEvidenceSchema>;

const MAX_LISTED_TAXA = 5;

/**
 * Returns a warning that lists the deepest taxa with low coverage breadth, or undefined if there are none.
 */
export function formatLowBreadthWarning(taxonomy: Taxonomy, evidence: TaxonEvidence[]): string | undefined {
  const flaggedTaxa = evidence
    .filter(({ lowCoverageBreadth }) => lowCoverageBreadth)
    .map(({ taxon }) => taxon);
  const names = flaggedTaxa
    .filter((taxon, i) => !isInClade(taxonomy, flaggedTaxa[i + 1], taxon))
    .map((taxon) => taxonomy.names[taxon]);
  if (names.length === 0) return undefined;
  return `The reads of ${formatTruncatedList(names, MAX_LISTED_TAXA)} all match one short stretch of the genome. That is typical of a shared gene, a vector or an adapter, and not of an organism that is present.`;
}

/** The bases that a group's k-mers cover, as [start, end) along the first mate and then the second. */
export interface GroupMatch {
  name: string;
  rank: string;
  score: number;
  spans: [number, number][];
}

export interface ReadEvidence {
  record: number;
  id: string;
  /** The length of each mate. */
  lengths: number[];
  guess: GroupMatch;
  runnerUp?: GroupMatch;
}

export const MATCH_RATE_BIN_COUNT = 20;

export interface TaxonReads {
  records: number;
  /** A histogram of the records' match rates at the taxon, in equal bins from 0 to 100%. */
  rates: number[];
  page: ReadEvidence[];
}

/** The paper stores each k-mer of a group in whole bytes, omitting a prefix of four bases. */
export const estimateSeparateListBytes = (kmerCount: number, k: number) => kmerCount * Math.ceil((k - 4) / 4);

export function getIndexSize({ totalKmers }: KmerCounts, k: number, bytes: number): IndexSize {
  const listedKmerCount = totalKmers.reduce((sum, kmers) => sum + kmers, -totalKmers[ROOT]);
  return { k, kmers: totalKmers[ROOT], bytes, separateBytes: estimateSeparateListBytes(listedKmerCount, k) };
}

export const groupsQuery = defineQuery<KmerCounts>()('cometa.groups', z.object({ directory: inputPath() }));

/** `directory` is the run directory. Taxon indices refer to the run's taxonomy. */
const sampleRequest = z.object({
  directory: inputPath(),
  version: z.string().optional(),
  sample: z.string(),
});

export const evidenceQuery = defineQuery<TaxonEvidence[]>()('cometa.taxa', sampleRequest);

export const profileQuery = defineQuery<Profile | undefined>()('cometa.profile', sampleRequest);

export const taxonReadsQuery = defineQuery<TaxonReads>()(
  'cometa.reads',
  sampleRequest.extend({
    taxon: z.int().min(1),
    confidence: z.number().min(0).max(1),
    offset: z.int().min(0),
    limit: z.int().min(1).max(100),
  }),
);
