/** Labelled sequences for both unit tests and end-to-end tests, so this module must not import Vitest. */
import { join } from 'node:path';
import { Random } from '../../worker/runtime/random.ts';
import { addSimulatedErrors } from '../support/dna.ts';

/** Creates related genes: two families of `genusCount` genera, with `memberCount` sequences per genus. */
export function createGenes({ genusCount = 3, memberCount = 4, length = 1200, seed = 7 } = {}) {
  const random = new Random(seed);
  const root = addSimulatedErrors(random, 'A'.repeat(length), 0.75);
  return ['Alphaceae', 'Betaceae'].flatMap((family) => {
    const ancestor = addSimulatedErrors(random, root, 0.15);
    return Array.from({ length: genusCount }, (_, genusIndex) => {
      const genus = `${family.slice(0, -4)}coccus${genusIndex + 1}`;
      const genusAncestor = addSimulatedErrors(random, ancestor, 0.08);
      return Array.from({ length: memberCount }, (_, memberIndex) => ({
        id: `${genus}_${memberIndex + 1}`,
        family,
        genus,
        dna: addSimulatedErrors(random, genusAncestor, 0.02),
      }));
    }).flat();
  });
}

/** Creates `count` reads from the first 150 bases of each gene. */
export function createReads(sources, count: number, errorRate = 0.01) {
  const random = new Random(3);
  return sources.flatMap((gene) =>
    Array.from({ length: count }, (_, readIndex) => ({
      ...gene,
      id: `${gene.id}.${readIndex}`,
      source: gene.id,
      dna: addSimulatedErrors(random, gene.dna.slice(0, 150), errorRate),
    })),
  );
}

export function createReferenceFiles(records) {
  const rows = records.map(({ id, family, genus, source = '' }) => `${id}\t${family}\t${genus}\t${source}\n`);
  return {
    'sequences.fasta': records.map(({ id, dna }) => `>${id}\n${dna}\n`).join(''),
    'labels.tsv': `id\tfamily\tgenus\tSource\n${rows.join('')}`,
  };
}

export const getReferencePaths = (directory: string) => ({
  reference: [join(directory, 'sequences.fasta')],
  taxonomy: [join(directory, 'labels.tsv')],
});
