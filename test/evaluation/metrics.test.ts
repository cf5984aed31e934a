import * as fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { listConfusedPairs, UNCLASSIFIED_INDEX } from '../../worker/contract/data/scores.ts';
import { assignStratifiedFolds } from '../../worker/evaluation/folds.ts';
import { computeBreakdown, computeScores } from '../../worker/evaluation/metrics.ts';
import { mergeTaxonomies } from '../../worker/evaluation/truth.ts';
import { listZoomTargets } from '../../worker/figures/validation/confusion.ts';
import { buildTree } from '../../worker/taxonomy/tree.ts';

const PROPERTY_OPTIONS = { seed: 4, numRuns: 60 };
const createPredictions = (pairs: number[][]) => ({
  truth: Int32Array.from(pairs, ([truth]) => truth),
  called: Int32Array.from(pairs, ([, called]) => called),
});
const parseTree = (...lineages: string[]) =>
  buildTree(lineages.map((text) => text.split(';').map((name, depth) => [['family', 'genus'][depth], name])));

describe('folds', () => {
  it('balances each class, and the total, to within one record', async () => {
    const labelLists = fc.array(fc.nat(6), { minLength: 1, maxLength: 200, size: 'max' });
    await fc.assert(
      fc.property(labelLists, fc.integer({ min: 2, max: 10 }), (labels, foldCount) => {
        const foldIndices = assignStratifiedFolds(Int32Array.from(labels), foldCount, 1);
        for (const label of [undefined, ...new Set(labels)]) {
          const sizes = Array(foldCount).fill(0);
          labels.forEach(
            (recordLabel, record) => (label ?? recordLabel) === recordLabel && sizes[foldIndices[record]]++,
          );
          expect(Math.max(...sizes) - Math.min(...sizes)).toBeLessThanOrEqual(1);
        }
      }),
      PROPERTY_OPTIONS,
    );
  });

  it('keeps each group in one fold, distributes a class’s groups over folds, and depends on the seed', () => {
    const groups = Int32Array.from({ length: 400 }, (_, record) => (record * record) % 37);
    const labels = groups.map((group) => group % 6);
    const foldIndices = assignStratifiedFolds(labels, 5, 1, groups);
    const countDistinctPairs = (keys: Int32Array) =>
      new Set(Array.from(keys, (key, i) => `${key} ${foldIndices[i]}`)).size;
    expect(countDistinctPairs(groups)).toBe(new Set(groups).size);
    expect(countDistinctPairs(labels)).toBe(new Set(groups).size);
    expect(assignStratifiedFolds(labels, 5, 1)).toEqual(assignStratifiedFolds(labels, 5, 1));
    expect(assignStratifiedFolds(labels, 5, 2)).not.toEqual(assignStratifiedFolds(labels, 5, 1));
  });
});

describe('measures', () => {
  it('match their definitions, computed per class', async () => {
    const pairLists = fc.array(fc.tuple(fc.integer({ min: 1, max: 4 }), fc.nat(5)), {
      minLength: 2,
      maxLength: 60,
    });
    await fc.assert(
      fc.property(pairLists, (pairs) => {
        const countPairs = (predicate) => pairs.filter(([truth, called]) => predicate(truth, called)).length;
        const expected = { precision: 0, recall: 0, f1: 0 };
        for (const taxon of [1, 2, 3, 4]) {
          const correctCount = countPairs((truth, called) => truth === taxon && called === taxon);
          if (!correctCount) continue;
          const size = countPairs((truth) => truth === taxon);
          const [precision, recall] = [
            correctCount / countPairs((_, called) => called === taxon),
            correctCount / size,
          ];
          expected.precision += (precision * size) / pairs.length;
          expected.recall += (recall * size) / pairs.length;
          expected.f1 += (((2 * precision * recall) / (precision + recall)) * size) / pairs.length;
        }
        const scores = computeScores([
          createPredictions(pairs.slice(0, 1)),
          createPredictions(pairs.slice(1)),
        ]);
        for (const name in expected) expect(scores[name]).toBeCloseTo(expected[name], 12);
        expect(scores.classified).toBe(countPairs((_, called) => called) / pairs.length);
        expect(scores.precisionOfClassified * scores.classified).toBeCloseTo(expected.recall, 12);
      }),
      PROPERTY_OPTIONS,
    );
  });

  it('include the standard deviation between folds, and weight each record by its size', () => {
    const { accuracy, spread, foldAccuracies } = computeScores([
      createPredictions([[1, 1]]),
      {
        ...createPredictions([
          [1, 1],
          [1, 2],
        ]),
        sizes: Uint32Array.of(1, 3),
      },
    ]);
    expect([accuracy, foldAccuracies]).toEqual([0.4, [1, 0.25]]);
    expect(spread.accuracy).toBeCloseTo(0.75 / Math.SQRT2);
  });

  it('are reported per taxon in tree order', () => {
    const {
      taxonomy,
      taxa: [z, a, b, y],
    } = parseTree('G;z', 'F;a', 'F;b', 'G;y');
    const breakdown = computeBreakdown(taxonomy, [
      createPredictions([
        [z, a],
        [z, a],
        [z, z],
        [y, 0],
      ]),
      createPredictions([
        [a, a],
        [b, a],
        [z, z],
      ]),
    ]);
    expect(breakdown.taxa.map(({ lineage, recall }) => [lineage, recall])).toEqual([
      ['F;a', 1],
      ['F;b', 0],
      ['G;y', 0],
      ['G;z', 0.5],
    ]);
    expect(breakdown.taxa[0].precision).toBe(0.25);
    expect(breakdown.taxa[3].spread.recall).toBeCloseTo(2 / 3 / Math.SQRT2);
    expect(breakdown.confusion).toContainEqual([2, UNCLASSIFIED_INDEX, 1]);
    expect(
      listConfusedPairs(breakdown).map(({ truth, called, reads }) => truth.name + called!.name + reads),
    ).toEqual(['za2', 'ba1']);
    expect(listZoomTargets(breakdown.taxa)).toEqual([
      { name: 'F', range: [0, 1] },
      { name: 'G', range: [2, 3] },
    ]);
  });
});

it('matches taxa of two taxonomies by name, and by parent too where a name repeats', () => {
  const truth = parseTree('Old;Escherichia Shigella', 'F;uncultured');
  const classifier = parseTree('New;Escherichia_Shigella', 'F;uncultured', 'G;uncultured');
  const { truthToMerged, classifierToMerged } = mergeTaxonomies(truth.taxonomy, classifier.taxonomy);
  const trueTaxa = Array.from(truth.taxa, (taxon) => truthToMerged[taxon]);
  expect(Array.from(classifier.taxa, (taxon) => trueTaxa.indexOf(classifierToMerged[taxon]))).toEqual([
    0, 1, -1,
  ]);
});
