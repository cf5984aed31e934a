/** A synthetic marker gene evolved along a known tree. */
import { Random } from '../../worker/runtime/random.ts';
import { addSimulatedErrors } from './dna.ts';

export interface Gene {
  id: string;
  /** Domain, family, genus. */
  names: string[];
  bases: string;
}

/**
 * Generates four families of five genera, each with five genes in `genes` and one more in `unseen`. `novel`
 * has one gene of an extra genus per family. `twins` adds a genus whose genes duplicate another's;
 * `mislabelled` adds the gene `stray`.
 */
export function generateGeneFamily({ seed, length = 400, twins = false, mislabelled = false }) {
  const random = new Random(seed);
  const evolve = (bases: string, rate: number) => addSimulatedErrors(random, bases, rate);
  const ancestor = evolve('A'.repeat(length), 0.75);
  const [genes, unseen, novel]: Gene[][] = [[], [], []];
  for (let family = 0; family < 4; family++) {
    const familyAncestor = evolve(ancestor, 0.06);
    for (let genus = 0; genus < 6; genus++) {
      const genusAncestor = evolve(familyAncestor, 0.035);
      const names = ['Bacteria', `Family${family}`, `Genus${family}${genus}`];
      for (let gene = 0; gene < (genus < 5 ? 6 : 1); gene++) {
        const list = genus === 5 ? novel : gene === 5 ? unseen : genes;
        list.push({ id: `gene${family}${genus}${gene}`, names, bases: evolve(genusAncestor, 0.008) });
      }
    }
  }
  if (twins)
    genes.push(
      ...genes
        .slice(0, 5)
        .map(({ id, names, bases }) => ({ id: `${id}b`, names: names.with(2, 'Twin'), bases })),
    );
  if (mislabelled) genes.push({ id: 'stray', names: genes[10].names, bases: evolve(genes[60].bases, 0.005) });
  return { genes, unseen, novel };
}

export function formatGenesFasta(genes: Gene[]) {
  return genes
    .map(({ id, names: [d, f, g], bases }) => `>${id} d__${d};f__${f};g__${g}\n${bases}\n`)
    .join('');
}
