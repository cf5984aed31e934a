/** Finds bimeras: variants that are the start of one more abundant variant and the end of another. */
import type { Variant } from './infer-variants.ts';
import { PrefixIndex } from './prefix-index.ts';
import { MATE_SPACER } from './read-filter.ts';

/** Each parent has at least this many times the chimera's reads. */
const MIN_PARENT_RATIO = 2;
/**
 * The same, for a variant one substitution from a parent, which another variant's end can match by chance, and
 * for long reads, where a genome's gene copies are mosaics of each other.
 */
const MIN_CLOSE_PARENT_RATIO = 8;
const MIN_LONG_READ_LENGTH = 1000;
/** A variant is a chimera if it has both parents in the samples that hold this fraction of its reads. */
const MIN_FLAGGED_FRACTION = 0.75;
/** A parent supplies at least this many bases. */
const MIN_SEGMENT_LENGTH = 8;

/** What becomes of a variant's reads: the index of the variant that counts them, or `CHIMERA`. */
export const CHIMERA = -1;

interface Parent {
  variant: Variant;
  prefixLength: number;
  suffixLength: number;
}

function hasParents(parents: Parent[], span: number, isAbundant: (parent: Variant) => boolean): boolean {
  let [prefixLength, suffixLength] = [0, 0];
  for (const parent of parents) {
    if (!isAbundant(parent.variant)) continue;
    prefixLength = Math.max(prefixLength, parent.prefixLength);
    suffixLength = Math.max(suffixLength, parent.suffixLength);
  }
  return Math.min(prefixLength, suffixLength) >= MIN_SEGMENT_LENGTH && prefixLength + suffixLength >= span;
}

function isChimera({ bases, sampleCounts }: Variant, parents: Parent[], span: number): boolean {
  const isClose = parents.some(({ prefixLength, suffixLength }) => prefixLength + suffixLength >= span - 1);
  const ratio = isClose || bases.length >= MIN_LONG_READ_LENGTH ? MIN_CLOSE_PARENT_RATIO : MIN_PARENT_RATIO;
  let [flaggedCount, totalCount] = [0, 0];
  for (const [sample, count] of sampleCounts) {
    totalCount += count;
    if (hasParents(parents, span, (parent) => (parent.sampleCounts.get(sample) ?? 0) >= ratio * count))
      flaggedCount += count;
  }
  return flaggedCount >= MIN_FLAGGED_FRACTION * totalCount;
}

/**
 * Returns for each of `variants`, which are by descending abundance, the variant that counts its reads, or
 * `CHIMERA`. That is itself, unless it is a pair of unmerged mates that are the two ends of a merged variant.
 */
export function resolveChimeras(variants: Variant[]): Int32Array {
  const prefixIndex = new PrefixIndex(variants.map(({ bases }) => bases));
  const suffixIndex = new PrefixIndex(variants.map(({ bases }) => bases.toReversed()));
  const spacerStarts = variants.map(({ bases }) => bases.indexOf(MATE_SPACER.charCodeAt(0)));
  /** By variant: the last variant that it was compared with. */
  const stamps = new Int32Array(variants.length).fill(-1);
  /** The variants before this index have enough reads to be parents of the current one. */
  let abundantCount = 0;
  return Int32Array.from(variants, (variant, index) => {
    while (variants[abundantCount].exactCount >= MIN_PARENT_RATIO * variant.exactCount) abundantCount++;
    const { length } = variant.bases;
    const isJoined = spacerStarts[index] >= 0;
    const [firstMateLength, secondMateLength] = isJoined
      ? [spacerStarts[index], length - spacerStarts[index] - MATE_SPACER.length]
      : [Infinity, Infinity];
    const parents: Parent[] = [];
    let [maxPrefixLength, maxSuffixLength, mergedVariant] = [0, 0, Infinity];

    const compareVariant = (other: number) => {
      if ((other >= abundantCount && !isJoined) || stamps[other] === index) return;
      stamps[other] = index;
      let prefixLength = prefixIndex.getCommonLength(index, other);
      let suffixLength = suffixIndex.getCommonLength(index, other);
      if (isJoined && spacerStarts[other] < 0) {
        if (prefixLength + suffixLength + MATE_SPACER.length === length)
          mergedVariant = Math.min(mergedVariant, other);
        // A merged parent also covers the spacer.
        if (prefixLength === firstMateLength) prefixLength += MATE_SPACER.length;
        else if (suffixLength === secondMateLength) suffixLength += MATE_SPACER.length;
      }
      // One parent that matches both ends of the whole sequence differs from it by an indel.
      if (other >= abundantCount || prefixLength + suffixLength >= length) return;
      maxPrefixLength = Math.max(maxPrefixLength, prefixLength);
      maxSuffixLength = Math.max(maxSuffixLength, suffixLength);
      parents.push({ variant: variants[other], prefixLength, suffixLength });
    };
    // A variant that has a whole mate is always compared, because it may cover the spacer.
    const comparePrefixes = (getMinLength: () => number) =>
      prefixIndex.visitNeighbours(index, () => Math.min(getMinLength(), firstMateLength), compareVariant);
    const compareSuffixes = (getMinLength: () => number) =>
      suffixIndex.visitNeighbours(index, () => Math.min(getMinLength(), secondMateLength), compareVariant);

    // An index passes about `variants.length / abundantCount` variants before it finds an abundant one.
    if (abundantCount ** 2 < variants.length) {
      for (let other = 0; other < abundantCount; other++) compareVariant(other);
      comparePrefixes(() => Infinity);
    } else {
      comparePrefixes(() => maxPrefixLength + 1);
      compareSuffixes(() => maxSuffixLength + 1);
      comparePrefixes(() => Math.max(MIN_SEGMENT_LENGTH, length - maxSuffixLength));
      compareSuffixes(() => Math.max(MIN_SEGMENT_LENGTH, length - maxPrefixLength));
    }
    if (mergedVariant < Infinity) return mergedVariant;
    const usefulParents = parents.filter(
      ({ prefixLength, suffixLength }) =>
        Math.max(prefixLength + maxSuffixLength, suffixLength + maxPrefixLength) >= length,
    );
    return usefulParents.length > 1 && isChimera(variant, usefulParents, length) ? CHIMERA : index;
  });
}
