import { describe, expect, test } from 'vitest';
import { createCalibrator } from '../../worker/methods/calibration/calibration.ts';
import { computeSigmoid } from '../../worker/statistics/logistic.ts';
import { fitLogistic } from '../../worker/statistics/logistic.ts';
import { CalibrationReadPlanner } from '../../worker/methods/calibration/calibration-reads.ts';
import { detectReferenceMismatch } from '../../worker/contract/data/reference-fit.ts';
import { Reason } from '../../worker/contract/data/reason.ts';
import { isInClade, getTaxonPath } from '../../worker/contract/data/taxonomy.ts';
import { Random } from '../../worker/runtime/random.ts';
import { readResult } from '../../worker/classifier/stored-result.ts';
import { buildTree } from '../../worker/taxonomy/tree.ts';
import { createRun, type ReadGroup } from '../support/results.ts';
import { computeFraction } from './support.ts';

describe('logistic regression', () => {
  const random = new Random(1);
  const offsets = Array.from({ length: 20_000 }, (_, row) => 3 * row);
  const features = Float32Array.from(
    { length: 3 * offsets.length },
    (_, i) => [random.nextFloat(), 50 * random.nextFloat(), 7][i % 3],
  );

  test('recovers the model that generated the outcomes', () => {
    const outcomes = offsets.map(
      (offset) => random.nextFloat() < computeSigmoid(1 + 4 * features[offset] - 0.1 * features[offset + 1]),
    );
    const { intercept, weights } = fitLogistic({ features, offsets, width: 3, outcomes }, 1);
    [intercept, weights[0] / 4, weights[1] / -0.1].forEach((ratio) =>
      expect(Math.abs(ratio - 1)).toBeLessThan(0.1),
    );
    expect(weights[2]).toBe(0);
  });

  test('stays finite when every outcome is the same', () => {
    const { intercept } = fitLogistic({ features, offsets, width: 3, outcomes: offsets.map(() => true) }, 1);
    expect(computeSigmoid(intercept)).toBeGreaterThan(0.999);
    expect(intercept).toBeLessThan(20);
  });
});

test('confidence decays beyond the calibrated distance, and never increases with depth', () => {
  const { taxonomy, taxa } = buildTree([
    [
      ['family', 'F'],
      ['genus', 'G'],
    ],
  ]);
  const models = [
    { intercept: 0, weights: [0], maxDistance: 1 },
    { intercept: 9, weights: [0], maxDistance: 0.125 },
  ];
  const confidence = new Uint8Array(6);
  const features = Float32Array.of(0, 0.1, 0, 0.15, 0, 0.2);
  createCalibrator(models, taxonomy)(
    { taxa: new Int32Array(3).fill(taxa[0]), features, width: 1, isLongRead: new Uint8Array(3) },
    confidence,
  );
  expect([...confidence]).toEqual([50, 50, 50, 19, 50, 0]);
});

describe.each(['planLeaveOneOut', 'planFolds'])('calibration reads from %s', (plan) => {
  const { taxonomy, taxa } = buildTree(
    Array.from({ length: 600 }, (_, i) => [
      ['family', `F${i % 12}`],
      ['genus', `G${i % 60}`],
    ]),
  );
  const labelledSequences = {
    taxonomy,
    taxa,
    ids: [],
    examples: [...taxa.keys()],
    getSequence: () => Buffer.alloc(1500, 'ACGT'),
  };
  const planner = new CalibrationReadPlanner(labelledSequences, 1);
  const calibrationReads = planner[plan](600)
    .flat()
    .filter(({ kind }) => kind !== 'retained');

  test('always hold out the source, and record its deepest remaining ancestor', () => {
    for (const { source, heldOut, knownTaxon } of calibrationReads.filter((_, i) => i % 53 === 0)) {
      expect(heldOut).toContain(source);
      const remainingTaxa = taxa.filter((_, sequence) => !heldOut.includes(sequence));
      expect(knownTaxon).toBe(
        getTaxonPath(taxonomy, taxa[source]).findLast((clade) =>
          remainingTaxa.some((taxon) => isInClade(taxonomy, taxon, clade)),
        ) ?? 0,
      );
    }
  });

  test('need the bases of the examples only', () => {
    const examples = [...taxa.keys()].filter((sequence) => sequence % 7 === 0);
    const requested = new Set();
    const getSequence = (sequence) => (requested.add(sequence), labelledSequences.getSequence());
    new CalibrationReadPlanner({ ...labelledSequences, examples, getSequence }, 1)[plan](600);
    expect(requested).toEqual(new Set(examples));
  });

  test('hold out entire genera although each has ten sequences', () => {
    const novelFraction = computeFraction(
      calibrationReads,
      ({ source, knownTaxon }) => knownTaxon !== taxa[source],
    );
    expect(novelFraction).toBeGreaterThan(0.11);
    expect(novelFraction).toBeLessThan(0.2);
  });
});

test.each([
  [
    undefined,
    [
      ['Bacteria;Firmicutes;Bacillus', 60],
      ['', 40],
    ],
  ],
  [
    'unlike',
    [
      ['Bacteria;Firmicutes;Bacillus', 40],
      ['', 60],
    ],
  ],
  [
    'distant',
    [
      ['Bacteria;Firmicutes;Bacillus', 40],
      ['Bacteria;Firmicutes;Bacillus', 60, [99, 99, 10]],
    ],
  ],
])('the reference mismatch is %s', (expectedMismatch, groups) => {
  const run = createRun({ sample: groups }, { confidenceMetric: { measure: 'probability', threshold: 0.8 } });
  expect(detectReferenceMismatch(readResult(`${run}/sample`))).toBe(expectedMismatch);
});

test.each([
  [undefined, 30],
  ['tied', 50],
])(
  'the reference mismatch is %s when 40 reads are classified and %i are tied',
  (expectedMismatch, tiedCount) => {
    const groups: ReadGroup[] = [
      ['Bacteria;Firmicutes;Bacillus', 40],
      ['', 60],
    ];
    const result = readResult(`${createRun({ sample: groups })}/sample`);
    const unclassifiedByReason = { [Reason.tie]: tiedCount, [Reason.noMatch]: 60 - tiedCount };
    expect(detectReferenceMismatch({ ...result, info: { ...result.info, unclassifiedByReason } })).toBe(
      expectedMismatch,
    );
  },
);
