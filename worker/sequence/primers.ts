/** In-silico PCR: primer binding sites and the regions between them. */
import { reverseComplement } from './bases.ts';

/** The bases that each IUPAC letter stands for. */
export const IUPAC_BASES: Record<string, string> = Object.fromEntries(
  'A:A C:C G:G T:T R:AG Y:CT K:GT M:AC S:CG W:AT B:CGT D:AGT H:ACT V:ACG N:ACGT'
    .split(' ')
    .map((entry) => entry.split(':')),
);

/** Whether `primerLetter` allows every base that the letter with character code `code` stands for. */
export function allowsBase(primerLetter: string, code: number): boolean {
  const bases = IUPAC_BASES[String.fromCharCode(code)];
  return !!bases && [...bases].every((base) => IUPAC_BASES[primerLetter].includes(base));
}

/** The matcher uses one bit of a 32-bit word per base. A longer primer is matched by its 3' end. */
const MAX_PRIMER_LENGTH = 32;
/** Upper bound on the product length of PCRs used for sequencing. */
const MAX_AMPLICON_LENGTH = 6000;

interface BindingSite {
  start: number;
  end: number;
  mismatches: number;
}

/** Returns the last 32 bases of `primer` in upper case, with T for U and N for inosine. */
export const normalizePrimer = (primer: string): Uint8Array =>
  Buffer.from(primer.toUpperCase().replaceAll('U', 'T').replaceAll('I', 'N').slice(-MAX_PRIMER_LENGTH));

const maskCache = new Map<string, Int32Array>();

/** Returns a mask for each character code. Bit i is set if base i of `primer` allows that letter. */
export function createMatchMasks(primer: Uint8Array): Int32Array {
  return maskCache.getOrInsertComputed(String.fromCharCode(...primer), (letters) => {
    const masks = new Int32Array(256);
    for (const code of Buffer.from(Object.keys(IUPAC_BASES).join('')))
      [...letters].forEach((letter, i) => (masks[code] |= +allowsBase(letter, code) << i));
    return masks;
  });
}

/** Finds a primer with up to three substitutions by the shift-and method. */
class PrimerPattern {
  private readonly matchMasks: Int32Array;
  private readonly length: number;
  private readonly maxMismatches: number;

  constructor(primer: Uint8Array) {
    this.length = primer.length;
    // With more than one mismatch per six bases, a primer would match random sequence.
    this.maxMismatches = Math.min(3, Math.floor(primer.length / 6));
    this.matchMasks = createMatchMasks(primer);
  }

  findSites(sequence: Uint8Array, start = 0, end = sequence.length): BindingSite[] {
    const { matchMasks, length, maxMismatches } = this;
    const fullMatchBit = 1 << (length - 1);
    const sites: BindingSite[] = [];
    // Bit i of withinN: the primer's first i + 1 bases end here with at most N mismatches.
    for (
      let position = start, within0 = 0, within1 = 0, within2 = 0, within3 = 0;
      position < end;
      position++
    ) {
      const matchMask = matchMasks[sequence[position]];
      within3 = ((within3 << 1) & matchMask) | (within2 << 1) | 1;
      within2 = ((within2 << 1) & matchMask) | (within1 << 1) | 1;
      within1 = ((within1 << 1) & matchMask) | (within0 << 1) | 1;
      within0 = ((within0 << 1) | 1) & matchMask;
      if (!(within3 & fullMatchBit)) continue;
      const mismatches =
        within0 & fullMatchBit ? 0 : within1 & fullMatchBit ? 1 : within2 & fullMatchBit ? 2 : 3;
      if (mismatches <= maxMismatches)
        sites.push({ start: position + 1 - length, end: position + 1, mismatches });
    }
    return sites;
  }
}

interface Amplicon {
  /** The sequence between the primers, in the forward primer's orientation. */
  region: Uint8Array;
  /** The region with both primer sites. */
  product: Uint8Array;
  /** Total over both primers. */
  mismatches: number;
}

export class PrimerPair {
  private readonly forward: PrimerPattern;
  /** The reverse complement of the reverse primer: its site on the forward strand. */
  private readonly reverse: PrimerPattern;

  /** `primers` must satisfy `primersSchema`. */
  constructor(primers: readonly string[]) {
    const [forward, reverse] = primers.map(normalizePrimer);
    this.forward = new PrimerPattern(forward);
    this.reverse = new PrimerPattern(reverseComplement(reverse));
  }

  /**
   * Returns every product on either strand, fewest mismatches first. A genome may hold several gene copies.
   */
  findAmplicons(sequence: Uint8Array): Amplicon[] {
    const amplicons = [
      ...this.findAmpliconsOnStrand(sequence),
      ...this.findAmpliconsOnStrand(reverseComplement(sequence)),
    ];
    return amplicons.sort((a, b) => a.mismatches - b.mismatches);
  }

  /** Returns the region between the best-matching sites, if both primers bind. */
  findRegion(sequence: Uint8Array): Uint8Array | undefined {
    return this.findAmplicons(sequence)[0]?.region;
  }

  private findAmpliconsOnStrand(strand: Uint8Array): Amplicon[] {
    return this.forward.findSites(strand).flatMap((forwardSite) => {
      const searchEnd = Math.min(strand.length, forwardSite.start + MAX_AMPLICON_LENGTH);
      const [reverseSite] = this.reverse
        .findSites(strand, forwardSite.end + 1, searchEnd)
        .sort((a, b) => a.mismatches - b.mismatches);
      if (!reverseSite) return [];
      return {
        region: strand.subarray(forwardSite.end, reverseSite.start),
        product: strand.subarray(forwardSite.start, reverseSite.end),
        mismatches: forwardSite.mismatches + reverseSite.mismatches,
      };
    });
  }
}
