import { expect, test } from 'vitest';
import { getCalledTaxon, createEmptyCalls } from '../../worker/classifier/calls.ts';
import { ConfidenceHistogramBuilder } from '../../worker/classifier/histogram-builder.ts';
import { getCountsAtThreshold } from '../../worker/contract/data/result.ts';
import { sum } from '../../worker/contract/common/numbers.ts';
import { Random } from '../../worker/runtime/random.ts';
import { buildTree } from '../../worker/taxonomy/tree.ts';

test.each([1, 2, 3])('counts at any threshold equal the per-read counts (seed %i)', (seed) => {
  const random = new Random(seed);
  const createRandomLineage = () =>
    Array.from({ length: 1 + random.nextInt(5) }, (_, i) => [`r${i}`, `t${random.nextInt(4)}`]);
  const { taxonomy } = buildTree(Array.from({ length: 200 }, createRandomLineage));
  const { height, parents } = taxonomy;
  const calls = createEmptyCalls(2000, height);
  const sizes = Array.from(calls.taxa, () => random.nextInt(4));
  calls.taxa.forEach((_, record) => {
    calls.taxa[record] = random.nextInt(parents.length);
    const percents = Array.from({ length: height }, () => random.nextInt(101)).sort((a, b) => b - a);
    calls.confidence.set(percents, record * height);
  });
  const builder = new ConfidenceHistogramBuilder(taxonomy);
  builder.addCalls(calls, sizes);
  for (const percent of [0, 7, 29, 57, 100]) {
    const expected = new Float64Array(parents.length);
    sizes.forEach((size, record) => (expected[getCalledTaxon(taxonomy, calls, record, percent)] += size));
    const { direct, unclassified } = getCountsAtThreshold(
      taxonomy,
      builder.finish(),
      builder.readCount,
      percent / 100,
    );
    expect(direct.with(0, unclassified)).toEqual(expected);
  }
});

test('a taxon with one confidence takes under 500 bytes', () => {
  const { taxonomy, taxa } = buildTree(Array.from({ length: 5000 }, (_, i) => [['species', `s${i}`]]));
  const builder = new ConfidenceHistogramBuilder(taxonomy);
  builder.addCalls({ ...createEmptyCalls(taxa.length, 1), taxa });
  expect(builder.finish().taxa).toEqual(taxa.toSorted());
  const byteCount = sum(Object.values(builder).map((field) => field.byteLength ?? 0));
  expect(byteCount / taxa.length).toBeLessThan(500);
});
