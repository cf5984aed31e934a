/** Simulates the reads on which confidence is calibrated. */
import type { Random } from '../../runtime/random.ts';
import { addErrors } from '../../sequence/simulate.ts';
import { MIN_LONG_READ_LENGTH } from './calibration.ts';

/** Typical sequencer read lengths. A read is never longer than its source. */
const READ_LENGTHS = [45, 75, 100, 150, 200, 250, 250, 250, 300, 400, 450, 600, 900, 1600, 2500];
/**
 * A read's error rate is uniform between 0 and one of these values. Most short reads are error-free, like
 * denoised ones; long reads range from HiFi to nanopore.
 */
const MAX_ERROR_RATES = {
  short: [0, 0, 0, 0, 0, 0, 0, 0.01, 0.02, 0.05],
  long: [0, 0, 0, 0, 0.005, 0.01, 0.02, 0.03, 0.05, 0.08],
};
/** Fraction of a long read's errors that are deletions. Aligned, they count as insertions do. */
const DELETION_FRACTION = 0.4;

/** Mean divergence between two alleles of one species. Nine in ten are then within 16S's species limit of 1.3%. */
const MEAN_STRAIN_DIVERGENCE = 0.006;
/** Fraction of a known species' reads that have the very allele of its reference. */
const IDENTICAL_ALLELE_FRACTION = 1 / 3;
const ANCHOR_LENGTH = 12;
const ANCHOR_ATTEMPTS_PER_VARIANT = 5;

export function sampleFragment(source: Uint8Array, random: Random): Uint8Array {
  const typicalLength = READ_LENGTHS[random.nextInt(READ_LENGTHS.length)];
  const length = Math.min(source.length, Math.round(typicalLength * (0.85 + 0.3 * random.nextFloat())));
  const start = random.nextInt(source.length - length + 1);
  return new Uint8Array(source.subarray(start, start + length));
}

/** Modifies `read`, and returns it or its prefix. */
export function addSequencingErrors(read: Uint8Array, random: Random): Uint8Array {
  const isLong = read.length >= MIN_LONG_READ_LENGTH;
  const maxRates = MAX_ERROR_RATES[isLong ? 'long' : 'short'];
  const errorRate = maxRates[random.nextInt(maxRates.length)] * random.nextFloat();
  const deletionCount = isLong ? Math.round(DELETION_FRACTION * errorRate * read.length) : 0;
  addErrors(read, errorRate - deletionCount / read.length, random);
  for (let i = 0; i < deletionCount; i++) {
    const position = random.nextInt(read.length - i);
    read.copyWithin(position, position + 1);
  }
  return read.subarray(0, read.length - deletionCount);
}

/**
 * Modifies `fragment` to resemble another strain. Unlike sequencing errors, strains differ at the sites that
 * vary between relatives, so each variant is the first base after a shared anchor at which `relative` differs.
 */
export function addStrainVariants(fragment: Uint8Array, relative: Uint8Array, random: Random): Uint8Array {
  if (random.nextFloat() < IDENTICAL_ALLELE_FRACTION) return fragment;
  const relativeBytes = Buffer.from(relative.buffer, relative.byteOffset, relative.length);
  let variantCount = Math.floor(-Math.log1p(-random.nextFloat()) * MEAN_STRAIN_DIVERGENCE * fragment.length);
  for (let attempts = variantCount * ANCHOR_ATTEMPTS_PER_VARIANT; attempts && variantCount; attempts--) {
    let position = random.nextInt(fragment.length - ANCHOR_LENGTH);
    let relativePosition = relativeBytes.indexOf(fragment.subarray(position, position + ANCHOR_LENGTH));
    if (relativePosition < 0) continue;
    while (position < fragment.length && fragment[position] === relative[relativePosition]) {
      position++;
      relativePosition++;
    }
    if (position === fragment.length || relativePosition === relative.length) continue;
    fragment[position] = relative[relativePosition];
    variantCount--;
  }
  return fragment;
}
