import * as fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { ENCODINGS, STRANDS, getVectorWidth } from '../../worker/contract/data/encoding.ts';
import { reverseComplement } from '../../worker/sequence/bases.ts';
import { Encoder, getMaxEntryCount, toSequences } from '../../worker/encoding/encoder.ts';
import { mapFeaturesToColumns } from '../../worker/encoding/pcmer.ts';
import { sortRows } from '../../worker/encoding/sparse.ts';
import { Random } from '../../worker/runtime/random.ts';
import { generateDna } from '../support/helpers.ts';

const packTexts = (texts) => toSequences(texts.map((text) => Buffer.from(text)));
const reverseComplementText = (dna) => Buffer.from(reverseComplement(Buffer.from(dna))).toString();

function toRowMaps({ rows, starts, columns, values }) {
  return Array.from({ length: rows }, (_, row) => {
    const features = Array.from(columns.subarray(starts[row], starts[row + 1]));
    expect(new Set(features).size).toBe(features.length);
    return new Map(features.map((feature, i) => [feature, values[starts[row] + i]]));
  });
}

const encodeTexts = (settings, texts) => toRowMaps(new Encoder(settings).encode(packTexts(texts)));

function countOccurrences(features) {
  const counts = new Map();
  for (const feature of features) counts.set(feature, (counts.get(feature) ?? 0) + 1);
  return counts;
}

const listKmers = (dna, k) =>
  Array.from(dna, (_, offset) => dna.slice(offset, offset + k)).filter(
    (kmer) => kmer.length === k && !/[^ACGT]/.test(kmer),
  );

const ONE_BIT_BASES = ['CT', 'GT', 'AT'];

const getFeatureIndices = (kmer) =>
  ONE_BIT_BASES.map((ones, vector) =>
    [...kmer].reduce(
      (feature, base, offset) => feature + (ones.includes(base) ? 2 ** offset : 0),
      vector * 2 ** kmer.length,
    ),
  );

function computeLiteralWalk(dna, k) {
  return ONE_BIT_BASES.flatMap((ones, vector) => {
    let index = 2 ** (k - 1);
    return [...dna.replace(/[^ACGT]/g, '')].map((base) => {
      index = (index + (ones.includes(base) ? 2 ** k : 0)) >> 1;
      return vector * 2 ** k + index;
    });
  });
}

function computeWalkImage(dna) {
  const steps = { A: [-1, -1], C: [1, -1], G: [-1, 1], T: [1, 1] };
  const visited = new Set();
  let position = [512, 512];
  for (const base of dna.replace(/[^ACGT]/g, '')) {
    position = position.map((coordinate, axis) => coordinate + steps[base][axis]);
    if (position.some((coordinate) => coordinate < 0 || coordinate > 1023)) position = [512, 512];
    visited.add(position.join());
  }
  return countOccurrences(
    [...visited]
      .map((feature) => feature.split(',').map((coordinate) => Math.floor(coordinate / 16)))
      .map(([x, y]) => 64 * y + x),
  );
}

const dnaArbitrary = fc.string({
  unit: fc.constantFrom(...'AAAACCCCGGGGTTTTAAAACCCCGGGGTTTTNR'),
  maxLength: 150,
  size: 'max',
});
const assertProperty = (check) =>
  fc.assert(fc.property(fc.array(dnaArbitrary, { maxLength: 4 }), fc.integer({ min: 1, max: 16 }), check), {
    seed: 1,
    numRuns: 40,
  });

describe('PC-mer', () => {
  test('a feature counts the occurrences of its group of k-mers', () =>
    assertProperty((texts, k) => {
      expect(encodeTexts({ encoding: 'pcmer', k, strand: 'forward' }, texts)).toEqual(
        texts.map((text) => countOccurrences(listKmers(text, k).flatMap(getFeatureIndices))),
      );
    }));

  test('the literal walk counts every base from the midpoint', () =>
    assertProperty((texts, k) => {
      expect(encodeTexts({ encoding: 'pcmer', k, strand: 'forward', countWarmUp: true }, texts)).toEqual(
        texts.map((text) => countOccurrences(computeLiteralWalk(text, k))),
      );
    }));

  test.each([1, 2, 3, 4, 5, 6])(
    'strand folding merges a feature with its reverse complement only, at k = %i',
    (k) => {
      const columns = mapFeaturesToColumns({ k, strand: 'both' });
      const pairs = new Set();
      for (let code = 0; code < 4 ** k; code++) {
        const kmer = code
          .toString(4)
          .padStart(k, '0')
          .replace(/./g, (digit) => 'ACGT'[digit]);
        const partners = getFeatureIndices(reverseComplementText(kmer));
        getFeatureIndices(kmer).forEach((feature, vector) => {
          expect(columns[feature]).toBe(columns[partners[vector]]);
          pairs.add(Math.min(feature, partners[vector]));
        });
      }
      expect(new Set(columns).size).toBe(pairs.size);
      expect(getVectorWidth({ encoding: 'pcmer', k, strand: 'both' })).toBe(pairs.size);
    },
  );

  test('sequences are counted across the kernel’s chunks', () => {
    const random = new Random(2);
    const long = `${generateDna(random, 16_380)}N${generateDna(random, 20_000)}`;
    const texts = [long, ...Array.from({ length: 100 }, () => generateDna(random, 200))];
    expect(encodeTexts({ encoding: 'pcmer', k: 9, strand: 'forward' }, texts)).toEqual(
      texts.map((text) => countOccurrences(listKmers(text, 9).flatMap(getFeatureIndices))),
    );
  });

  test.each([65_535, 65_536])('a feature holds a count of %i', (count) => {
    expect(encodeTexts({ encoding: 'pcmer', k: 1, strand: 'forward' }, ['G'.repeat(count)])).toEqual([
      new Map([0, 3, 4].map((feature) => [feature, count])),
    ]);
  });
});

test.each(STRANDS)('FCGR counts k-mers in alphabetical order, strand %s', (strand) =>
  assertProperty((texts, k) => {
    const toCanonical = (kmer) => (strand === 'both' ? [kmer, reverseComplementText(kmer)].sort()[0] : kmer);
    const toKmerIndex = (kmer) =>
      parseInt(
        toCanonical(kmer).replace(/./g, (base) => 'ACGT'.indexOf(base)),
        4,
      );
    expect(encodeTexts({ encoding: 'fcgr', k, strand }, texts)).toEqual(
      texts.map((text) => countOccurrences(listKmers(text, k).map(toKmerIndex))),
    );
  }),
);

test('WalkIm marks the cells of a walk that returns to the centre from every edge', () => {
  const random = new Random(4);
  const texts = [...'ACGTN'].map(
    (base) => generateDna(random, 900) + base.repeat(700) + generateDna(random, 200),
  );
  expect(encodeTexts({ encoding: 'walkim', k: 0, strand: 'forward' }, texts)).toEqual(
    texts.map(computeWalkImage),
  );
});

describe.each(ENCODINGS)('%s', (encoding) => {
  test('with both strands, a sequence and its reverse complement have equal vectors', () =>
    assertProperty((texts, k) => {
      const encoder = new Encoder({ encoding, k, strand: 'both' });
      expect(toRowMaps(encoder.encodeTransient(packTexts(texts.map(reverseComplementText))))).toEqual(
        toRowMaps(encoder.encodeTransient(packTexts(texts))),
      );
    }));

  test('rows sort, and stay within their stated bounds', () =>
    assertProperty((texts, k) => {
      const settings = { encoding, k, strand: 'both' };
      const matrix = new Encoder(settings).encode(packTexts(texts));
      const unsorted = toRowMaps(matrix);
      toRowMaps(sortRows(matrix)).forEach((row, i) => {
        expect([...row]).toEqual([...unsorted[i]].sort(([a], [b]) => a - b));
        expect(row.size).toBeLessThanOrEqual(getMaxEntryCount(settings, texts[i].length));
        expect(Math.max(...row.keys())).toBeLessThan(matrix.width);
      });
    }));
});

test.each(['pcmer', 'fcgr'])('%s: a pair is one row, and no window spans its mates', (encoding) => {
  const settings = { encoding, k: 4, strand: 'forward' };
  const pairs = { ...packTexts(['ACGTTGA', 'GGATCC', 'AC', 'TTTTT']), mates: 2 };
  expect(toRowMaps(new Encoder(settings).encode(pairs))).toEqual(
    encodeTexts(settings, ['ACGTTGANGGATCC', 'ACNTTTTT']),
  );
});
