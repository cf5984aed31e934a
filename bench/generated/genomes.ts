/** Genomes of random DNA with related strains, and reads from them. */
import { appendFileSync } from 'node:fs';
import { addErrors, simulateReads } from '../../worker/sequence/simulate.ts';
import { Random } from '../../worker/runtime/random.ts';
import { clearPath } from '../harness.ts';

const GENOME_BASES = 4e6;
const STRAINS = 2;
/** Each strain differs from its species' ancestor at this fraction of bases. */
const DIVERGENCE = 0.01;
const LETTERS = Buffer.from('ACGT');
export const NEWLINE = Buffer.from('\n');

export function generateBases(random: Random, length: number): Uint8Array {
  const genome = new Uint8Array(length);
  for (let offset = 0, bits = 0; offset < genome.length; offset++, bits >>= 2) {
    if (offset % 15 === 0) bits = random.nextInt(2 ** 30);
    genome[offset] = LETTERS[bits & 3];
  }
  return genome;
}

/** Returns the reads. They come from a further strain of every species, so that they fall all over the index. */
export function writeGenomes(
  file: string,
  { bases, reads: count, seed }: { bases: number; reads: number; seed: number },
): Uint8Array[] {
  const random = new Random(seed);
  const species = Math.round(bases / GENOME_BASES / STRAINS);
  const reads: Uint8Array[] = [];
  clearPath(file);
  for (let i = 0; i < species; i++) {
    const ancestor = generateBases(random, GENOME_BASES);
    const createStrain = () => addErrors(ancestor.slice(), DIVERGENCE, random);
    for (let j = 0; j < STRAINS; j++) {
      const lineage = `d__Generated;f__Family${i >> 4};g__Genus${i >> 2};s__Species${i};t__Strain${i}.${j}`;
      appendFileSync(file, Buffer.concat([Buffer.from(`>${i}.${j} ${lineage}\n`), createStrain(), NEWLINE]));
    }
    const simulation = { reads: Math.floor((count + i) / species), length: 150, errorRate: 0.002, seed: i };
    for (const read of simulateReads([createStrain()], simulation).reads) reads.push(read);
  }
  return random.shuffle(reads);
}
