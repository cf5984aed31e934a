import { EigenvalueDecomposition, Matrix } from 'ml-matrix';
import { describe, expect, test } from 'vitest';
import { fillDistances } from '../../worker/comparison/distances.ts';
import { orientSequences } from '../../worker/comparison/orientation.ts';
import { countPairs } from '../../worker/comparison/pairs.ts';
import { computePrincipalComponents } from '../../worker/comparison/pca.ts';
import { buildProfiles } from '../../worker/comparison/profiles.ts';
import { reverseComplement } from '../../worker/sequence/bases.ts';
import { Encoder, toSequences } from '../../worker/encoding/encoder.ts';
import { Heap } from '../../worker/runtime/heap.ts';
import { Random } from '../../worker/runtime/random.ts';
import { mutate, generateDna, createTestContext } from '../support/helpers.ts';

function generateRelatives(random: Random, count: number, length: number) {
  const dna = [generateDna(random, length)];
  while (dna.length < count) dna.push(mutate(random, dna[random.nextInt(dna.length)], 0.04));
  return dna;
}

async function computeDistances(sequences, settings, threads = 1) {
  const heap = new Heap();
  const triangle = heap.allocate(Uint32Array, countPairs(sequences.length));
  await fillDistances(
    buildProfiles(sequences, settings, heap),
    triangle,
    heap,
    createTestContext({ threads }),
  );
  return triangle;
}

describe.each([
  ['pcmer', 10, 0],
  ['pcmer', 2, 70_000],
  ['fcgr', 4, 0],
  ['fcgr', 16, 0],
  ['walkim', 10, 0],
] as const)('%s at k = %i, with runs of %i bases', (encoding, k, homopolymerLength) => {
  const settings = { encoding, k, strand: 'forward' } as const;
  const dna = [
    ...generateRelatives(new Random(k), 41, 300),
    'ACG',
    'N'.repeat(30),
    `C${'A'.repeat(homopolymerLength)}`,
    `G${'A'.repeat(homopolymerLength / 2)}`,
  ];
  const sequences = dna.map((text) => Buffer.from(text));
  const { starts, columns, values } = new Encoder(settings).encode(toSequences(sequences));
  const columnByFeature = new Map([...new Set(columns)].map((featureIndex, index) => [featureIndex, index]));
  const vectors = sequences.map((_, row) => {
    const vector = new Array(columnByFeature.size).fill(0);
    for (let offset = starts[row]; offset < starts[row + 1]; offset++)
      vector[columnByFeature.get(columns[offset])] = values[offset];
    return vector;
  });

  test('distances are the sums of absolute differences', async () => {
    const expected = vectors.flatMap((a, i) =>
      vectors.slice(0, i).map((b) => a.reduce((sum, count, offset) => sum + Math.abs(count - b[offset]), 0)),
    );
    expect([...(await computeDistances(sequences, settings))]).toEqual(expected);
  });

  test('components are those of the centred matrix, up to sign', () => {
    const heap = new Heap();
    const axes = computePrincipalComponents(buildProfiles(sequences, settings, heap), heap);
    const centred = new Matrix(vectors).center('column');
    const products = centred.mmul(centred.transpose());
    const { realEigenvalues, eigenvectorMatrix } = new EigenvalueDecomposition(products, {
      assumeSymmetric: true,
    });
    axes.forEach(({ explained, coordinates }, axis) => {
      const index = dna.length - 1 - axis;
      expect(explained).toBeCloseTo(realEigenvalues[index] / products.trace(), 6);
      const expected = eigenvectorMatrix
        .getColumn(index)
        .map((entry) => entry * Math.sqrt(realEigenvalues[index]));
      const getDistanceToExpected = (sign) =>
        Math.hypot(...coordinates.map((value, i) => sign * value - expected[i]));
      expect(
        Math.min(getDistanceToExpected(1), getDistanceToExpected(-1)) / Math.hypot(...expected),
      ).toBeLessThan(1e-3);
    });
  });
});

test('sums of large counts do not overflow 16 bits', async () => {
  const random = new Random(1);
  const [a, b] = [generateDna(random, 400_000), generateDna(random, 300_000)];
  const sequences = [a, a + b, ''].map((text) => Buffer.from(text));
  const distances = await computeDistances(sequences, { encoding: 'pcmer', k: 6, strand: 'forward' });
  expect([...distances]).toEqual([3 * 300_000, 3 * (400_000 - 5), 3 * (700_000 - 5)]);
});

test('threads give the same distances', async () => {
  const sequences = generateRelatives(new Random(1), 1510, 40).map((text) => Buffer.from(text));
  const settings = { encoding: 'fcgr', k: 4, strand: 'forward' };
  const [singleThreaded, multiThreaded] = [
    await computeDistances(sequences, settings),
    await computeDistances(sequences, settings, 3),
  ];
  expect(multiThreaded.findIndex((distance, pair) => distance !== singleThreaded[pair])).toBe(-1);
});

test('relatives and their fragments are oriented to one strand, for any input strands', () => {
  for (let seed = 0; seed < 20; seed++) {
    const random = new Random(seed);
    const genes = generateRelatives(random, 8, 600);
    const inputSequences = [genes[1].slice(0, 120), genes[2].slice(-120), ...genes].map((text) =>
      Uint8Array.from(Buffer.from(text)),
    );
    const unrelatedSequences = [generateDna(random, 200), 'ACGT', 'AACC'].map((text) =>
      Uint8Array.from(Buffer.from(text)),
    );
    const oriented = orientSequences([...inputSequences, ...unrelatedSequences]);
    expect(new Set(inputSequences.map((bases, i) => Buffer.compare(bases, oriented[i]) === 0)).size).toBe(1);
    const mixed = [...inputSequences, ...unrelatedSequences].map((bases) =>
      random.nextInt(2) ? reverseComplement(bases) : bases,
    );
    expect(orientSequences(mixed).join(' ')).toBe(oriented.join(' '));
  }
});
