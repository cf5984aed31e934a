import { beforeAll, describe, expect, test } from 'vitest';
import { readReportCard } from '../../worker/methods/calibration/stored-report-card.ts';
import { LEARNERS } from '../../worker/contract/data/learners.ts';
import { getExpectedPerformance, getDefaultBand } from '../../worker/contract/data/report-card.ts';
import { Random } from '../../worker/runtime/random.ts';
import { reverseComplement } from '../support/dna.ts';
import { generateGeneFamily } from '../support/genes.ts';
import { mutate, generateDna } from '../support/helpers.ts';
import { buildTestClassifier, classifyReads, computeFraction } from './support.ts';
const { genes, unseen, novel } = generateGeneFamily({ seed: 1 });
const extractRead = ({ bases }) => bases.slice(70, 320);
const random = new Random(1);
const offTargetReads = [
  ...Array.from({ length: 200 }, (_, i) => generateDna(random, 35 + i)),
  ...generateGeneFamily({ seed: 2 }).unseen.map(extractRead),
  ...unseen.map(({ bases }) => bases.slice(0, 30) + generateDna(random, 220)),
  'A'.repeat(200),
  'CAG'.repeat(70),
];

describe.each([{ model: 'neighbours' }, ...LEARNERS.map((model) => ({ model, k: 8 })), { method: 'cometa' }])(
  '%o',
  (params) => {
    test('assigns known genera, rarely novel ones, and no off-target read, on either strand', async () => {
      const stored = await buildTestClassifier(genes, params);
      const reads = [...unseen, ...novel].map(extractRead);
      const calls = await classifyReads(stored, [
        ...reads,
        ...reads.map(reverseComplement),
        ...offTargetReads,
      ]);
      expect(calls.confidenceMetric).toEqual({
        measure: 'probability',
        threshold: params.method ? 0.8 : 0.85,
      });
      const [known, unknown, reversed, offTarget] = [unseen, novel, reads, offTargetReads].map(({ length }) =>
        calls.splice(0, length),
      );
      // The decision tree is the only learner that often predicts wrongly here. Its confidence must still
      // reflect that.
      expect(computeFraction(known, ({ name }, i) => name === unseen[i].names[2])).toBeGreaterThanOrEqual(
        params.model === 'dt' ? 0.5 : 0.9,
      );
      expect(known.filter(({ name }, i) => name !== 'root' && !unseen[i].names.includes(name))).toEqual([]);
      expect(unknown.filter(({ name }) => name.startsWith('Genus'))).toEqual([]);
      expect(reversed).toEqual([...known, ...unknown]);
      expect(new Set(offTarget.map(({ name }) => name))).toEqual(new Set(['root']));
      for (const { confidence } of known) expect(confidence).toEqual(confidence.toSorted((a, b) => b - a));
    });
  },
);

describe('neighbours', () => {
  const flawedGenes = generateGeneFamily({ seed: 1, twins: true, mislabelled: true }).genes;
  let stored;
  beforeAll(async () => (stored = await buildTestClassifier(flawedGenes)));

  test('gives the same classifier and calls for any thread count and batch size, with duplicate reads', async () => {
    const distinct = Array.from({ length: 300 }, (_, i) => mutate(random, extractRead(unseen[i % 20]), 0.03));
    const reads = Array.from({ length: 900 }, () => distinct[random.nextInt(300)]);
    const rebuilt = await buildTestClassifier(flawedGenes, {}, 3);
    expect(readReportCard(rebuilt.directory)).toEqual(readReportCard(stored.directory));
    const singleThreadCalls = await classifyReads(stored, distinct);
    expect([...(await classifyReads(rebuilt, reads, { threads: 3, batchSize: 70 }))]).toEqual(
      reads.map((read) => singleThreadCalls[distinct.indexOf(read)]),
    );
  });

  test('classifies overlapping mates, in either order, as their merged read', async () => {
    const pairs = novel.map(({ bases }) => [bases.slice(0, 200), reverseComplement(bases.slice(100, 300))]);
    const mergedCalls = await classifyReads(
      stored,
      novel.map(({ bases }) => bases.slice(0, 300)),
    );
    expect([...(await classifyReads(stored, [...pairs, ...pairs.map((pair) => pair.toReversed())]))]).toEqual(
      [...mergedCalls, ...mergedCalls],
    );
  });

  test('stops at the family of indistinguishable genera, and gives a short read lower confidence', async () => {
    const short = unseen.map(({ bases }) => bases.slice(100, 140));
    const [twin, ...calls] = await classifyReads(stored, [
      extractRead(unseen[0]),
      ...unseen.map(extractRead),
      ...short,
    ]);
    expect(twin.name).toBe('Family0');
    const sumConfidence = (subset) => subset.reduce((sum, { confidence }) => sum + confidence[2], 0);
    expect(sumConfidence(calls.slice(20))).toBeLessThan(0.9 * sumConfidence(calls.slice(0, 20)));
  });

  test('has a report card that lists the confused taxa and the mislabelled reference', () => {
    const card = readReportCard(stored.directory);
    expect(card.confusedTaxa.map(({ lineage, takenFor }) => [lineage[2], takenFor[2]].sort())).toContainEqual(
      ['Genus00', 'Twin'],
    );
    expect(card.suspectedMislabels.map(({ id }) => id)).toEqual(['stray']);
    expect(card.suspectedMislabels[0]).toMatchObject({
      rank: 'family',
      placed: expect.arrayContaining(['Family2']),
    });
    const genus = getDefaultBand(card).ranks[2];
    expect(getExpectedPerformance(genus, 0).overCalling).toBe(1);
    expect(getExpectedPerformance(genus, 0.8).overCalling).toBeLessThan(0.15);
    expect(getExpectedPerformance(genus, 0.8).precision).toBeGreaterThan(0.95);
  });
});

describe.each(['pcmer', 'cometa'])('%s', (method) => {
  test('on type strains, assigns a species only to its own sequence', async () => {
    const stored = await buildTestClassifier(
      genes.map((gene) => ({ ...gene, names: [...gene.names, gene.id] })),
      { method },
    );
    const calls = await classifyReads(
      stored,
      [...unseen, ...genes].map(({ bases }) => bases),
    );
    expect(
      computeFraction(calls.slice(0, 20), ({ name }, i) => name === unseen[i].names[2]),
    ).toBeGreaterThanOrEqual(0.85);
    expect(computeFraction(calls.slice(20), ({ name }, i) => name === genes[i].id)).toBeGreaterThanOrEqual(
      0.85,
    );
  });

  test('on unrelated sequences, is not calibrated and still classifies their reads', async () => {
    const unrelated = genes.map((gene) => ({ ...gene, bases: generateDna(random, 400) }));
    const stored = await buildTestClassifier(unrelated, { method });
    expect(stored.info.notes.join()).toMatch(/not calibrated.*unrelated/);
    expect((await classifyReads(stored, unrelated.map(extractRead))).map(({ name }) => name)).toEqual(
      genes.map(({ names }) => names[2]),
    );
  });

  test('on several genes with one copy in each taxon, is not calibrated and still classifies their reads', async () => {
    const loci = Array.from({ length: 5 }, () => generateDna(random, 400));
    const copies = genes.map((gene, i) => ({ ...gene, bases: mutate(random, loci[i % 5], 0.03) }));
    const stored = await buildTestClassifier(copies, { method });
    expect(stored.info.notes.join()).toMatch(/not calibrated.*no more alike/);
    const calls = await classifyReads(stored, copies.map(extractRead));
    expect(computeFraction(calls, ({ name }, i) => name === genes[i].names[2])).toBeGreaterThanOrEqual(0.95);
  });

  test('still assigns genera when some references have no genus', async () => {
    const stored = await buildTestClassifier(
      genes.map((gene, i) => ({ ...gene, names: gene.names.slice(0, i % 6 ? 3 : 2) })),
      { method },
    );
    const calls = await classifyReads(stored, unseen.map(extractRead));
    expect(computeFraction(calls, ({ name }, i) => name === unseen[i].names[2])).toBeGreaterThanOrEqual(0.85);
  });
});

describe('a reference too small to calibrate on', () => {
  test.each([
    ['six genes', genes.filter((_, i) => i % 17 === 0), 'fewer than 50 sequences'],
    [
      'one genus',
      Array.from({ length: 60 }, (_, i) => ({ ...genes[i % 5], id: `${i}` })),
      'fewer than 5 taxa',
    ],
    ['one sequence for each taxon', genes.filter((_, i) => i % 5 === 0), 'fewer than 50 sequences'],
  ])('warns, and classifies reads by identity: %s', async (_, smallReference, reason) => {
    const stored = await buildTestClassifier(smallReference);
    expect(stored.info.notes.join()).toMatch(new RegExp(`not calibrated.*${reason}`));
    expect(readReportCard(stored.directory)).toBeUndefined();
    const calls = await classifyReads(stored, [
      smallReference[0].bases,
      mutate(random, smallReference[0].bases, 0.15),
      offTargetReads[100],
    ]);
    expect(calls.confidenceMetric.measure).toBe('match-rate');
    expect(calls.map(({ name, reason }) => [name, reason])).toEqual([
      [smallReference[0].names[2], 'none'],
      ['root', expect.stringMatching(/none|tie/)],
      ['root', 'no-match'],
    ]);
  });

  test('requires higher identity for a species, and gives a learner confidence 0 where another taxon is nearer', async () => {
    const species = genes
      .filter((_, i) => i % 5 === 0)
      .map((gene) => ({ ...gene, names: [...gene.names, gene.id] }));
    const reads = [species[0].bases, mutate(random, species[0].bases, 0.03)];
    expect((await classifyReads(await buildTestClassifier(species), reads)).map(({ name }) => name)).toEqual([
      'gene000',
      'Genus00',
    ]);
    const weakLearnerCalls = await classifyReads(
      await buildTestClassifier(species, { model: 'nc-mean', k: 1 }),
      species.map(extractRead),
    );
    const wrong = weakLearnerCalls.filter(({ prediction }, i) => prediction !== species[i].id);
    expect(wrong.length).toBeGreaterThan(0);
    expect(wrong.map(({ confidence }) => confidence[3])).toEqual(wrong.map(() => 0));
  });

  test('stops a read at the parent of taxa that tie', async () => {
    const stored = await buildTestClassifier([genes[0], { ...genes[0], names: genes[5].names }, genes[50]]);
    expect((await classifyReads(stored, [genes[0].bases]))[0]).toMatchObject({
      name: 'Family0',
      reason: 'tie',
    });
  });
});

describe('settings', () => {
  const fastParams = { calibrate: false, k: 8, model: 'lr' };

  test('primers select the training region', async () => {
    const [forward, reverse] = ['GTGCCAGCAGCCGCGGTAA', 'GGACTACCAGGGTATCTAAT'];
    const flanked = genes.map((gene, i) => ({
      ...gene,
      bases: i
        ? gene.bases.slice(0, 70) +
          forward +
          extractRead(gene) +
          reverseComplement(reverse) +
          gene.bases.slice(320)
        : gene.bases,
    }));
    const stored = await buildTestClassifier(flanked, { ...fastParams, primers: [forward, reverse] });
    expect(stored.info.notes[0]).toContain('match 99 of 100');
    const calls = await classifyReads(stored, unseen.map(extractRead));
    expect(calls.map(({ prediction }) => prediction)).toEqual(unseen.map(({ names }) => names[2]));
    await expect(buildTestClassifier(genes, { primers: [forward, reverse] })).rejects.toThrow('match none');
  });

  test.each([{ strand: 'forward' }, { encoding: 'fcgr', k: 5 }, { rank: 'Family' }])('%o', async (params) => {
    const stored = await buildTestClassifier(genes, { ...fastParams, ...params });
    const calls = await classifyReads(stored, unseen.map(extractRead).map(reverseComplement));
    expect(
      computeFraction(calls, ({ prediction }, i) => prediction === unseen[i].names[params.rank ? 1 : 2]),
    ).toBeGreaterThanOrEqual(0.9);
  });

  test('the paper’s rule assigns even a read that matches nothing', async () => {
    const [call] = await classifyReads(await buildTestClassifier(genes, fastParams), [offTargetReads[100]], {
      rule: 'paper',
    });
    expect(call.name).toMatch(/^Genus/);
  });

  test('rejects settings that the neighbours model does not support', async () => {
    await expect(buildTestClassifier(genes, { encoding: 'walkim' })).rejects.toThrow('choose a learner');
    await expect(buildTestClassifier(genes, { k: 20 })).rejects.toThrow('from 1 to 16');
    await expect(
      buildTestClassifier(genes.map((gene) => ({ ...gene, bases: 'ACGTN'.repeat(50) }))),
    ).rejects.toThrow('no read could match');
  });
});

test.each([{}, { method: 'cometa' }])(
  '%o calls a short insert the same with its adapter as without',
  async (params) => {
    const stored = await buildTestClassifier(genes, params);
    const inserts = [...unseen, ...novel].map(({ bases }) => bases.slice(100, 240));
    const appendAdapter = (insert, adapter) => insert + adapter + generateDna(random, 130);
    const getPredictions = async (reads) =>
      (await classifyReads(stored, reads)).map(({ prediction, confidence }) => [prediction, confidence]);
    const trimmed = await getPredictions(inserts);
    for (const adapter of [
      'AGATCGGAAGAGCACACGTC',
      'AGATCGGAAGAGCGTCGTGT',
      'CTGTCTCTTATACACATCT',
      'CTGTCTGTTATACACATCT',
    ])
      expect(await getPredictions(inserts.map((insert) => appendAdapter(insert, adapter)))).toEqual(trimmed);
    expect(await getPredictions(inserts.map((insert) => `${insert}CTGTCTCTT`))).toEqual(trimmed);
    const pairs = inserts.map((insert) => [
      appendAdapter(insert, 'ACACACACGT' + 'T'.repeat(20)),
      appendAdapter(reverseComplement(insert), 'C'.repeat(30)),
    ]);
    expect((await getPredictions(pairs)).map(([prediction]) => prediction)).toEqual(
      trimmed.map(([prediction]) => prediction),
    );
    const pairCalls = await classifyReads(stored, pairs.slice(0, unseen.length));
    expect(computeFraction(pairCalls, ({ name }, i) => name === unseen[i].names[2])).toBeGreaterThanOrEqual(
      0.7,
    );
  },
);
