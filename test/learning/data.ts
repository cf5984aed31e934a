import { Encoder, toSequences } from '../../worker/encoding/encoder.ts';
import { Scorer } from '../../worker/learning/model.ts';
import { Random } from '../../worker/runtime/random.ts';
import { mutate, generateDna } from '../support/helpers.ts';

export function encodeTexts(texts: string[], settings = {}) {
  const encoder = new Encoder({ encoding: 'pcmer', k: 6, strand: 'forward', ...settings });
  return encoder.encode(toSequences(texts.map((text) => Buffer.from(text))));
}

/** Creates mutated copies of one ancestor per class. Every fourth copy of each class is a test row. */
export function createFamilies({
  classCount = 5,
  rowsPerClass = 24,
  length = 120,
  noise = 0.03,
  seed = 1,
  ...settings
} = {}) {
  const random = new Random(seed);
  const ancestors = Array.from({ length: classCount }, () => generateDna(random, length));
  const allRows = Array.from({ length: classCount * rowsPerClass }, (_, row) => row);
  const texts = allRows.map((row) => mutate(random, ancestors[row % classCount], noise));
  const isTest = (row) => Math.floor(row / classCount) % 4 === 3;
  return {
    texts,
    matrix: encodeTexts(texts, settings),
    labels: Int32Array.from(allRows, (row) => row % classCount),
    rows: Uint32Array.from(allRows.filter((row) => !isTest(row))),
    testRows: Uint32Array.from(allRows.filter(isTest)),
  };
}

export function toDenseRow({ width, starts, columns, values }, row: number): number[] {
  const vector = new Array(width).fill(0);
  for (let entry = starts[row]; entry < starts[row + 1]; entry++) vector[columns[entry]] = values[entry];
  return vector;
}

export function toSparseMatrix(vectors: number[][]) {
  const entries = vectors.map((vector) => [...vector.entries()].filter(([, value]) => value));
  const starts = new Uint32Array(vectors.length + 1);
  entries.forEach((row, i) => (starts[i + 1] = starts[i] + row.length));
  return {
    rows: vectors.length,
    width: vectors[0].length,
    starts,
    columns: Uint32Array.from(entries.flat(), ([column]) => column),
    values: Uint32Array.from(entries.flat(), ([, value]) => value),
  };
}

export function computeScores(model, matrix, rows): number[][] {
  const scorer = new Scorer(model);
  return Array.from(rows, (row: number) => [...scorer.computeScores(matrix, row)]);
}

export const predict = (model, matrix, rows?) => new Scorer(model).predict(matrix, rows);
