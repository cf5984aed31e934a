/** Compares the evidence for species verdicts with plain sets of k-mers, on whole and sharded indexes. */
import { expect, test } from 'vitest';
import { CandidateKind, FIELD_COUNT, getRateBin } from '../../worker/classifier/read-classes.ts';
import { sum } from '../../worker/contract/common/numbers.ts';
import { classifySettings } from '../../worker/contract/jobs/classify.ts';
import { createBatch } from '../../worker/io/batch.ts';
import { buildIndex } from '../../worker/methods/cometa/build/build.ts';
import { GenomeSketcher } from '../../worker/methods/cometa/build/sketcher.ts';
import {
  createSpeciesReference,
  SpeciesCollector,
} from '../../worker/methods/cometa/evidence/species-collector.ts';
import { buildGroups } from '../../worker/methods/cometa/index/groups.ts';
import { createRule } from '../../worker/methods/cometa/score/rule.ts';
import { openEngine } from '../../worker/methods/cometa/search/engine.ts';
import { Random } from '../../worker/runtime/random.ts';
import { createInMemoryReference } from '../../worker/taxonomy/reference.ts';
import { buildTree } from '../../worker/taxonomy/tree.ts';
import { mutate, reverseComplement } from '../support/dna.ts';
import { createTemporaryDirectory, createTestContext, generateDna } from '../support/helpers.ts';
import { listCanonicalKmers, Oracle } from './oracle.ts';

const RANKS = ['genus', 'species', 'strain'];

/** The `MatchField`s of one mate, from whether each of its k-mers matches. */
function sumMateMatches(isMatch: boolean[]) {
  const size = Math.ceil(isMatch.length / Math.ceil(isMatch.length / 160));
  const windows = Object.values(Object.groupBy(isMatch, (_, index) => Math.floor(index / size))).filter(
    (window) => window.includes(true),
  );
  const breakCount = isMatch.filter((value, index) => index > 0 && value !== isMatch[index - 1]).length;
  return [isMatch.filter(Boolean).length, windows.flat().length, windows.length, breakCount];
}

test.each([
  [24, Infinity],
  [31, 6000],
  [17, 6000],
])('k = %i, with shards of %d bytes', async (k, maxShardBytes) => {
  const random = new Random(k);
  const ancestor = generateDna(random, 2000);
  const names = ['A a 1', 'A a 2', 'A b 1', 'B c 1', 'B c 2', 'B'].map((path) => path.split(' '));
  const genomes = names.map(() => mutate(random, ancestor, 0.015));
  const { taxonomy, taxa } = buildTree(names.map((path) => path.map((name, level) => [RANKS[level], name])));
  const reference = createInMemoryReference(
    taxonomy,
    taxa,
    genomes.map((bases) => Buffer.from(bases)),
  );
  const oracle = new Oracle(taxonomy, taxa, genomes, k);
  const getSpecies = (taxon) => (taxonomy.ranks[taxon] === 'strain' ? taxonomy.parents[taxon] : taxon);
  const hasKmer = (species, kmer) =>
    oracle.taxaByKmer.get(kmer)?.some((taxon) => getSpecies(taxon) === species) ?? false;
  const pairs = Array.from({ length: 12 }, (_, index) =>
    [150, 40 + 50 * index].map((length, mate) => {
      const bases = mutate(random, genomes[index % 6].slice(random.nextInt(1400)).slice(0, length), 0.01);
      return mate ? reverseComplement(bases) : bases;
    }),
  );

  const [context, sketcher] = [createTestContext({ threads: 1 }), new GenomeSketcher(reference, k)];
  const plan = { threads: 1, blockBases: 900, partitions: 1, memory: 0, partitionCapacityBytes: Infinity };
  const index = await buildIndex(sketcher.observeReference(), k, createTemporaryDirectory(), context, plan);
  const sketches = sketcher.finish();
  const { rule } = createRule(classifySettings.parse({ with: '.', out: '.' }), k);
  const setup = {
    taxonomy,
    groups: buildGroups(taxonomy),
    rule,
    kmerDensities: new Float64Array(taxonomy.parents.length),
  };
  const engine = await openEngine(index, setup, context, maxShardBytes);
  expect(engine.passCount > 1).toBe(maxShardBytes < Infinity);
  const temporaryDirectory = createTemporaryDirectory();
  const collector = new SpeciesCollector(createSpeciesReference(k, engine, sketches), temporaryDirectory);
  async function* readBatches() {
    for (const [record, pair] of pairs.entries())
      yield {
        input: createBatch(
          pair.map((bases) => Buffer.from(bases)),
          ['read'],
          record,
        ),
      };
  }
  const batchClasses = [];
  await engine.run(
    { readBatches, temporaryDirectory },
    (matcher, input, state) => matcher.classifyDeferred(input, state),
    (_, { classes }) => batchClasses.push(classes),
    (shard) => collector.addShard(shard),
  );
  const { colours, observedSites } = collector.finish();
  await engine.close();

  const speciesList = [...new Set(taxa.map(getSpecies))].sort((a, b) => a - b);
  pairs.forEach((pair, record) => {
    const rows = speciesList.map((species) => {
      const matches = pair.map((mate) => listCanonicalKmers(mate, k).map((kmer) => hasKmer(species, kmer)));
      const score = sum(
        matches.map(
          (flags) =>
            new Set(
              flags.flatMap((isMatch, start) =>
                isMatch ? Array.from({ length: k }, (_, i) => start + i) : [],
              ),
            ).size,
        ),
      );
      const [left, right] = matches.map(sumMateMatches);
      return [species, score, ...left.map((value, field) => value + right[field])];
    });
    const bestScore = Math.max(...rows.map(([, score]) => score));
    const { keys, sums } = batchClasses[record];
    const actual = [...keys.subarray(1)].map((word, i) => [
      word >> 2,
      ...sums.subarray(FIELD_COUNT * (i + 1), FIELD_COUNT * (i + 2)),
    ]);
    expect(actual).toEqual(rows.filter(([, score]) => 2 * score >= bestScore));
  });

  const copies = Map.groupBy(
    pairs.flat().flatMap((mate) => listCanonicalKmers(mate, k)),
    (kmer) => kmer,
  );
  for (const species of speciesList) {
    const kmers = [...oracle.taxaByKmer.keys()].filter((kmer) => hasKmer(species, kmer));
    const speciesColours = [...colours.getColours(species)];
    const sumObserved = (field) =>
      sum(
        colours.observed.filter(
          (_, i) => i % 3 === field && speciesColours.includes(colours.observed[i - field]),
        ),
      );
    expect([
      sum(speciesColours.map((colour) => colours.kmerCounts[colour])),
      sumObserved(1),
      sumObserved(2),
    ]).toEqual(
      [0, 1, 2].map(
        (minCopies) => kmers.filter((kmer) => (copies.get(kmer)?.length ?? 0) >= minCopies).length,
      ),
    );
  }

  const siteKmers = Array.from(sketches.bins, (_, site) => {
    const bases = Array.from(
      { length: k },
      (_, i) => 'ACGT'[(sketches.kmers[2 * site + (i >> 4)] >>> (2 * i)) & 3],
    );
    return listCanonicalKmers(bases.join(''), k)[0];
  });
  expect(siteKmers.length).toBeGreaterThan(500);
  expect(siteKmers.filter((kmer) => !oracle.taxaByKmer.has(kmer))).toEqual([]);
  expect([...observedSites.filter((_, i) => i % 2 === 0).sort()]).toEqual(
    [...siteKmers.keys()].filter((site) => copies.has(siteKmers[site])),
  );
});

test('a class has the 12 best species, or their clade if more than 12 tie', async () => {
  const random = new Random(1);
  const [shared, graded] = [generateDna(random, 100), generateDna(random, 100)];
  // Species i has all of `shared`, and the first 70 + i bases of `graded`.
  const genomes = Array.from({ length: 15 }, (_, i) => `${shared}N${graded.slice(0, 70 + i)}`);
  const { taxonomy, taxa } = buildTree(
    genomes.map((_, i) => [
      ['genus', 'A'],
      ['species', `A ${i}`],
    ]),
  );
  const reference = createInMemoryReference(
    taxonomy,
    taxa,
    genomes.map((bases) => Buffer.from(bases)),
  );
  const [context, temporaryDirectory] = [createTestContext({ threads: 1 }), createTemporaryDirectory()];
  const index = await buildIndex(reference, 24, temporaryDirectory, context);
  const { rule } = createRule(classifySettings.parse({ with: '.', out: '.' }), 24);
  const kmerDensities = new Float64Array(taxonomy.parents.length);
  const engine = await openEngine(
    index,
    { taxonomy, groups: buildGroups(taxonomy), rule, kmerDensities },
    context,
  );
  const diluted = shared.slice(0, 30) + 'N'.repeat(270);
  const reads = [shared, graded, shared, diluted].map((bases) => Buffer.from(bases));
  async function* readBatches() {
    yield { input: createBatch(reads, ['a', 'b', 'c', 'd']) };
  }
  let classes;
  await engine.run(
    { readBatches, temporaryDirectory },
    (matcher, input, state) => matcher.classifyDeferred(input, state),
    (_, result) => (classes = result.classes),
  );
  await engine.close();

  const cladeWord = 4 * taxonomy.parents[taxa[0]] + CandidateKind.clade;
  const gradedWords = Array.from(
    taxa,
    (taxon, i) => 4 * taxon + (i === 14 ? CandidateKind.best : CandidateKind.other),
  )
    .slice(3)
    .sort((a, b) => a - b);
  expect([...classes.keys]).toEqual([0, cladeWord, 0, ...gradedWords, getRateBin(0.1), cladeWord]);
  expect([...classes.recordClasses]).toEqual([2, 5, 2, 6]);
  expect([...classes.sums.subarray(0, 3)]).toEqual([2, 200, 2]);
});
