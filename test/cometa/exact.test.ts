import { readFileSync } from 'node:fs';
import { expect, test, vi } from 'vitest';
import { buildIndex } from '../../worker/methods/cometa/build/build.ts';
import { LIST_WORDS, Outcome, type CometaCalls } from '../../worker/methods/cometa/score/calls.ts';
import { openEngine } from '../../worker/methods/cometa/search/engine.ts';
import { Shards } from '../../worker/methods/cometa/search/shards.ts';
import { buildGroups } from '../../worker/methods/cometa/index/groups.ts';
import { createRule } from '../../worker/methods/cometa/score/rule.ts';
import { classifySettings } from '../../worker/contract/jobs/classify.ts';
import { getTaxonPath, ROOT, type Lineage } from '../../worker/contract/data/taxonomy.ts';
import { createBatch } from '../../worker/io/batch.ts';
import { Random } from '../../worker/runtime/random.ts';
import { createInMemoryReference } from '../../worker/taxonomy/reference.ts';
import { buildTree } from '../../worker/taxonomy/tree.ts';
import { reverseComplement } from '../support/dna.ts';
import { mutate, generateDna, createTemporaryDirectory, createTestContext } from '../support/helpers.ts';
import { listCanonicalKmers, Oracle, type Options } from './oracle.ts';

const RANKS = ['phylum', 'family', 'genus', 'species'];

/**
 * Generates related sequences with repeats, palindromes and Ns, in an unbalanced taxonomy that is very wide
 * for some seeds.
 */
function generateCase(seed: number) {
  const random = new Random(seed);
  const chooseRandom = <Item>(items: readonly Item[]) => items[random.nextInt(items.length)];
  const k = 12 + (seed % 20);
  const isWide = seed % 3 === 0;
  const generateFragment = () => {
    const dna = generateDna(random, 1 + random.nextInt(isWide ? 60 : 250));
    return chooseRandom([
      dna,
      dna,
      dna,
      dna + reverseComplement(dna),
      dna.slice(0, 1 + random.nextInt(5)).repeat(25),
      'N',
    ]);
  };
  const ancestors = Array.from(
    { length: 3 },
    () => generateFragment() + generateFragment() + generateFragment() + generateDna(random, 40),
  );
  const deriveSequence = (source: string, rate: number) => {
    const from = random.nextInt(2) * random.nextInt(source.length + 1);
    const dna = mutate(random, source.slice(from, from + 20 + random.nextInt(900)), rate);
    return random.nextInt(2) ? dna : reverseComplement(dna);
  };
  const sequences = [...ancestors];
  while (sequences.length < (isWide ? 300 : 25))
    sequences.push(deriveSequence(chooseRandom(ancestors), chooseRandom([0, 0.01, 0.05])));
  const lineages = sequences.map((_, i): Lineage => {
    const fullLineage = RANKS.map((rank, level): Lineage[0] => [
      rank,
      String(random.nextInt(isWide && level === seed % 4 ? 150 : 2)),
    ]);
    return i === 0
      ? fullLineage
      : fullLineage
          .slice(0, chooseRandom([1, 2, 3, 4, 4, 4, 4]))
          .filter((_, level) => !level || random.nextInt(12));
  });
  const { taxonomy, taxa } = buildTree(lineages);
  const generateRead = () =>
    deriveSequence(chooseRandom(sequences), chooseRandom([0, 0.02])) +
    chooseRandom(['', '', generateFragment(), chooseRandom(sequences)]);
  const reads = Array.from({ length: isWide ? 12 : 30 }, () =>
    Array.from({ length: 1 + (seed % 2) }, generateRead),
  );
  reads[0] = reads[0].map(() => '');
  reads.push(reads[3], reads[2], reads[3], reads[4].toReversed());
  if (!isWide) reads[1][0] = Array.from({ length: 70 }, generateRead).join('');
  const [from, to] = [random.nextInt(4), random.nextInt(4)].sort();
  const options: Options = {
    matchCutoff: chooseRandom([0, 12.5, 30, 75]),
    useMismatches: !random.nextInt(3),
    ties: chooseRandom(['none', 'all', 'random'] as const),
    stride: chooseRandom([1, 1, 5, k]),
    compareOnly: !random.nextInt(6),
    fromRank: chooseRandom([undefined, undefined, RANKS[from]]),
    toRank: chooseRandom([undefined, undefined, RANKS[to]]),
  };
  const reference = createInMemoryReference(
    taxonomy,
    taxa,
    sequences.map((dna) => Buffer.from(dna)),
  );
  return { k, reference, reads, options, oracle: new Oracle(taxonomy, taxa, sequences, k) };
}

type TestCase = ReturnType<typeof generateCase>;

function buildCaseIndex({ reference, k }: TestCase, blockBases: number, partitions: number, threads = 1) {
  return buildIndex(reference, k, createTemporaryDirectory(), createTestContext(), {
    threads,
    blockBases,
    partitions,
    memory: 0,
    partitionCapacityBytes: Infinity,
  });
}

async function classifyCase(
  { reference: { taxonomy }, k, reads, options }: TestCase,
  index: Awaited<ReturnType<typeof buildCaseIndex>>,
  {
    threads = 1,
    maxShardBytes = Infinity,
    batchSize = reads.length,
    storesMatchLists = true,
    concurrentSamples = [],
  } = {},
) {
  const settings = classifySettings.parse({ with: '.', out: '.', rule: 'paper', ...options });
  const rule = { ...createRule(settings, k).rule, storesMatchLists };
  const groups = buildGroups(taxonomy, options.fromRank, options.toRank);
  const engine = await openEngine(
    index,
    { taxonomy, groups, rule, amplicons: true },
    createTestContext({ threads }),
    maxShardBytes,
  );
  async function* generateBatches() {
    for (let first = 0; first < reads.length; first += batchSize) {
      const batchReads = reads.slice(first, first + batchSize);
      yield createBatch(
        batchReads.flat().map((dna) => Buffer.from(dna)),
        batchReads.map(() => 'read'),
        first,
      );
    }
  }
  const records: ReturnType<typeof decodeRecords> = [];
  const runSample = (readBatches, accept = () => {}) =>
    engine.run(
      { readBatches, temporaryDirectory: createTemporaryDirectory() },
      (matcher, batch, previousHits) => matcher.classify(batch, previousHits),
      accept,
    );
  const concurrentRuns = Promise.allSettled(concurrentSamples.map((other) => runSample(other)));
  const observedKmers = await runSample(generateBatches, (_, calls) =>
    records.push(...decodeRecords(calls, taxonomy.height)),
  );
  await concurrentRuns.finally(engine.close);
  return {
    records,
    observedKmers: { totalKmers: [...observedKmers.totalKmers], uniqueKmers: [...observedKmers.uniqueKmers] },
    passCount: engine.passCount,
  };
}

function decodeRecords(calls: CometaCalls, height: number) {
  let span = 0;
  return Array.from(calls.taxa, (taxon, record) => {
    const compared = [];
    for (
      let offset = calls.listStarts?.[record] ?? 0;
      offset < (calls.listStarts?.[record + 1] ?? 0);
      offset += LIST_WORDS
    ) {
      const [group, score, outcome] = calls.lists!.subarray(offset);
      compared.push({
        group,
        score,
        matched: !!(outcome & Outcome.matched),
        followed: !!(outcome & Outcome.followed),
      });
    }
    return {
      taxon,
      rival: calls.runnerUps[record],
      scores: [...calls.scores.subarray(record * height, (record + 1) * height)],
      spans: [0, 1].map((i) => [
        ...calls.spans.subarray(span, (span += 2 * calls.spanCounts[2 * record + i])),
      ]),
      compared: compared.sort((a, b) => a.group - b.group),
    };
  });
}

function findSpanBoundaries(covered: boolean[]) {
  return [...covered, false].flatMap((base, offset) =>
    base === (covered[offset - 1] ?? false) ? [] : [offset],
  );
}

test.each(Array.from({ length: Number(process.env.CASES ?? 40) }, (_, seed) => seed))(
  'case %i has the same scores as the set-based oracle',
  async (seed) => {
    const testCase = generateCase(seed);
    const { oracle, reads, options, k } = testCase;
    const { taxonomy } = testCase.reference;
    const index = await buildCaseIndex(
      testCase,
      [1 << 21, 700, 20_000][seed % 3 || seed % 2],
      1 + (seed % 5),
    );
    const { totalKmers, uniqueKmers } = index.summary;
    expect({ totalKmers: [...totalKmers], uniqueKmers: [...uniqueKmers] }).toEqual(
      oracle.countKmers(oracle.taxaByKmer.keys()),
    );

    const { records, observedKmers } = await classifyCase(testCase, index, {
      maxShardBytes: seed % 4 ? Infinity : 1,
    });
    expect(observedKmers).toEqual(
      oracle.countKmers(reads.flat().flatMap((dna) => listCanonicalKmers(dna, k))),
    );
    records.forEach(({ taxon, rival, scores, spans, compared }, record) => {
      const expected = oracle.descend(reads[record], options, getTaxonPath(taxonomy, taxon));
      expect(compared).toEqual(expected.compared);
      expect(taxon).toBe(expected.path.at(-1)?.group ?? ROOT);
      for (const { group, score } of expected.path) expect(scores[taxonomy.depths[group] - 1]).toBe(score);
      expect(spans).toEqual(
        [taxon, rival].map((group) =>
          group ? findSpanBoundaries(oracle.getCoverage(reads[record], group)) : [],
        ),
      );
    });

    const withoutLists = await classifyCase(testCase, index, {
      storesMatchLists: false,
      maxShardBytes: seed % 5 ? Infinity : 1,
    });
    expect(withoutLists.records).toEqual(records.map((record) => ({ ...record, compared: [] })));
  },
);

test('threads, partitions, shards and batches change neither the index nor the calls', async () => {
  const testCase = generateCase(101);
  Object.assign(testCase.options, { ties: 'random', compareOnly: false });
  const [singleThreadIndex, multiThreadIndex] = [
    await buildCaseIndex(testCase, 900, 1),
    await buildCaseIndex(testCase, 900, 7, 2),
  ];
  expect(readFileSync(multiThreadIndex.file).equals(readFileSync(singleThreadIndex.file))).toBe(true);
  const unsharded = await classifyCase(testCase, singleThreadIndex);
  const sharded = await classifyCase(testCase, multiThreadIndex, {
    threads: 2,
    maxShardBytes: 4000,
    batchSize: 4,
  });
  expect(sharded.passCount).toBeGreaterThan(2);
  expect({ ...sharded, passCount: 1 }).toEqual(unsharded);
});

test('concurrent samples load each shard once and have independent calls and k-mer counts', async () => {
  const testCase = generateCase(101);
  const index = await buildCaseIndex(testCase, 900, 1);
  const fill = vi.spyOn(Shards.prototype, 'fill');
  const baseline = await classifyCase(testCase, index, { maxShardBytes: 4000 });
  const loadCount = fill.mock.calls.length;
  const genes = [...testCase.oracle.taxaByKmer.keys()].map((kmer) => Buffer.from(kmer));
  async function* yieldAllKmers() {
    yield createBatch(genes, genes.map(String));
  }
  async function* failOnSecondPass(pass) {
    yield* yieldAllKmers();
    if (pass === 1) throw new Error('Simulated read failure.');
  }
  fill.mockClear();
  expect(
    await classifyCase(testCase, index, {
      maxShardBytes: 4000,
      concurrentSamples: [yieldAllKmers, failOnSecondPass, yieldAllKmers],
    }),
  ).toEqual(baseline);
  expect(loadCount).toBeGreaterThan(2);
  expect(fill).toHaveBeenCalledTimes(loadCount);
});
