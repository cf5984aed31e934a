import { describe, expect, it } from 'vitest';
import { PRIMER_PRESETS } from '../../worker/contract/data/primers.ts';
import { PrimerPair } from '../../worker/sequence/primers.ts';
import { simulateReads } from '../../worker/sequence/simulate.ts';
import { Random } from '../../worker/runtime/random.ts';
import { reverseComplement } from '../support/dna.ts';
import { generateDna } from '../support/helpers.ts';

const toText = (bytes?: Uint8Array) => bytes && Buffer.from(bytes).toString();
const random = new Random(5);
const { primers } = PRIMER_PRESETS[0];
const FORWARD_SITE = 'GTGCCAGCAGCCGCGGTAA';
const REVERSE_SITE = 'ATTAGATACCCTGGTAGTCC';
const region = generateDna(random, 253);
const createGene = (forward = FORWARD_SITE, insert = region) =>
  generateDna(random, 300) + forward + insert + REVERSE_SITE + generateDna(random, 300);

describe('primers', () => {
  const extractRegion = (dna: string, pair: string[] = primers) =>
    toText(new PrimerPair(pair).findRegion(Buffer.from(dna)));

  it('finds the region on either strand, whatever the primers’ case', () => {
    expect(extractRegion(createGene())).toBe(region);
    expect(extractRegion(reverseComplement(createGene()))).toBe(region);
    expect(extractRegion(createGene(), [primers[0].toLowerCase().replaceAll('t', 'u'), primers[1]])).toBe(
      region,
    );
  });

  it('allows three mismatches anywhere, and not four', () => {
    for (let trial = 0; trial < 100; trial++) {
      const mismatchOffsets = random.shuffle([...FORWARD_SITE].map((_, i) => i)).slice(0, trial % 5);
      const site = FORWARD_SITE.replace(/./g, (base, i) => (mismatchOffsets.includes(i) ? 'N' : base));
      const amplicons = new PrimerPair(primers).findAmplicons(Buffer.from(createGene(site)));
      expect(amplicons.map(({ mismatches }) => mismatches)).toEqual(
        mismatchOffsets.length < 4 ? [mismatchOffsets.length] : [],
      );
    }
  });

  it('finds every copy, and matches neither a run of N nor a truncated site', () => {
    const genome = Buffer.from(createGene() + 'N'.repeat(500) + reverseComplement(createGene()));
    const products = new PrimerPair(primers).findAmplicons(genome).map(({ product }) => toText(product));
    expect(products).toEqual(Array(2).fill(FORWARD_SITE + region + REVERSE_SITE));
    expect(extractRegion(FORWARD_SITE.slice(2) + region + REVERSE_SITE)).toBeUndefined();
  });
});

describe('simulated reads', () => {
  const genes = [createGene(), generateDna(random, 900), 'ACGTACGT'];
  const sequences = genes.map((dna) => Buffer.from(dna));

  it('takes shotgun reads from both strands of their source', () => {
    const { reads, sources } = simulateReads(sequences, { reads: 200, length: 50, errorRate: 0, seed: 1 });
    const forward = reads.filter((read, i) => genes[sources[i]].includes(toText(read)!));
    reads.forEach((read, i) => {
      expect(read.length).toBe(Math.min(50, genes[sources[i]].length));
      expect(`${genes[sources[i]]} ${reverseComplement(genes[sources[i]])}`).toContain(toText(read));
    });
    expect(forward.length).toBeGreaterThan(350);
    expect(forward.length).toBeLessThan(450);
  });

  it('starts amplicon reads at a primer, and skips sources that are not amplified', () => {
    const { reads, sources } = simulateReads(sequences, {
      reads: 20,
      length: 100,
      errorRate: 0,
      primers,
      seed: 1,
    });
    expect(new Set(sources)).toEqual(new Set([0]));
    expect(new Set(reads.map(toText))).toEqual(
      new Set([region.slice(0, 100), reverseComplement(region).slice(0, 100)]),
    );
  });

  it('adds errors at the requested rate, deterministically by seed, without modifying the source', () => {
    const simulateWithSeed = (seed: number) =>
      simulateReads([sequences[1]], { reads: 100, errorRate: 0.05, strand: 'forward', seed }).reads;
    const errors = simulateWithSeed(1).flatMap((read) =>
      [...read].filter((base, i) => base !== sequences[1][i]),
    );
    expect(errors.length / 90_000).toBeCloseTo(0.05, 2);
    expect(simulateWithSeed(1).map(toText)).toEqual(simulateWithSeed(1).map(toText));
    expect(simulateWithSeed(2).map(toText)).not.toEqual(simulateWithSeed(1).map(toText));
    expect(toText(sequences[1])).toBe(genes[1]);
  });
});
