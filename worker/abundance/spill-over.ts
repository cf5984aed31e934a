/** Tests whether the k-mers that the sample has of a species belong to another detected organism. */
import type { SpeciesReads } from './candidates.ts';
import { estimateCarriedKmers, type KmerCoverage, type KmerCoverages } from './coverage.ts';
import type { Assessment, SampleContext } from './verdict.ts';

/** The spill-over ratio that mobile elements give a strain that is otherwise identical to its reference. */
const BASE_SPILL_OVER_RATIO = 0.12;
/** Mobile elements and conserved genes are at most this fraction of a genome. */
const MAX_MOBILE_FRACTION = 0.1;
/** An organism that seems to carry less of its reference may owe its repeated k-mers to duplicate reads. */
const MIN_CARRIER_FRACTION = 0.65;
/** A mobile element has at least these fractions of its carrier's repeated k-mers and of its mean k-mer count. */
const MIN_CARRIER_RATIO = { repeated: 0.75, meanCount: 0.6 };
/** The k-mers of a few duplicate or overlapping reads may be repeated by chance. */
const MAX_CHANCE_REPEATED_READS = 1.25;
/** Two species are compared only if the repeated k-mers are those of this many reads. */
const MIN_COMPARED_READS = 50;
/** Two sets of k-mers have one depth if their repeated fractions are within this ratio. */
const MIN_EQUAL_DEPTH_RATIO = 0.9;

const getRepeatedFraction = ({ repeated, observed }: KmerCoverage) => repeated / observed;

/**
 * Whether the exclusive k-mers of a species include a second, rarer organism. Those that come from the neighbour are
 * seen as often as the neighbour's own, so a rarer organism shows as an excess of k-mers that are seen only once.
 */
export function hasRarerOrganism(
  { errorRate }: SampleContext,
  { exclusive, shared }: KmerCoverages,
  readCount: number,
  neighbour: Assessment,
): boolean {
  const { observed, repeated } = neighbour.kmers.exclusive;
  const singletonsPerRepeat = (observed - repeated) / Math.max(1, repeated);
  // A read error turns a k-mer of the neighbour into that of a relative which differs at that base.
  const neighbourDepth = neighbour.reads.matchedKmers / observed;
  const errorKmers =
    -Math.min(exclusive.total, 2 * shared.total) * Math.expm1((-neighbourDepth * errorRate) / 3);
  const singletons = exclusive.observed - exclusive.repeated;
  const expected = singletonsPerRepeat * exclusive.repeated + errorKmers;
  // The k-mers of one read are not independent observations.
  const kmersPerRead = Math.max(30, (2 * exclusive.observed) / readCount);
  const deviation = Math.sqrt(
    kmersPerRead * (singletons + singletonsPerRepeat ** 2 * (exclusive.repeated + kmersPerRead)),
  );
  return singletons > 1.5 * expected + 3 * deviation;
}

/**
 * Whether the neighbour's organism could have the exclusive k-mers that were observed. A strain has more of a
 * relative's k-mers the more their genomes share, and the further it is from its own reference.
 */
export function isWithinSpillOver(
  k: number,
  { exclusive, shared }: KmerCoverages,
  isViral: boolean,
  neighbour: Assessment,
): boolean {
  const neighbourDetection = -Math.expm1(-neighbour.reads.matchedKmers / neighbour.genomeLength);
  const sharedFraction =
    Math.max(shared.observed, shared.total * neighbourDetection) / (shared.total + exclusive.total);
  // A prophage of the neighbour may have any part of a phage that its reference genomes partly contain.
  const maxRatio =
    isViral && !neighbour.isViral ? 1 : BASE_SPILL_OVER_RATIO + 1 - neighbour.identity.identity ** k;
  return exclusive.observed <= maxRatio * sharedFraction * exclusive.total;
}

/**
 * Whether the exclusive k-mers are a small part of the genome, at the depth of another organism or above it, as those
 * of its plasmid or transposon are. A rare organism has few repeated k-mers, unless reads are duplicates or mates
 * overlap. So the carrier must show that neither is common.
 */
export function isMobileElement(
  { assessments }: SampleContext,
  { reads, kmers: { exclusive }, carriedFraction }: Pick<Assessment, 'reads' | 'kmers' | 'carriedFraction'>,
): boolean {
  if (
    carriedFraction > MAX_MOBILE_FRACTION ||
    exclusive.repeated <= (MAX_CHANCE_REPEATED_READS * reads.matchedKmers) / reads.readCount
  )
    return false;
  const getMeanCount = ({ matchedKmers }: SpeciesReads, { observed }: KmerCoverage) =>
    matchedKmers / observed;
  return assessments
    .values()
    .some(
      (carrier) =>
        !carrier.isViral &&
        carrier.reads.readCount > reads.readCount &&
        carrier.carriedFraction >= MIN_CARRIER_FRACTION &&
        getRepeatedFraction(exclusive) >=
          MIN_CARRIER_RATIO.repeated * getRepeatedFraction(carrier.kmers.exclusive) &&
        getMeanCount(reads, exclusive) >=
          MIN_CARRIER_RATIO.meanCount * getMeanCount(carrier.reads, carrier.kmers.all),
    );
}

/**
 * Whether two species that share reads are one organism, which is about as close to either. Where their genomes
 * differ, one organism has the k-mers of at most one of them, and it has all its k-mers at one depth.
 */
export function isSingleOrganism(context: SampleContext, major: Assessment, minor: Assessment): boolean {
  const { kmers, reads, intactFraction } = minor;
  const sharedFraction = estimateCarriedKmers(kmers.shared) / (kmers.shared.total * intactFraction);
  return (
    kmers.exclusive.repeated >= (MIN_COMPARED_READS * reads.matchedKmers) / reads.readCount &&
    sharedFraction >= MIN_CARRIER_FRACTION &&
    major.carriedFraction + minor.carriedFraction < Math.min(1, sharedFraction) &&
    Math.min(getRepeatedFraction(kmers.exclusive), getRepeatedFraction(major.kmers.exclusive)) >=
      MIN_EQUAL_DEPTH_RATIO * getRepeatedFraction(kmers.shared) &&
    !hasRarerOrganism(context, kmers, reads.readCount, major) &&
    !hasRarerOrganism(context, major.kmers, major.reads.readCount, minor)
  );
}
