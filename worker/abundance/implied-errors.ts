/** Estimates the error rate of long reads that have no qualities, from the sample itself. */
import { estimateCarriedKmers, estimateKmerDepth } from './coverage.ts';
import { MAX_SHORT_READ_LENGTH } from './identity.ts';
import type { Assessment } from './verdict.ts';

/** The estimate needs about this many pairs of overlapping reads. */
const MIN_OVERLAP_COUNT = 30;
/** Above this mean count, a k-mer that is observed once is more likely a read error than a rare observation. */
const MAX_POISSON_MEAN_COUNT = 4;
/** An assembly has each part of a genome once. More than this many genomes' worth of bases or k-mers rules it out. */
const MAX_GENOME_COPIES = 1.4;
/** Runs of matching k-mers end at the rate of read errors, but less often than the clustered true differences occur. */
const MIN_BREAK_RATIO = 0.9;

/** Whether the records may be contigs, whose only repeated k-mers are the genome's own repeats. */
function mayBeAssembly({ reads, kmers, genomeLength, identity }: Assessment, k: number): boolean {
  const differenceRate = 1 - identity.kmerMatchRate ** (1 / k);
  return (
    reads.bases < MAX_GENOME_COPIES * genomeLength &&
    (estimateCarriedKmers(kmers.all) > MAX_GENOME_COPIES * genomeLength ||
      reads.breakCount / (2 * reads.matchedKmers) < MIN_BREAK_RATIO * differenceRate)
  );
}

/**
 * A true difference removes a k-mer from every read, and an error from one read. So the k-mers that the organism has
 * are observed at the depth of its reads times (1 - error rate)^k. Uneven coverage lowers the estimate. `assessments`
 * are those without errors. Returns undefined if no detected organism shows errors.
 */
export function inferErrorRate(assessments: Assessment[], k: number): number | undefined {
  const organism = assessments
    .filter(
      ({ status, reads, genomeLength }) =>
        status !== 'unsupported' &&
        reads.bases > MAX_SHORT_READ_LENGTH * reads.readCount &&
        reads.readCount * reads.bases >= MIN_OVERLAP_COUNT * genomeLength,
    )
    .sort((a, b) => b.kmers.exclusive.repeated - a.kmers.exclusive.repeated)
    .at(0);
  if (!organism || mayBeAssembly(organism, k)) return undefined;
  const { reads, kmers, genomeLength } = organism;
  const kmerDepth =
    reads.matchedKmers > MAX_POISSON_MEAN_COUNT * kmers.all.observed
      ? reads.matchedKmers / kmers.all.repeated
      : estimateKmerDepth(kmers.exclusive);
  const errorFreeDepth = (reads.bases - (k - 1) * reads.readCount) / genomeLength;
  const errorRate = Math.min(
    1 - (kmerDepth / errorFreeDepth) ** (1 / k),
    reads.breakCount / (2 * reads.matchedKmers),
  );
  return errorRate > 0 ? errorRate : undefined;
}
