import { beforeAll, describe, expect, test } from 'vitest';
import { Random } from '../../worker/runtime/random.ts';
import { generateDna, mutate } from '../support/helpers.ts';
import { buildClassifier, classifyReads, simulateReads } from './support.ts';

const random = new Random(11);

/** Substitution rates vary between regions of 200 bases, as a gamma distribution of shape 4 with mean `rate`. */
function divergeUnevenly(genome: string, rate: number) {
  const drawScale = () => -Math.log([0, 1, 2, 3].reduce((product) => product * random.nextFloat(), 1)) / 4;
  return genome.replace(/.{1,200}/g, (region) => mutate(random, region, Math.min(0.6, rate * drawScale())));
}

const REFERENCE = {
  relative: generateDna(random, 30_000),
  subtype: generateDna(random, 14_000),
  strain: generateDna(random, 14_000),
};
const GENOMES = {
  relative: divergeUnevenly(REFERENCE.relative, 0.21),
  /** A quarter of its genome has no homologue in the reference. */
  subtype: divergeUnevenly(REFERENCE.subtype.slice(0, 10_500), 0.11) + generateDna(random, 3500),
  strain: mutate(random, REFERENCE.strain, 0.1),
};

let classifier: string;
beforeAll(async () => {
  const records = Object.entries(REFERENCE).map(
    ([name, bases]) => `>${name} d__Viruses;g__${name}virus;s__${name}\n${bases}\n`,
  );
  classifier = await buildClassifier({ 'viruses.fasta': records.join('') });
});

const simulateAll = (depth: number, { length = 150, errorRate = 0.003 } = {}) =>
  Object.entries(GENOMES)
    .map(([name, genome]) =>
      simulateReads(random, name, genome, Math.round((depth * genome.length) / length), {
        length,
        errorRate,
      }),
    )
    .join('');

describe('a relative at 79% identity is told from a subtype and from a strain at 90%', () => {
  test.each([
    ['2× depth', () => simulateAll(2)],
    ['20× depth', () => simulateAll(20)],
    ['noisy long reads', () => simulateAll(20, { length: 2000, errorRate: 0.05 })],
    ['errors that restore k-mers at high depth', () => simulateAll(60, { errorRate: 0.02 })],
    [
      'one contig each',
      () =>
        Object.entries(GENOMES)
          .map(([name, genome]) => `>${name}\n${genome}\n`)
          .join(''),
    ],
  ])('with %s', async (_, createReads) => {
    const { relative, subtype, strain } = (await classifyReads(classifier, createReads())).verdicts;
    expect([relative.status, subtype.status, strain.status]).toEqual(['related', 'present', 'present']);
    expect(relative.identityInterval[0]).toBeLessThan(0.8);
    expect(Math.abs(strain.identity - 0.9)).toBeLessThan(0.025);
  });
});

test.each([0.001, 0.05])(
  'a virus %f diverged is present when two thirds of its amplicons drop out',
  async (rate) => {
    const amplicons = divergeUnevenly(REFERENCE.relative, rate).match(/.{400}/g)!;
    const reads = amplicons.map((amplicon, index) =>
      simulateReads(random, 'amplicon', amplicon, index % 3 ? 0 : 5 + random.nextInt(80)),
    );
    const { relative } = (await classifyReads(classifier, reads.join(''))).verdicts;
    expect(relative.status).toBe('present');
    expect(relative.identity).toBeGreaterThan(1 - 2.5 * rate - 0.002);
  },
);
