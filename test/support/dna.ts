/** Synthetic DNA as strings. It does not depend on the test runner, so the end-to-end tests can use it. */
import { addErrors } from '../../worker/sequence/simulate.ts';
import type { Random } from '../../worker/runtime/random.ts';

export function generateDna(random: Random, length: number) {
  return Array.from({ length }, () => 'ACGT'[random.nextInt(4)]).join('');
}

/** Substitutes about `rate` of the bases. */
export function mutate(random: Random, dna: string, rate: number) {
  return dna.replace(/./g, (base) =>
    random.nextFloat() < rate ? 'ACGT'.replace(base, '')[random.nextInt(3)] : base,
  );
}

/** Like `mutate`, but uses the read simulator's error model. */
export const addSimulatedErrors = (random: Random, dna: string, rate: number) =>
  addErrors(Buffer.from(dna), rate, random).toString();

const COMPLEMENTS = { A: 'T', C: 'G', G: 'C', T: 'A', N: 'N' };

export const reverseComplement = (dna: string) =>
  Array.from(dna, (base) => COMPLEMENTS[base])
    .reverse()
    .join('');
