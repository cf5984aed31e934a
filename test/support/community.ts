/** A small synthetic study with known composition, as users' files. It does not depend on the test runner. */
import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import { Random } from '../../worker/runtime/random.ts';
import { reverseComplement, generateDna } from './dna.ts';

export const MARKUP = '<img src=x onerror=alert(1)>';

const GENERA = [
  ['Bacillota', 'Lactobacillaceae', 'Lactobacillus'],
  ['Bacillota', 'Lactobacillaceae', 'Pediococcus'],
  ['Bacillota', 'Bacillaceae', 'Bacillus'],
  ['Bacillota', 'Bacillaceae', MARKUP],
  ['Bacteroidota', 'Bacteroidaceae', 'Bacteroides'],
  ['Bacteroidota', 'Bacteroidaceae', 'Phocaeicola'],
  ['Bacteroidota', 'Rikenellaceae', 'Alistipes'],
  ['Bacteroidota', 'Rikenellaceae', 'Rikenella'],
];

/** The number of read pairs from each genus, and of random DNA. */
const SAMPLES = {
  gut: { Bacteroides: 120, Alistipes: 40, Lactobacillus: 20, random: 20 },
  soil: { Bacillus: 140, [MARKUP]: 60 },
  water: { Rikenella: 20, random: 180 },
};

function formatFastq(reads: string[]) {
  return reads.map((read, index) => `@r${index}\n${read}\n+\n${'I'.repeat(read.length)}\n`).join('');
}

export function writeCommunity(directory: string, genesPerGenus = 8) {
  const random = new Random(7);
  const drawBase = () => 'ACGT'[random.nextInt(4)];

  const mutateGene = (gene: string, rate: number) =>
    gene.replace(/./g, (original) => (random.nextFloat() < rate ? drawBase() : original));

  const ancestors = { root: generateDna(random, 700) };
  for (const lineage of GENERA) {
    lineage.forEach(
      (name, level) => (ancestors[name] ??= mutateGene(ancestors[lineage[level - 1] ?? 'root'], 0.12)),
    );
  }
  const genes = GENERA.flatMap((lineage, genus) =>
    Array.from({ length: genesPerGenus }, (_, copy) => ({
      id: `g${genus}_${copy}`,
      lineage: ['Bacteria', ...lineage].join(';'),
      gene: mutateGene(ancestors[lineage[2]], 0.015),
    })),
  );

  const reads = join(directory, 'reads');
  mkdirSync(reads, { recursive: true });
  const [reference, labels] = [join(directory, 'genes.fasta'), join(directory, 'labels.tsv')];
  writeFileSync(reference, genes.map(({ id, gene }) => `>${id}\n${gene}\n`).join(''));
  writeFileSync(
    labels,
    `Feature ID\tTaxon\n${genes.map(({ id, lineage }) => `${id}\t${lineage}\n`).join('')}`,
  );

  const samples = Object.entries(SAMPLES).map(([name, composition]) => {
    const fragments = Object.entries(composition).flatMap(([genus, pairCount]) =>
      Array.from({ length: pairCount }, () =>
        genus === 'random' ? generateDna(random, 400) : mutateGene(ancestors[genus].slice(150, 550), 0.01),
      ),
    );
    const files = [fragments, fragments.map(reverseComplement)].map((strands, mate) => {
      const file = join(reads, `${name}_S1_L001_R${mate + 1}_001.fastq.gz`);
      writeFileSync(file, gzipSync(formatFastq(strands.map((strand) => strand.slice(0, 200)))));
      return file;
    });
    return { name, lanes: [files] };
  });
  return { reference, labels, reads, samples };
}
