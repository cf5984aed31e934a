/** Simulates reads with known sources from in-memory sequences. */
import { AMBIGUOUS, BASE_CODES, reverseComplement } from './bases.ts';
import { PrimerPair } from './primers.ts';
import { Random } from '../runtime/random.ts';

interface SimulationOptions {
  /** Read count per source: one number for all sources, or one per source. */
  reads: number | ArrayLike<number>;
  /** Maximum read length; a shorter template gives a shorter read. The default is the full template. */
  length?: number;
  /** Substitution probability per base. */
  errorRate: number;
  /**
   * With primers, reads start at either end of the amplified region. Without them, at a random offset
   * (shotgun).
   */
  primers?: readonly string[];
  /** The default is both strands, with equal probability. */
  strand?: 'both' | 'forward';
  seed: number;
}

interface SimulatedReads {
  reads: Uint8Array[];
  /** The source index of each read, ascending. A source that the primers do not amplify gives no reads. */
  sources: Int32Array;
}

const BASE_LETTERS = Buffer.from('ACGT');

/**
 * Substitutes bases of `read` in place. Draws the geometric distance to the next error instead of one number
 * per base.
 */
export function addErrors(read: Uint8Array, rate: number, random: Random): Uint8Array {
  if (rate === 0) return read;
  const drawGap = () => Math.floor(Math.log1p(-random.nextFloat()) / Math.log1p(-rate));
  for (let offset = drawGap(); offset < read.length; offset += 1 + drawGap()) {
    const code = BASE_CODES[read[offset]];
    if (code !== AMBIGUOUS) read[offset] = BASE_LETTERS[(code + 1 + random.nextInt(3)) % 4];
  }
  return read;
}

export function simulateReads(
  sequences: Uint8Array[],
  { reads: counts, length = Infinity, errorRate, primers, strand = 'both', seed }: SimulationOptions,
): SimulatedReads {
  const random = new Random(seed);
  const primerPair = primers && new PrimerPair(primers);
  const reads: Uint8Array[] = [];
  const sources: number[] = [];
  sequences.forEach((sequence, source) => {
    const count = typeof counts === 'number' ? counts : counts[source];
    const template = primerPair && count ? primerPair.findRegion(sequence) : sequence;
    if (!template?.length) return;
    const readLength = Math.min(length, template.length);
    const maxStart = template.length - readLength;
    for (let readIndex = 0; readIndex < count; readIndex++) {
      const isReversed = strand === 'both' && random.nextInt(2) === 1;
      const start = primerPair ? (isReversed ? maxStart : 0) : random.nextInt(maxStart + 1);
      const fragment = template.subarray(start, start + readLength);
      reads.push(
        addErrors(isReversed ? reverseComplement(fragment) : new Uint8Array(fragment), errorRate, random),
      );
      sources.push(source);
    }
  });
  return { reads, sources: Int32Array.from(sources) };
}
