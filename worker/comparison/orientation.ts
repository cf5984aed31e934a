import { AMBIGUOUS, BASE_CODES, reverseComplement } from '../sequence/bases.ts';

/** Returns count(A, G) - count(C, T), which is positive on the sense strand of rRNA and of most genes. */
function computePurineExcess(bases: Uint8Array): number {
  let excess = 0;
  for (let i = 0; i < bases.length; i++) {
    const code = BASE_CODES[bases[i]];
    if (code !== AMBIGUOUS) excess += 1 - 2 * (code & 1);
  }
  return excess;
}

/** Returns the purine-rich strand; the result is the same for either input strand. */
function selectPurineRichStrand(bases: Uint8Array): Uint8Array {
  const excess = computePurineExcess(bases);
  if (excess > 0) return bases;
  const oppositeStrand = reverseComplement(bases);
  return excess < 0 || Buffer.compare(oppositeStrand, bases) < 0 ? oppositeStrand : bases;
}

/** Counts the k-mers of the sequences oriented so far. */
class StrandKmerCounter {
  private readonly k: number;
  private readonly kmerCounts: Uint16Array;

  constructor(maxLength: number) {
    // k is large enough for most k-mers of a sequence to be unique, and small enough to be conserved between
    // relatives.
    this.k = Math.min(12, Math.max(8, Math.ceil(Math.log2(maxLength) / 2) + 4));
    this.kmerCounts = new Uint16Array(4 ** this.k);
  }

  /**
   * If `shouldRecord`, adds this strand's k-mers to the counts; otherwise returns the forward count sum minus
   * the reverse count sum.
   */
  private scanKmers(bases: Uint8Array, shouldRecord: boolean): number {
    const { k, kmerCounts } = this;
    let [forward, reverse, validRunLength, forwardExcess] = [0, 0, 0, 0];
    for (let i = 0; i < bases.length; i++) {
      const code = BASE_CODES[bases[i]];
      validRunLength = code === AMBIGUOUS ? 0 : validRunLength + 1;
      forward = ((forward << 2) | (code & 3)) & (kmerCounts.length - 1);
      reverse = (reverse >> 2) | ((~code & 3) << (2 * k - 2));
      if (validRunLength < k) continue;
      if (shouldRecord) kmerCounts[forward] = Math.min(0xffff, kmerCounts[forward] + 1);
      else forwardExcess += kmerCounts[forward] - kmerCounts[reverse];
    }
    return forwardExcess;
  }

  /** Records and returns the strand of `bases` that matches the sequences added so far. */
  addSequence(bases: Uint8Array): Uint8Array {
    const matchingStrand = this.scanKmers(bases, false) < 0 ? reverseComplement(bases) : bases;
    this.scanKmers(matchingStrand, true);
    return matchingStrand;
  }
}

/**
 * Turns related sequences to one strand: the one that is richer in purines over the whole set.
 * The result does not depend on which strand of any sequence was given.
 */
export function orientSequences(sequences: Uint8Array[]): Uint8Array[] {
  const oriented = sequences.map(selectPurineRichStrand);
  // Longest sequences go first, so that fragments from either end of a gene have k-mers to match.
  const order = [...oriented.keys()].sort((a, b) => oriented[b].length - oriented[a].length);
  const counter = new StrandKmerCounter(oriented[order[0]].length);
  for (const i of order) oriented[i] = counter.addSequence(oriented[i]);
  const excess = oriented.reduce((sum, bases) => sum + computePurineExcess(bases), 0);
  return excess < 0 ? oriented.map(reverseComplement) : oriented;
}
