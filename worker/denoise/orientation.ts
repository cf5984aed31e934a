/** Turns reads without primers to one strand, by the 10-mers that they share with reads already turned. */
import { KNOWN_PRIMERS } from '../preprocess/primer-table.ts';
import { BASE_CODES, reverseComplement } from '../sequence/bases.ts';

const K = 10;
const MASK = 4 ** K - 1;
/** Below this fraction on the minority strand, the reads are taken to have one orientation. */
const MIN_MINORITY_FRACTION = 0.03;
/** Unrelated reads share a few 10-mers by chance, and those must not turn a read. */
const MIN_MARGIN = 3;
const MIN_MARGIN_PER_BASE = 0.05;

/** By 10-mer: 1 if it is on the forward strand, -1 if on the reverse strand, 0 if unknown. */
export type StrandTable = Int8Array;

/** Returns the forward 10-mers minus the reverse ones. With `strand`, unknown 10-mers are entered with it. */
function scoreStrand(table: StrandTable, bases: Uint8Array, start: number, end: number, strand = 0): number {
  let [forward, reverse, score] = [0, 0, 0];
  for (let position = start; position < end; position++) {
    const code = BASE_CODES[bases[position]] & 3;
    forward = ((forward << 2) | code) & MASK;
    reverse = (reverse >> 2) | ((3 - code) << (2 * K - 2));
    if (position < start + K - 1 || forward === reverse) continue;
    score += table[forward];
    if (strand && !table[forward]) [table[forward], table[reverse]] = [strand, -strand];
  }
  return score;
}

export function isReverseStrand(table: StrandTable, bases: Uint8Array, start: number, end: number): boolean {
  return scoreStrand(table, bases, start, end) < -Math.max(MIN_MARGIN, MIN_MARGIN_PER_BASE * (end - start));
}

/** Returns a table if `reads` are on both strands. Conserved sites of the primer table decide which is forward. */
export function createStrandTable(reads: Uint8Array[]): StrandTable | undefined {
  const table = new Int8Array(MASK + 1);
  let reverseCount = 0;
  for (const read of reads) {
    const isReverse = isReverseStrand(table, read, 0, read.length);
    scoreStrand(table, read, 0, read.length, isReverse ? -1 : 1);
    reverseCount += +isReverse;
  }
  if (Math.min(reverseCount, reads.length - reverseCount) <= MIN_MINORITY_FRACTION * reads.length)
    return undefined;
  const siteScore = KNOWN_PRIMERS.reduce((total, { flank, sequence, isReverse }) => {
    const site = Buffer.from(flank + sequence);
    return total + scoreStrand(table, isReverse ? reverseComplement(site) : site, 0, site.length);
  }, 0);
  return siteScore < 0 ? table.map((strand) => -strand) : table;
}
