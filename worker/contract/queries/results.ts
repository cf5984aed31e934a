/** The queries of the core screens on stored classifiers and runs. */
import * as z from 'zod';
import type { ClassifierInfo } from '../jobs/build.ts';
import type { Failure } from '../common/failure.ts';
import { inputPath } from '../jobs/job.ts';
import { defineQuery } from './query.ts';
import { Reason } from '../data/reason.ts';
import type { TaxonCounts, ResultInfo, ConfidenceHistogram } from '../data/result.ts';
import type { Profile } from '../data/profile.ts';
import type { Taxonomy } from '../data/taxonomy.ts';

/** Why a sample of a run has no usable result in `directory`. */
export type SampleFailure = Failure & { sample: string; directory: string };

export interface SampleResult {
  directory: string;
  /** Without quality profiles, which `qualityProfilesQuery` has. */
  info: ResultInfo;
  /**
   * One taxonomy for the whole run, with only the taxa that have reads. Its indices differ from the
   * classifier's.
   */
  taxonomy: Taxonomy;
  histogram: ConfidenceHistogram;
  /** Without coverage plots, which `profileQuery` has. */
  profile?: Profile;
}

const directory = z.object({ directory: inputPath() });

/** `failures` lists the samples that failed, are incomplete or cannot be read. */
export const runQuery = defineQuery<{ results: SampleResult[]; failures: SampleFailure[] }>()(
  'study.run',
  directory.extend({
    /** With the rank `asv`, the taxonomy has the variants, under their taxa at `confidence`. */
    rank: z.string().optional(),
    confidence: z.number().optional(),
  }),
);

/**
 * The JSON of each result's `qc.qualities`, keyed by result directory. A large run has millions of scores, and text
 * reaches the window many times as fast as arrays do.
 */
export const qualityProfilesQuery = defineQuery<Record<string, string>>()('study.qualityProfiles', directory);

export const classifierQuery = defineQuery<{ info: ClassifierInfo; taxonomy: Taxonomy }>()(
  'classifier.stored',
  directory,
);

export function countClassifiedAtRank(
  { ranks, ends }: Taxonomy,
  { clade }: TaxonCounts,
  rank: string,
): number {
  let readCount = 0;
  // NCBI's rank "clade" can be nested in itself, so the traversal skips the descendants of each counted
  // taxon.
  for (let taxon = 1; taxon < ranks.length; taxon = ranks[taxon] === rank ? ends[taxon] : taxon + 1) {
    if (ranks[taxon] === rank) readCount += clade[taxon];
  }
  return readCount;
}

export const UNCLASSIFIED_CAUSES = {
  'no-match': { title: 'No match', help: 'Nothing in the reference is like them.' },
  'low-confidence': {
    title: 'Low confidence',
    help: 'The confidence of their best prediction is below the threshold.',
  },
  tie: { title: 'Tie', help: 'They match several top-level groups equally well.' },
  'too-short': { title: 'Too short', help: 'They have too few unambiguous bases to classify.' },
  'low-complexity': {
    title: 'Low complexity',
    help: 'They are repeats or runs of one base, such as poly-G.',
  },
  host: { title: 'Host', help: 'They match the host classifier, and were removed.' },
  'no-primer': {
    title: 'No primer',
    help: 'They lack a primer that the other reads have, and were removed.',
  },
  'low-quality': {
    title: 'Low quality',
    help: 'They have too many expected errors to denoise, and were removed.',
  },
  'no-variant': {
    title: 'No variant',
    help: 'They are too far from every sequence variant, and were removed.',
  },
  chimera: { title: 'Chimera', help: 'They join parts of two other variants, and were removed.' },
};
export type UnclassifiedCause = keyof typeof UNCLASSIFIED_CAUSES;

/** Returns the unclassified read counts by cause. They sum to `unclassified`. */
export function countUnclassifiedByCause(
  { unclassifiedByReason }: ResultInfo,
  unclassified: number,
): Record<UnclassifiedCause, number> {
  const getReasonCount = (reason: number) => unclassifiedByReason[reason] ?? 0;
  return {
    'no-match': getReasonCount(Reason.noMatch) + getReasonCount(Reason.none),
    'low-confidence': unclassifiedByReason.reduce((remainder, reads) => remainder - reads, unclassified),
    tie: getReasonCount(Reason.tie),
    'too-short': getReasonCount(Reason.tooShort),
    'low-complexity': getReasonCount(Reason.lowComplexity),
    host: getReasonCount(Reason.host),
    'no-primer': getReasonCount(Reason.noPrimer),
    'low-quality': getReasonCount(Reason.lowQuality),
    'no-variant': getReasonCount(Reason.noVariant),
    chimera: getReasonCount(Reason.chimera),
  };
}
