/** The contract that every learner must satisfy. */
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { LEARNERS } from '../../worker/contract/data/learners.ts';
import { fit, fitAndPredict, estimateFitMemory } from '../../worker/learning/model.ts';
import { readArrays, writeArrays } from '../../worker/storage/array-file.ts';
import { createTemporaryDirectory } from '../support/helpers.ts';
import { encodeTexts, createFamilies, predict, computeScores } from './data.ts';

const options = { seed: 1 };

async function measureAccuracy(learner, dataset) {
  const predicted = predict(await fit(learner, dataset, options), dataset.matrix, dataset.testRows);
  return (
    predicted.filter((label, i) => label === dataset.labels[dataset.testRows[i]]).length / predicted.length
  );
}

describe.each(LEARNERS)('%s', async (learner) => {
  const dataset = createFamilies({ classCount: 19 });
  const { matrix, testRows } = dataset;
  const progressValues = [];
  const model = await fit(learner, dataset, {
    ...options,
    progress: (fraction) => progressValues.push(fraction),
  });

  test.each([
    { k: 3, noise: 0.01 },
    { k: 12, noise: 0.01 },
    { k: 8, strand: 'both', noise: 0.01 },
    { encoding: 'fcgr', k: 5, noise: 0.01 },
    { encoding: 'fcgr', k: 16, noise: 0.005 },
    { encoding: 'walkim', length: 1500, noise: 0.0005 },
  ])('separates three families with %o', async (settings) => {
    expect(
      await measureAccuracy(learner, createFamilies({ classCount: 3, rowsPerClass: 40, ...settings })),
    ).toBeGreaterThan(0.75);
  });

  test('depends only on the selected rows, not on an earlier fit', async () => {
    const rows = [...dataset.rows];
    const subset = {
      matrix: encodeTexts(rows.map((row) => dataset.texts[row])),
      labels: Int32Array.from(rows, (row) => dataset.labels[row]),
    };
    expect(await fit(learner, subset, { ...options, threads: 3 })).toEqual(model);
  });

  test('fits the same model from 16-bit and 32-bit entries, without modifying them', async () => {
    const wideMatrix = {
      ...matrix,
      columns: new Uint32Array(matrix.columns),
      values: new Uint32Array(matrix.values),
    };
    expect(matrix.columns).toBeInstanceOf(Uint16Array);
    expect(await fit(learner, { ...dataset, matrix: wideMatrix }, options)).toEqual(model);
    expect(matrix).toEqual(encodeTexts(dataset.texts));
  });

  test('fitAndPredict matches fit followed by predict', async () => {
    expect((await fitAndPredict(learner, dataset, options, testRows)).called).toEqual(
      predict(model, matrix, testRows),
    );
  });

  test('predicts the original label values', async () => {
    const relabel = (label) => 1000 * label + 7;
    const relabelled = await fit(learner, { ...dataset, labels: dataset.labels.map(relabel) }, options);
    expect(predict(relabelled, matrix, testRows)).toEqual(predict(model, matrix, testRows).map(relabel));
  });

  test('scores a row independently of earlier rows', () => {
    expect(computeScores(model, matrix, testRows.toReversed()).reverse()).toEqual(
      computeScores(model, matrix, testRows),
    );
  });

  test('can be saved, and is shared between threads without a copy', () => {
    const path = join(createTemporaryDirectory(), 'model.bin');
    writeArrays(path, model.arrays);
    expect(computeScores({ learner, arrays: readArrays(path) }, matrix, testRows)).toEqual(
      computeScores(model, matrix, testRows),
    );
    for (const array of Object.values(model.arrays)) expect(array.buffer).toBeInstanceOf(SharedArrayBuffer);
  });

  test('reports monotonic progress that ends at 1', () => {
    expect(progressValues).toEqual(progressValues.toSorted((a, b) => a - b));
    expect(progressValues.at(-1)).toBe(1);
  });

  test('estimates more memory than the model and a copy of the rows use', () => {
    const size = {
      rowCount: matrix.rows,
      entryCount: matrix.columns.length,
      featureCount: matrix.width,
      classCount: 19,
    };
    const bytes = Object.values(model.arrays).reduce((sum, array) => sum + array.byteLength, 0);
    expect(estimateFitMemory(learner, size)).toBeGreaterThan(bytes + 8 * size.entryCount);
  });

  test.each([
    ['one row in each class', ['ACGTACGGTCA', 'TTGACCAGTAG'], [0, 1]],
    ['rows that are all alike', ['ACGTACGGTCA', 'ACGTACGGTCA', 'ACGTACGGTCA'], [0, 1, 1]],
    ['a class of empty rows', ['ACGTACGGTCA', 'ACGTACGGTCT', 'AC', ''], [0, 0, 1, 1]],
  ])('gives finite scores after %s, even to empty and unseen rows', async (_, texts, labels) => {
    const smallModel = await fit(
      learner,
      { matrix: encodeTexts(texts), labels: Int32Array.from(labels) },
      options,
    );
    const scores = computeScores(smallModel, encodeTexts([texts[0], '', 'G'.repeat(5000)]), [0, 1, 2]);
    expect(scores.flat().filter(Number.isFinite)).toHaveLength(6);
  });

  test('rejects a single class, and sequences shorter than k', async () => {
    await expect(fit(learner, { matrix, labels: dataset.labels.map(() => 4) }, options)).rejects.toThrow(
      'two classes',
    );
    await expect(
      fit(learner, { matrix: encodeTexts(['ACG', 'TT']), labels: Int32Array.of(0, 1) }, options),
    ).rejects.toThrow('smaller k');
  });
});

test.each(['lr', 'svc'])(
  '%s learns 300 classes, and the same model on any number of threads',
  async (learner) => {
    const dataset = createFamilies({ classCount: 300, rowsPerClass: 4, length: 60, k: 8, noise: 0.01 });
    const [singleThreaded, multiThreaded] = [
      await fit(learner, dataset, options),
      await fit(learner, dataset, { ...options, threads: 2 }),
    ];
    expect(
      Buffer.from(multiThreaded.arrays.weights.buffer).equals(
        Buffer.from(singleThreaded.arrays.weights.buffer),
      ),
    ).toBe(true);
    expect(
      predict(multiThreaded, dataset.matrix, dataset.testRows).filter((label, i) => label === i).length,
    ).toBeGreaterThan(290);
  },
);

test.each(['lr', 'svc'])(
  '%s is robust to one sequence that is a thousand times longer than the others',
  async (learner) => {
    const dataset = createFamilies({ classCount: 20, rowsPerClass: 12, noise: 0.08 });
    const matrix = encodeTexts(dataset.texts.with(5, dataset.texts[5].repeat(1000)));
    expect(await measureAccuracy(learner, { ...dataset, matrix })).toBeGreaterThan(0.97);
  },
);
