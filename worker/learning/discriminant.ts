/**
 * Linear discriminant analysis. Let Z be the rows minus their class means, with each feature scaled to unit
 * variance, divided by the square root of the degrees of freedom. A class's weights are the pseudo-inverse of
 * Z'Z times its mean. For count data Z'Z is exactly singular. With fewer rows than features, the smaller ZZ'
 * gives the same weights.
 */
import type { Heap } from '../runtime/heap.ts';
import { transpose, type Examples } from './examples.ts';
import type { Learner } from './learner.ts';
import { allocateLinear, createLinearScorer, getTableBytes, type Linear } from './linear.ts';
import { computeFeatureMeans, forEachClassMoments } from './statistics.ts';
import { StripMatrix, SymmetricMatrix } from './symmetric.ts';

interface Problem {
  examples: Examples;
  heap: Heap;
  classSizes: Float64Array;
  /** Features x classes. */
  means: StripMatrix;
  overallMeans: Float64Array;
  /** The reciprocal of each feature's within-class standard deviation, or 0 if that is 0. */
  scales: Float64Array;
  degreesOfFreedom: number;
  progress(fraction: number): void;
}

/** Writes one feature's weight in every class. */
type WeightWriter = (feature: number, weights: Float64Array) => void;

/** The progress fraction that is reached before the matrix is factored. */
const ACCUMULATION_PROGRESS = 0.25;
/** The number of sparse entries per block, sized to fit the CPU caches. */
const BLOCK_ENTRY_COUNT = 1 << 20;
/** With this fraction of non-zero values, dense 16-bit products are faster than sparse ones. */
const MIN_DENSE_FRACTION = 0.15;
/** A dense block's dot products stay below 2^31. Its row count is no power of two, to avoid cache conflicts. */
const [DENSE_BLOCK_ROWS, MAX_DENSE_VALUE] = [480, 2047];

function* generateRowBlocks({
  starts,
  ends,
}: Pick<Examples, 'starts' | 'ends'>): Generator<[first: number, end: number]> {
  for (let first = 0, end = 0; first < ends.length; first = end) {
    for (let entries = 0; end < ends.length && entries < BLOCK_ENTRY_COUNT; end++)
      entries += ends[end] - starts[end];
    yield [first, end];
  }
}

/** Transposes the rows [`first`, `end`) into `table`. Returns false if a value exceeds MAX_DENSE_VALUE. */
function fillDenseBlock(
  { starts, ends, columns, values }: Examples,
  first: number,
  end: number,
  table: Int16Array,
): boolean {
  let allValueBits = 0;
  table.fill(0);
  for (let row = first; row < end; row++) {
    for (let entry = starts[row], entryEnd = ends[row]; entry < entryEnd; entry++) {
      allValueBits |= values[entry];
      table[columns[entry] * DENSE_BLOCK_ROWS + row - first] = values[entry];
    }
  }
  return allValueBits >>> 0 <= MAX_DENSE_VALUE;
}

/** Returns the sum of each row's outer product with itself. The sums are integers, so both methods are exact. */
function computeScatter({ examples, heap, progress }: Problem): SymmetricMatrix {
  const { rows, width, entryCount, starts, ends } = examples;
  const scatter = new SymmetricMatrix(heap, width);
  const addSparseRows = (first: number, end: number) => {
    const { top } = heap;
    const block = { ...examples, starts: starts.subarray(first, end), ends: ends.subarray(first, end) };
    // Transposing twice sorts the rows.
    scatter.addOuterProducts(transpose(transpose(block, heap), heap), new Float64Array(end - first).fill(1));
    heap.top = top;
    progress((ACCUMULATION_PROGRESS * end) / rows);
  };
  if (entryCount < MIN_DENSE_FRACTION * rows * width) {
    for (const [first, end] of generateRowBlocks(examples)) addSparseRows(first, end);
    return scatter;
  }
  const table = heap.allocate(Int16Array, scatter.paddedSize * DENSE_BLOCK_ROWS);
  for (let first = 0; first < rows; first += DENSE_BLOCK_ROWS) {
    const end = Math.min(rows, first + DENSE_BLOCK_ROWS);
    if (fillDenseBlock(examples, first, end, table)) scatter.addIntegerSquare(table);
    else addSparseRows(first, end);
    progress((ACCUMULATION_PROGRESS * end) / rows);
  }
  return scatter;
}

function solveByFeatures(problem: Problem): WeightWriter {
  const { examples, heap, classSizes, means, overallMeans, scales, degreesOfFreedom, progress } = problem;
  const { width, classCount } = examples;
  const scatter = computeScatter(problem);
  const weightedMeans = new StripMatrix(heap, width, classCount);
  const rightHandSides = new StripMatrix(heap, classCount, width);
  for (let feature = 0; feature < width; feature++) {
    for (let label = 0; label < classCount; label++) {
      const index = means.getIndex(feature, label);
      weightedMeans.elements[index] = means.elements[index] * Math.sqrt(classSizes[label]);
      rightHandSides.elements[rightHandSides.getIndex(label, feature)] =
        (means.elements[index] - overallMeans[feature]) * scales[feature];
    }
  }
  scatter.subtractSquare(weightedMeans);
  const { elements } = scatter;
  for (let feature = 0; feature < width; feature++) {
    const scale = scales[feature] / degreesOfFreedom;
    for (let column = 0; column <= feature; column++)
      elements[scatter.getIndex(feature, column)] *= scale * scales[column];
  }
  scatter.factorMatrix((fraction) => progress(ACCUMULATION_PROGRESS + 0.65 * fraction));
  scatter.applyPseudoInverse(rightHandSides);
  return (feature, weights) => {
    for (let label = 0; label < classCount; label++)
      weights[label] = rightHandSides.elements[rightHandSides.getIndex(label, feature)] * scales[feature];
  };
}

/** Subtracts the class mean from each row of `table` (rows x classes), and returns the class means. */
function centreByClass(
  table: Float64Array,
  { rows, classCount, labels }: Examples,
  classSizes: Float64Array,
) {
  const means = new Float64Array(classCount * classCount);
  for (let row = 0; row < rows; row++) {
    for (let label = 0; label < classCount; label++)
      means[labels[row] * classCount + label] += table[row * classCount + label] / classSizes[labels[row]];
  }
  for (let row = 0; row < rows; row++) {
    for (let label = 0; label < classCount; label++)
      table[row * classCount + label] -= means[labels[row] * classCount + label];
  }
  return means;
}

/** The pseudo-inverse of Z'Z is Z' times the square of that of ZZ', times Z. */
function solveByRows({
  examples,
  heap,
  classSizes,
  scales,
  degreesOfFreedom,
  progress,
}: Problem): WeightWriter {
  const { rows, classCount, labels } = examples;
  const byFeature = transpose(examples, heap);
  const gram = new SymmetricMatrix(heap, rows);
  const { elements } = gram;
  const featureWeights = scales.map((scale) => (scale * scale) / degreesOfFreedom);
  for (const [first, end] of generateRowBlocks(byFeature)) {
    const block = { ...byFeature, starts: byFeature.starts.subarray(first, end + 1) };
    gram.addOuterProducts(block, featureWeights.subarray(first, end));
    progress((ACCUMULATION_PROGRESS * end) / byFeature.rows);
  }

  // Compute the dot product of each row with each class mean, and from those the dot products of the centred
  // rows.
  const table = new Float64Array(rows * classCount);
  for (let row = 0; row < rows; row++) {
    for (let column = 0; column <= row; column++) {
      const product = elements[gram.getIndex(row, column)];
      table[row * classCount + labels[column]] += product / classSizes[labels[column]];
      if (column < row) table[column * classCount + labels[row]] += product / classSizes[labels[row]];
    }
  }
  const betweenMeans = centreByClass(table, examples, classSizes);
  const rightHandSides = new StripMatrix(heap, classCount, rows);
  for (let row = 0; row < rows; row++) {
    for (let column = 0; column <= row; column++) {
      elements[gram.getIndex(row, column)] -=
        table[row * classCount + labels[column]] +
        table[column * classCount + labels[row]] +
        betweenMeans[labels[row] * classCount + labels[column]];
    }
    const overall =
      classSizes.reduce((sum, size, label) => sum + size * table[row * classCount + label], 0) / rows;
    for (let label = 0; label < classCount; label++)
      rightHandSides.elements[rightHandSides.getIndex(label, row)] =
        table[row * classCount + label] - overall;
  }

  gram.factorMatrix((fraction) => progress(ACCUMULATION_PROGRESS + 0.3 * fraction));
  gram.applyPseudoInverse(rightHandSides);
  gram.applyPseudoInverse(rightHandSides);
  for (let row = 0; row < rows; row++) {
    for (let label = 0; label < classCount; label++)
      table[row * classCount + label] = rightHandSides.elements[rightHandSides.getIndex(label, row)];
  }
  centreByClass(table, examples, classSizes);
  const { starts, columns, values } = byFeature;
  return (feature, weights) => {
    weights.fill(0);
    for (let entry = starts[feature]; entry < starts[feature + 1]; entry++) {
      const value = values[entry] * scales[feature] ** 2;
      const first = columns[entry] * classCount;
      for (let label = 0; label < classCount; label++) weights[label] += value * table[first + label];
    }
  };
}

function prepareProblem(examples: Examples, heap: Heap, progress: Problem['progress']): Problem {
  const { rows, width, classCount } = examples;
  const classSizes = new Float64Array(classCount);
  const means = new StripMatrix(heap, width, classCount);
  const withinVariances = new Float64Array(width);
  forEachClassMoments(examples, (label, size, classMeans, variances) => {
    classSizes[label] = size;
    for (let feature = 0; feature < width; feature++) {
      means.elements[means.getIndex(feature, label)] = classMeans[feature];
      withinVariances[feature] += (variances[feature] * size) / rows;
    }
  });
  return {
    examples,
    heap,
    classSizes,
    means,
    overallMeans: computeFeatureMeans(examples),
    scales: withinVariances.map((variance) => (variance ? 1 / Math.sqrt(variance) : 0)),
    degreesOfFreedom: Math.max(1, rows - classCount),
    progress,
  };
}

export const discriminantAnalysis: Learner<Linear> = {
  fit(examples, heap, { progress = () => {} }) {
    const { rows, width, classCount } = examples;
    const problem = prepareProblem(examples, heap, progress);
    const { classSizes, means, overallMeans } = problem;
    const writeWeights = rows < width ? solveByRows(problem) : solveByFeatures(problem);
    const { weights, biases } = allocateLinear(width, classCount, heap);
    const logPriors = classSizes.map((size) => Math.log(size / rows));
    const featureWeights = new Float64Array(classCount);
    const midpoints = new Float64Array(classCount);
    for (let feature = 0; feature < width; feature++) {
      writeWeights(feature, featureWeights);
      for (let label = 0; label < classCount; label++) {
        weights[feature * biases.length + label] = featureWeights[label];
        midpoints[label] +=
          (featureWeights[label] * (means.elements[means.getIndex(feature, label)] + overallMeans[feature])) /
          2;
      }
    }
    biases.set(logPriors.map((logPrior, label) => logPrior - midpoints[label]));
    return { weights, biases };
  },
  createScorer: createLinearScorer,
  estimateMemory: (size) => ({
    workingBytes:
      SymmetricMatrix.getByteLength(Math.min(size.rowCount, size.featureCount)) +
      8 *
        (size.rowCount < size.featureCount
          ? size.entryCount
          : Math.min(size.entryCount, BLOCK_ENTRY_COUNT) * 2) +
      10 * getTableBytes(size),
    parameterBytes: getTableBytes(size),
  }),
};
