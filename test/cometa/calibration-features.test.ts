/** Compares the calibration features of a read with the set-based oracle. */
import { describe, expect, test } from 'vitest';
import { ProbeField, PROBE_WORDS } from '../../worker/methods/cometa/score/margins.ts';
import { scoreAgainstReference } from '../../worker/methods/cometa/score/held-out-scoring.ts';
import { isInClade, getTaxonPath } from '../../worker/contract/data/taxonomy.ts';
import { createBatch } from '../../worker/io/batch.ts';
import { Random } from '../../worker/runtime/random.ts';
import { buildTestClassifier, classifyReads, createGeneReference } from '../calibration/support.ts';
import { reverseComplement } from '../support/dna.ts';
import { generateGeneFamily } from '../support/genes.ts';
import { mutate, generateDna, createTemporaryDirectory, createTestContext } from '../support/helpers.ts';
import { listCanonicalKmers, Oracle } from './oracle.ts';

const K = 24;
const random = new Random(5);
const { genes, unseen, novel } = generateGeneFamily({ seed: 3 });
const reference = createGeneReference(genes);
const { taxonomy } = reference;
const oracle = new Oracle(
  taxonomy,
  reference.taxa,
  genes.map(({ bases }) => bases),
  K,
);
const countTrue = (flags: boolean[]) => flags.filter(Boolean).length;

async function computeMargins(records: string[][]) {
  const batch = createBatch(
    records.flat().map((read) => Buffer.from(read)),
    records.map(() => ''),
  );
  return (
    await scoreAgainstReference(reference, K, () => [batch], createTestContext(), createTemporaryDirectory())
  )[0];
}

/** Mates with independent errors that overlap by at least 40 bases. Short fragments end in adapter. */
const pairs = [...unseen, ...novel].flatMap(({ bases }) =>
  [120, 210, 360].map((length) => {
    const fragment = bases.slice(random.nextInt(40)).slice(0, length);
    const simulateMate = (strand: string) =>
      (mutate(random, strand, 0.01) + 'ACTTCAATCCTAACTATTCA'.repeat(4)).slice(0, 200);
    return { length, mates: [simulateMate(fragment), simulateMate(reverseComplement(fragment))] };
  }),
);

test('a base of a fragment is covered if either mate covers it', async () => {
  const margins = await computeMargins(pairs.map(({ mates }) => mates));
  pairs.forEach(({ length, mates }, record) => {
    expect(margins.lengths[record]).toBe(length);
    const path = getTaxonPath(taxonomy, margins.taxa[record]);
    expect(path.length).toBeGreaterThan(0);
    path.forEach((group, depth) => {
      const [left, right] = mates.map((mate) => oracle.getCoverage([mate], group));
      const coveredByEither = Array.from(
        { length },
        (_, position) => left[position] || right[length - 1 - position],
      );
      expect(margins.scores[record * taxonomy.height + depth]).toBe(countTrue(coveredByEither));
    });
  });
});

test('probe means equal those computed from the oracle’s sets', async () => {
  // At this length the probes fall on every eighth k-mer.
  const reads = [...unseen, ...novel].map(({ bases }) => mutate(random, bases.slice(50, 50 + K + 248), 0.01));
  const margins = await computeMargins(reads.map((read) => [read]));
  reads.forEach((read, record) => {
    const probed = listCanonicalKmers(read, K).filter((_, position) => position % 8 === 0);
    const taxaPerKmer = probed
      .map((kmer) => [...new Set(oracle.taxaByKmer.get(kmer))])
      .filter(({ length }) => length);
    const computeMean = (term) => taxaPerKmer.reduce((sum, taxa) => sum + term(taxa), 0) / probed.length;
    const expectProbeMeans = (
      group: number,
      rankIndex: number,
      [containment, vote, likelihood]: number[],
    ) => {
      const actual = margins.probes!.subarray((record * taxonomy.height + rankIndex) * PROBE_WORDS);
      const countWithinGroup = (taxa) => countTrue(taxa.map((taxon) => isInClade(taxonomy, taxon, group)));
      const computeSmoothedFraction = (taxa) =>
        (countWithinGroup(taxa) + taxa.length / taxonomy.ends.length) / (taxonomy.ends[group] - group + 1);
      expect(actual[ProbeField.matched]).toBeCloseTo(taxaPerKmer.length / probed.length);
      expect(actual[containment]).toBeCloseTo(computeMean((taxa) => Number(countWithinGroup(taxa) > 0)));
      expect(actual[vote]).toBeCloseTo(computeMean((taxa) => countWithinGroup(taxa) / taxa.length));
      // The kernel interpolates log2 linearly between powers of 2.
      expect(
        Math.abs(actual[likelihood] - computeMean((taxa) => Math.log2(computeSmoothedFraction(taxa)))),
      ).toBeLessThan(0.09);
    };
    const path = getTaxonPath(taxonomy, margins.taxa[record]);
    path.forEach((group, rankIndex) =>
      expectProbeMeans(group, rankIndex, [ProbeField.containment, ProbeField.vote, ProbeField.likelihood]),
    );
    const runnerUp = margins.runnerUps[record];
    if (taxonomy.depths[runnerUp] === path.length)
      expectProbeMeans(runnerUp, path.length - 1, [
        ProbeField.runnerUpContainment,
        ProbeField.runnerUpVote,
        ProbeField.runnerUpLikelihood,
      ]);
  });
});

describe('a calibrated classifier', async () => {
  const stored = await buildTestClassifier(genes, { method: 'cometa' });

  test('gives a pair the same call in either order, and the paper’s sum as its score', async () => {
    const mates = pairs.map((pair) => pair.mates);
    const calls = await classifyReads(stored, mates);
    const swapped = await classifyReads(
      stored,
      mates.map((pair) => pair.toReversed()),
    );
    expect([...swapped]).toEqual([...calls]);
    calls.forEach(({ guess, scores }, record) => {
      const path = getTaxonPath(taxonomy, taxonomy.names.indexOf(guess));
      expect(scores.slice(0, path.length)).toEqual(
        path.map((group) => countTrue(oracle.getCoverage(mates[record], group))),
      );
    });
  });

  test('confidence is unchanged by a redundant, random or poly-G mate', async () => {
    const reads = [...unseen, ...novel].map(({ bases }) => bases.slice(70, 320));
    const getConfidences = async (records) =>
      (await classifyReads(stored, records)).map(({ confidence }) => confidence);
    const singleEndConfidences = await getConfidences(reads);
    for (const createMate of [reverseComplement, () => generateDna(random, 250), () => 'G'.repeat(250)])
      expect(await getConfidences(reads.map((read) => [read, createMate(read)]))).toEqual(
        singleEndConfidences,
      );
  });
});
