import { describe, expect, test } from 'vitest';
import { Reason } from '../../worker/contract/data/reason.ts';
import { Encoder, toSequences } from '../../worker/encoding/encoder.ts';
import { createBatch } from '../../worker/io/batch.ts';
import { Heap } from '../../worker/runtime/heap.ts';
import { allocateIndex } from '../../worker/methods/pcmer/feature-index.ts';
import { loadLibrary } from '../../worker/methods/pcmer/library.ts';
import { allocateScratch, NeighbourSearch } from '../../worker/methods/pcmer/search.ts';
import { Random } from '../../worker/runtime/random.ts';
import { createInMemoryReference } from '../../worker/taxonomy/reference.ts';
import { buildTree } from '../../worker/taxonomy/tree.ts';
import { reverseComplement } from '../support/dna.ts';
import { mutate, generateDna, createTestContext } from '../support/helpers.ts';

async function createSearch(genes: string[], { k = 16, getTaxon = (gene: number) => gene } = {}) {
  const { taxonomy, taxa } = buildTree(genes.map((_, gene) => [['genus', `G${getTaxon(gene)}`]]));
  const heap = new Heap();
  const reference = createInMemoryReference(
    taxonomy,
    taxa,
    genes.map((gene) => Buffer.from(gene)),
  );
  const { library } = await loadLibrary(reference, undefined, heap, createTestContext());
  const index = allocateIndex(library, { k, featureCount: 49_152 }, heap);
  const scratch = allocateScratch(heap, index);
  const search = new NeighbourSearch(index, scratch);
  for (let tile = 0; tile < index.tileCount; tile++) search.fillTile(tile);
  const heldOut = [];
  const findNeighbours = (...mates: string[]) => {
    const reads = createBatch(
      mates.map((mate) => Buffer.from(mate)),
      ['read'],
    );
    search.rankCandidates(reads, 0, 1, [heldOut]);
    return search.findNeighbours(reads, 0);
  };
  return { search, heldOut, findNeighbours };
}

const computeHammingDistance = (a: string, b: string) => [...a].filter((base, i) => base !== b[i]).length;

describe('candidates', () => {
  test.each([11, 14])(
    'are the references that contain most of the read’s PC-mer features, k = %i',
    async (k) => {
      const random = new Random(k);
      const ancestor = generateDna(random, 260);
      const genes = Array.from({ length: 700 }, () => mutate(random, ancestor, 0.08));
      const { search } = await createSearch(genes, { k });
      const encoder = new Encoder({ encoding: 'pcmer', k, strand: 'both' });
      const encodeFeatures = (dna: string) => encoder.encode(toSequences([Buffer.from(dna)]));
      const featureSets = genes.map((gene) => new Set(encodeFeatures(gene).columns));
      const reads = Array.from({ length: 9 }, () =>
        mutate(random, genes[random.nextInt(genes.length)].slice(random.nextInt(150)), 0.02).replace(
          /(?<=^.{40})./,
          'N',
        ),
      );
      search.rankCandidates(
        createBatch(
          reads.map((read) => Buffer.from(read)),
          reads,
        ),
        1,
        9,
      );
      for (let record = 1; record < 9; record++) {
        const read = reads[record];
        const { columns, values } = encodeFeatures(read);
        const shared = featureSets.map((features) =>
          values.reduce((sum, count, i) => sum + (features.has(columns[i]) ? count : 0), 0),
        );
        const best = [...shared.keys()].sort((a, b) => shared[b] - shared[a]).slice(0, 32);
        expect(
          best.map((_, index) => [...search.getRanking(record).subarray(3 * index, 3 * index + 2)]),
        ).toEqual(best.map((gene) => [gene, shared[gene]]));
      }
    },
  );

  test('include the competitors of a large taxon, and never a held-out sequence', async () => {
    const random = new Random(1);
    const gene = generateDna(random, 300);
    const genes = [
      gene,
      ...Array.from({ length: 80 }, () => mutate(random, gene, 0.01)),
      mutate(random, gene, 0.1),
    ];
    const { findNeighbours, heldOut } = await createSearch(genes, {
      getTaxon: (gene) => Number(gene === 81),
    });
    const findSequences = () => findNeighbours(gene).neighbours.map(({ sequence }) => sequence);
    expect(findSequences()).toHaveLength(7);
    expect([findSequences()[0], findSequences()[6]]).toEqual([0, 81]);
    heldOut.push(0);
    expect(findSequences()).not.toContain(0);
  });
});

describe('distance', () => {
  const random = new Random(2);
  const gene = generateDna(random, 1200);

  test('counts substitutions exactly, on either strand of the read and of the reference', async () => {
    const genes = Array.from({ length: 20 }, () => mutate(random, gene, 0.03));
    const { findNeighbours } = await createSearch(
      genes.map((dna, i) => (i % 2 ? reverseComplement(dna) : dna)),
    );
    for (let round = 0; round < 20; round++) {
      const [start, length] = [random.nextInt(800), 100 + random.nextInt(300)];
      const read = gene.slice(start, start + length);
      const { neighbours } = findNeighbours(round % 2 ? reverseComplement(read) : read);
      expect(neighbours).toHaveLength(20);
      for (const { sequence, distance } of neighbours)
        expect(distance * length).toBeCloseTo(computeHammingDistance(read, genes[sequence].slice(start)));
    }
  });

  test('counts a gap of any length once, and an ambiguous base not at all', async () => {
    const { findNeighbours } = await createSearch([gene]);
    for (const gap of [1, 2, 5, 12, 90]) {
      const deleted = gene.slice(200, 300) + gene.slice(300 + gap, 500);
      const inserted = gene.slice(200, 300) + generateDna(random, gap) + gene.slice(300, 500);
      expect([deleted, inserted].map((read) => findNeighbours(read).neighbours[0].differences)).toEqual([
        1, 1,
      ]);
    }
    expect(findNeighbours(gene.slice(200, 209) + gene.slice(210, 400)).neighbours[0].differences).toBe(1);
    expect(findNeighbours(`${gene.slice(200, 300)}NRY${gene.slice(303, 400)}`).neighbours[0]).toMatchObject({
      differences: 0,
      coveredBases: 197,
    });
  });

  test('does not favour a reference for lacking the part where others differ', async () => {
    const mutatePrefix = (rate: number) => mutate(random, gene.slice(0, 100), rate) + gene.slice(100);
    const truncated = mutate(random, gene, 0.012).slice(100);
    const { findNeighbours } = await createSearch([
      truncated,
      mutatePrefix(0.04),
      mutatePrefix(0.2),
      mutatePrefix(0.2),
    ]);
    const { neighbours } = findNeighbours(gene.slice(0, 400));
    const partial = neighbours.find(({ sequence }) => sequence === 0);
    expect(partial.coveredBases).toBe(300);
    expect(partial.distance).toBeGreaterThan(partial.differences / 300);
  });

  test('accepts a conserved flank next to an unrelated spacer', async () => {
    const { findNeighbours } = await createSearch([gene]);
    const { reason, neighbours } = findNeighbours(gene.slice(0, 50) + generateDna(new Random(4), 200));
    expect(reason).toBe(Reason.none);
    expect(neighbours[0].distance).toBeGreaterThan(0.5);
  });

  test('ignores chance seeds in the flanks of a long read', async () => {
    const flankRandom = new Random(5);
    const { findNeighbours } = await createSearch([
      gene,
      ...[1, 2, 3].map(() => generateDna(flankRandom, 1200)),
    ]);
    const read = generateDna(flankRandom, 2000) + gene + generateDna(flankRandom, 2000);
    expect(findNeighbours(read)).toMatchObject({ columnCount: 1200, neighbours: [{ distance: 0 }] });
  });

  test('finds a read anywhere in a long sequence', async () => {
    const genome = generateDna(random, 30_000);
    const { findNeighbours } = await createSearch([gene, genome]);
    for (let start = 0; start <= 29_700; start += 990)
      expect(findNeighbours(genome.slice(start, start + 300)).neighbours[0]).toMatchObject({
        sequence: 1,
        coveredBases: 300,
        distance: 0,
      });
  });

  test('and a taxon’s profile equal a base-by-base count', async () => {
    const read = gene.slice(0, 300);
    const genes = Array.from({ length: 12 }, () => mutate(random, mutate(new Random(1), read, 0.01), 0.03));
    const { findNeighbours, search } = await createSearch(genes);
    const { neighbours } = findNeighbours(read);
    const [members, others] = [neighbours.slice(0, 3), neighbours.slice(3, 5)];
    const toMask = (subset) => subset.reduce((mask, { bit }) => mask | bit, 0);
    const countMatches = (subset, position) =>
      subset.filter(({ sequence }) => genes[sequence][position] === read[position]).length;
    const sumOverPositions = (term) =>
      [...read].reduce(
        (total, _, position) =>
          total +
          Number(term(position, countMatches(members, position), countMatches(neighbours, position) / 12)),
        0,
      );
    expect(search.scoreProfile(toMask(members))).toEqual({
      negativeLogLikelihood: expect.closeTo(
        sumOverPositions((_, count, matchRate) => -Math.log((count + 0.02 + 0.98 * matchRate) / 4)),
      ),
      unexplained: sumOverPositions((_, count) => count === 0),
      weightedUnexplained: expect.closeTo(sumOverPositions((_, count, matchRate) => (count ? 0 : matchRate))),
      variable: sumOverPositions((_, count) => count === 1 || count === 2),
    });
    expect(search.countExclusiveMatches(toMask(members), toMask(others))).toBe(
      sumOverPositions((position, count) => count > 0 && !countMatches(others, position)),
    );
  });
});

describe('a preprocessed read', () => {
  const random = new Random(3);
  const gene = generateDna(random, 1000);

  test('counts the overlap of mates once, and ignores where they disagree', async () => {
    const { findNeighbours } = await createSearch([gene]);
    const [left, right] = [gene.slice(100, 350), reverseComplement(gene.slice(150, 400))];
    expect(findNeighbours(left, right).columnCount).toBe(300);
    const misread = left.slice(0, 200) + (left[200] === 'A' ? 'C' : 'A') + left.slice(201);
    expect(findNeighbours(misread, right).neighbours[0]).toMatchObject({ coveredBases: 299, differences: 0 });
    expect(findNeighbours(left, reverseComplement(gene.slice(700, 900))).neighbours[0]).toMatchObject({
      coveredBases: 450,
      differences: 0,
    });
  });

  test('is aligned across a gap with no exact run nearby', async () => {
    const { findNeighbours } = await createSearch([gene]);
    const masked = (gene.slice(100, 180) + gene.slice(181, 210)).replace(/(.{7})./g, '$1N');
    expect(findNeighbours(masked + gene.slice(210, 350)).neighbours[0].differences).toBeLessThanOrEqual(2);
  });

  test('loses read-through adapters, poly-G tails, and an unusable mate', async () => {
    const { findNeighbours } = await createSearch([gene]);
    const insert = gene.slice(300, 400);
    const exact = { coveredBases: 100, differences: 0 };
    expect(
      findNeighbours(insert + generateDna(random, 50), reverseComplement(insert) + generateDna(random, 50))
        .neighbours[0],
    ).toMatchObject(exact);
    expect(findNeighbours(insert + 'G'.repeat(150)).neighbours[0].differences).toBe(0);
    expect(findNeighbours(insert, 'G'.repeat(150)).neighbours[0]).toMatchObject(exact);
    expect(findNeighbours('', insert).neighbours[0]).toMatchObject(exact);
  });

  test.each([
    ['', Reason.tooShort],
    [gene.slice(0, 31), Reason.tooShort],
    ['N'.repeat(200), Reason.tooShort],
    ['A'.repeat(150), Reason.lowComplexity],
    ['G'.repeat(150), Reason.lowComplexity],
    [mutate(random, 'CA'.repeat(75), 0.05), Reason.lowComplexity],
    ['TTAGGGTCAAC'.repeat(14), Reason.lowComplexity],
    [gene.slice(0, 25) + generateDna(random, 200), Reason.noMatch],
  ])('that cannot be classified has a reason (%#)', async (read, reason) => {
    const { findNeighbours } = await createSearch([gene + 'A'.repeat(150) + 'CA'.repeat(75)]);
    expect(findNeighbours(read)).toMatchObject({ reason, neighbours: [] });
  });
});
