/** Recognises the primers of the table, and the user's, at the ends of reads. */
import type { Primer } from '../contract/data/preprocessing.ts';
import { allowsBase } from '../sequence/primers.ts';
import { getWorkspace, loadPrimer } from './kernel.ts';
import { KNOWN_PRIMERS, type KnownPrimer } from './primer-table.ts';

/** A primer must start this fraction of the records. */
const MIN_RECORD_FRACTION = 0.1;
/** Once the gene is known, this fraction suffices for a primer of the other direction: short inserts may be few. */
const MIN_PARTNER_FRACTION = 0.01;
/** Even in noisy reads, this fraction of a real primer's sites match exactly. */
const MIN_EXACT_FRACTION = 0.1;
const MIN_FLANK_LENGTH = 8;
/** Random bases match a flank at about 0.3, and the gene at over 0.8. */
const MIN_GENE_FLANK_IDENTITY = 0.65;

/** The sites of one primer in the ends of some reads. */
interface Candidate {
  primer: KnownPrimer;
  /** By index of the read end: where the site starts. */
  siteStarts: Map<number, number>;
  exactCount: number;
  /** True if the gene continues before the site, which therefore primed nothing. */
  isInsideGene: boolean;
}

function findSites(primer: KnownPrimer, ends: Uint8Array[], windowLength: number): Candidate {
  const { kernel, source } = getWorkspace();
  const { address, length } = loadPrimer(primer);
  const { flank } = primer;
  const siteStarts = new Map<number, number>();
  let [exactCount, flankedCount, geneCount] = [0, 0, 0];
  ends.forEach((bases, index) => {
    const searchLength = Math.min(windowLength, bases.length);
    const end = kernel.findPrimerEnd(
      address,
      source + index * windowLength,
      searchLength,
      length > 22 ? 3 : 2,
    );
    if (!end) return;
    const start = end - length;
    siteStarts.set(index, start);
    if (kernel.primerDistance.value === 0) exactCount++;
    const flankLength = Math.min(start, flank.length);
    if (flankLength < MIN_FLANK_LENGTH) return;
    let matchCount = 0;
    for (let i = 1; i <= flankLength; i++) matchCount += +allowsBase(flank.at(-i)!, bases[start - i]);
    flankedCount++;
    if (matchCount >= MIN_GENE_FLANK_IDENTITY * flankLength) geneCount++;
  });
  const isInsideGene = flankedCount > siteStarts.size / 2 && geneCount > flankedCount / 2;
  return { primer, siteStarts, exactCount, isInsideGene };
}

/**
 * Whether `rival` explains the reads of `candidate` better. Of sites in the same reads, the outermost primed
 * them, unless the sites overlap and only the inner one matches exactly.
 */
function isSuperseded(candidate: Candidate, rival: Candidate): boolean {
  let [sharedCount, shiftSum] = [0, 0];
  for (const [index, start] of candidate.siteStarts) {
    const rivalStart = rival.siteStarts.get(index);
    if (rivalStart === undefined) continue;
    sharedCount++;
    shiftSum += start - rivalStart;
  }
  if (sharedCount < candidate.siteStarts.size / 2) return false;
  const meanShift = shiftSum / sharedCount;
  const overlaps = Math.abs(meanShift) < candidate.primer.sequence.length;
  // A site inside the gene says the same of the sites that overlap it, and nothing of others.
  if (rival.isInsideGene) return overlaps && Math.abs(meanShift) < MIN_FLANK_LENGTH;
  if (overlaps && rival.exactCount > 1.5 * candidate.exactCount) return true;
  if (overlaps && candidate.exactCount > 1.5 * rival.exactCount) return false;
  // Of two that start together, the shorter is a prefix of the longer and is certain to be primer.
  return Math.abs(meanShift) < 0.5
    ? rival.primer.sequence.length < candidate.primer.sequence.length
    : meanShift > 0;
}

export interface DetectedPrimer extends Primer {
  /** The fraction of the records in which it was found. */
  fraction: number;
}

/**
 * Returns the table's primers that start `ends`, most frequent first. `ends` are the two ends of each record,
 * read inwards; their first `windowLength` bases must fit one chunk of the kernel.
 */
export function detectKnownPrimers(ends: Uint8Array[], windowLength: number): DetectedPrimer[] {
  const { memory, source } = getWorkspace();
  ends.forEach((bases, index) => memory.set(bases.subarray(0, windowLength), source + index * windowLength));
  const getFraction = ({ siteStarts }: Candidate) => (2 * siteStarts.size) / ends.length;
  const candidates = KNOWN_PRIMERS.map((primer) => findSites(primer, ends, windowLength)).filter(
    (candidate) => getFraction(candidate) >= MIN_PARTNER_FRACTION,
  );
  const outermost = candidates
    .filter(
      ({ isInsideGene, exactCount, siteStarts }) =>
        !isInsideGene && exactCount >= MIN_EXACT_FRACTION * siteStarts.size,
    )
    .filter((candidate) => !candidates.some((rival) => rival !== candidate && isSuperseded(candidate, rival)))
    .sort((a, b) => b.siteStarts.size - a.siteStarts.size);
  const frequent = outermost.filter((candidate) => getFraction(candidate) >= MIN_RECORD_FRACTION);
  const isPartner = ({ primer, exactCount }: Candidate) =>
    exactCount >= 2 &&
    frequent.length > 0 &&
    frequent.every(
      (other) => other.primer.isReverse !== primer.isReverse && other.primer.gene === primer.gene,
    );
  return outermost
    .filter((candidate) => frequent.includes(candidate) || isPartner(candidate))
    .map((candidate) => {
      const { name, sequence, isReverse, gene } = candidate.primer;
      return { name, sequence, isReverse, gene, fraction: getFraction(candidate) };
    });
}

export const PRIMERS_NOT_FOUND =
  'Under 10% of its reads have the primers given with --primers. If they were not cut beforehand, write each from 5′ to 3′, without adapters.';

/** Converts the user's forward and reverse primer, with the table's name where it has the same one. */
export function toPrimers(sequences: string[]): Primer[] {
  return sequences.map((text, index) => {
    const sequence = text.toUpperCase();
    const known = KNOWN_PRIMERS.find(
      (primer) =>
        primer.sequence.length === sequence.length &&
        [...primer.sequence].every((letter, i) => allowsBase(letter, sequence.charCodeAt(i))),
    );
    return { name: known?.name ?? sequence, sequence, isReverse: index === 1, gene: known?.gene };
  });
}
