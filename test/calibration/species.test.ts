import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { beforeAll, describe, expect, test } from 'vitest';
import { Random } from '../../worker/runtime/random.ts';
import { countTiedSpecies } from '../../worker/study/tied-species.ts';
import { reverseComplement } from '../support/dna.ts';
import { createTemporaryDirectory, generateDna, mutate, runCli } from '../support/helpers.ts';
import { buildTestClassifier, classifyReads, computeFraction } from './support.ts';

const random = new Random(1);
const createGene = (family, genus, species, bases) => ({
  id: species,
  names: ['Bacteria', family, genus, species],
  bases,
});

describe('a reference with one 1,200-base gene for each species', () => {
  const ancestor = generateDna(random, 1200);
  const [genes, absent] = [[], []];
  for (let genus = 0; genus < 12; genus++) {
    const founder = mutate(random, ancestor, 0.05);
    for (let species = 0; species < 6; species++) {
      const gene = createGene(
        `F${genus >> 2}`,
        `G${genus}`,
        `S${genus}x${species}`,
        mutate(random, founder, 0.015),
      );
      (species ? genes : absent).push(gene);
    }
  }
  const isolated = createGene('Lone family', 'Lone genus', 'Lone species', generateDna(random, 1200));
  const twin = { ...genes[0], id: 'Twin', names: genes[0].names.with(3, 'Twin') };
  const distinct = genes.slice(1);
  let stored;
  beforeAll(async () => (stored = await buildTestClassifier([...genes, twin, isolated])));

  test('assigns species to reads with 2% errors, and none to accurate reads of absent species', async () => {
    const noisy = await classifyReads(
      stored,
      distinct.map(({ bases }) => mutate(random, bases, 0.02)),
    );
    expect(computeFraction(noisy, ({ name }, i) => name === distinct[i].id)).toBeGreaterThan(0.9);
    const novel = await classifyReads(
      stored,
      absent.map(({ bases }) => bases),
    );
    expect(novel.filter(({ name }) => name.startsWith('S'))).toEqual([]);
  });

  test('assigns an exact match to a taxon that has no relatives', async () => {
    const calls = await classifyReads(stored, [isolated.bases, isolated.bases.slice(300, 550)]);
    expect(calls.map(({ name }) => name)).toEqual([
      'Lone species',
      expect.stringMatching(/^Lone (genus|species)/),
    ]);
  });

  test('finds the gene anywhere in a read of 20,000 bases', async () => {
    const reads = [0, 2300, 9000, 18_800].map(
      (offset) => generateDna(random, offset) + genes[7].bases + generateDna(random, 18_800 - offset),
    );
    const calls = await classifyReads(stored, [
      ...reads,
      ...reads.map(reverseComplement),
      generateDna(random, 20_000),
    ]);
    expect(calls.map(({ name }) => name)).toEqual([...Array(8).fill(genes[7].id), 'root']);
  });

  test('lists the species that a read matches equally well', () => {
    const directory = createTemporaryDirectory();
    writeFileSync(join(directory, 'a.fasta'), `>tied;size=3\n${twin.bases}\n>clear\n${genes[1].bases}\n`);
    runCli(['classify', 'a.fasta', '--with', stored.directory, '--out', 'run'], directory);
    const rows = runCli(['export', 'run', '--format', 'reads'], directory)
      .stdout.split('\n')
      .map((row) => row.split('\t'));
    expect(rows.slice(0, 3).map((row) => [row[2], row.at(-1)])).toEqual([
      ['rank', 'equally_good_species'],
      ['genus', 'S0x1|Twin'],
      ['species', ''],
    ]);
    expect(countTiedSpecies([join(directory, 'run/a')])).toEqual([
      { species: ['S0x1', 'Twin'], readCount: 3 },
    ]);
  });
});

test.each(['pcmer', 'cometa'])(
  '%s on a small panel assigns present genera, and rarely absent ones',
  async (method) => {
    const ancestor = generateDna(random, 250);
    const [genes, absent] = [[], []];
    for (let family = 0; family < 10; family++) {
      const founder = mutate(random, ancestor, 0.04);
      for (let genus = 0; genus < 8; genus++) {
        const names = ['Bacteria', `F${family}`, `G${family}x${genus}`];
        (genus < 4 ? genes : absent).push({ id: names[2], names, bases: mutate(random, founder, 0.025) });
      }
    }
    const stored = await buildTestClassifier(genes, { method });
    expect(stored.info.notes.join()).toContain('not calibrated');
    const present = await classifyReads(
      stored,
      genes.map(({ bases }) => mutate(random, bases, 0.003)),
    );
    expect(computeFraction(present, ({ name }, i) => name === genes[i].id)).toBeGreaterThan(0.8);
    const novel = await classifyReads(
      stored,
      absent.map(({ bases }) => bases),
    );
    expect(computeFraction(novel, ({ name }) => name.startsWith('G'))).toBeLessThanOrEqual(0.1);
  },
);
