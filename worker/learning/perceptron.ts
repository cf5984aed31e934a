/**
 * A perceptron with one hidden layer of ReLUs, trained by Adam on cross-entropy. Features are implicitly
 * mean-centred, with the means folded into the biases: the network is equivalent, and converges in far fewer
 * passes.
 */
import { loadKernel, type Heap } from '../runtime/heap.ts';
import { Random } from '../runtime/random.ts';
import { createRange } from './examples.ts';
import type { Learner, Shape } from './learner.ts';
import { getTableBytes } from './linear.ts';
import { PADDING_BIAS, padToPanel, PANEL_WIDTH, getPanelIndex } from './panels.ts';
import { writeStruct } from './struct.ts';
import { RowBuffer } from './row-buffer.ts';
import { computeFeatureMeans } from './statistics.ts';

const HIDDEN_UNITS = 100;
const BATCH_ROWS = 200;
const LEARNING_RATE = 1e-3;
const PENALTY = 1e-4;
const MAX_PASSES = 200;
/** Training stops when the mean loss has not decreased by `TOLERANCE` for `MAX_STALLED_PASSES` passes. */
const TOLERANCE = 1e-4;
const MAX_STALLED_PASSES = 10;
/** A row whose true class has a higher probability has a negligible gradient, and is skipped. */
const SKIP_PROBABILITY = 0.999;
/**
 * Training also stops at this mean loss, approximately where the stall criterion stops it on uncentred
 * counts.
 */
const TARGET_LOSS = 0.01;

type Network = Record<'hiddenWeights' | 'hiddenBiases' | 'weights' | 'biases', Float32Array>;

interface Kernel {
  runForwardPass(network: number, columns: number, values: number, count: number, scores: number): number;
  backpropagate(training: number, order: number, count: number, skipProbability: number): void;
  applyAdamStep(optimiser: number, rate: number, penalty: number): void;
}

/** Writes the kernel's structs for a network and its layers, and returns their addresses. */
function writeNetworkStructs(
  { hiddenWeights, hiddenBiases, weights, biases }: Network,
  featureCount: number,
  heap: Heap,
) {
  const hidden = writeStruct(heap, {
    inputs: featureCount,
    panels: hiddenBiases.length / PANEL_WIDTH,
    weights: hiddenWeights,
    biases: hiddenBiases,
  });
  const output = writeStruct(heap, {
    inputs: HIDDEN_UNITS,
    panels: biases.length / PANEL_WIDTH,
    weights,
    biases,
  });
  const allocateBuffer = () => heap.allocate(Float32Array, hiddenBiases.length);
  return {
    hidden,
    output,
    network: writeStruct(heap, {
      hidden,
      output,
      sums: allocateBuffer(),
      units: allocateBuffer(),
      activations: allocateBuffer(),
    }),
  };
}

/** Glorot uniform initialisation, for inputs with the given `means`. */
function createRandomLayer(means: Float64Array, outputCount: number, heap: Heap, random: Random) {
  const bound = Math.sqrt(6 / (means.length + outputCount));
  const drawWeight = () => (2 * random.nextFloat() - 1) * bound;
  const weights = heap.allocate(Float32Array, means.length * padToPanel(outputCount));
  const biases = heap.allocate(Float32Array, padToPanel(outputCount)).fill(PADDING_BIAS, outputCount);
  for (let output = 0; output < outputCount; output++) {
    biases[output] = means.reduce(
      (bias, mean, input) =>
        bias - mean * (weights[getPanelIndex(means.length, input, output)] = drawWeight()),
      drawWeight(),
    );
  }
  return { weights, biases };
}

function createOptimiser(layer: number, means: Float64Array, outputCount: number, heap: Heap): number {
  const allocateBuffer = () => heap.allocate(Float32Array, (means.length + 1) * padToPanel(outputCount));
  return writeStruct(heap, {
    layer,
    gradients: allocateBuffer(),
    momenta: allocateBuffer(),
    variances: allocateBuffer(),
    means: heap.copy(Float32Array.from(means)),
    touched: heap.allocate(Uint8Array, means.length),
  });
}

const getNetworkBytes = ({ featureCount, classCount }: Shape) =>
  getTableBytes({ featureCount, classCount: HIDDEN_UNITS }) +
  getTableBytes({ featureCount: HIDDEN_UNITS, classCount });

export const perceptron: Learner<Network> = {
  fit(examples, heap, { seed, progress }) {
    const { rows, width, classCount, labels } = examples;
    const batch = new RowBuffer(examples, heap);
    const { starts, columns, values } = batch.rows;
    const random = new Random(seed);
    const [means, zeroMeans] = [computeFeatureMeans(examples), new Float64Array(HIDDEN_UNITS)];
    const hiddenLayer = createRandomLayer(means, HIDDEN_UNITS, heap, random);
    const parameters = {
      hiddenWeights: hiddenLayer.weights,
      hiddenBiases: hiddenLayer.biases,
      ...createRandomLayer(zeroMeans, classCount, heap, random),
    };
    const layers = writeNetworkStructs(parameters, width, heap);
    const hidden = createOptimiser(layers.hidden, means, HIDDEN_UNITS, heap);
    const output = createOptimiser(layers.output, zeroMeans, classCount, heap);
    const likelihoods = heap.allocate(Float32Array, rows);
    const training = writeStruct(heap, {
      network: layers.network,
      hidden,
      output,
      starts,
      columns,
      values,
      labels,
      scores: heap.allocate(Float32Array, padToPanel(classCount)),
      errors: heap.allocate(Float32Array, padToPanel(classCount)),
      hiddenErrors: heap.allocate(Float32Array, padToPanel(HIDDEN_UNITS)),
      likelihoods,
    });
    const kernel = loadKernel<Kernel>('perceptron', heap.memory);
    const order = heap.copy(createRange(rows));
    let [stepCount, bestLoss, stalledPassCount] = [0, Infinity, 0];
    for (
      let pass = 1;
      pass <= MAX_PASSES && stalledPassCount <= MAX_STALLED_PASSES && bestLoss > TARGET_LOSS;
      pass++
    ) {
      random.shuffle(order);
      for (let offset = 0; offset < rows; offset += BATCH_ROWS) {
        const batchRows = order.subarray(offset, offset + BATCH_ROWS);
        batch.loadRows(batchRows);
        kernel.backpropagate(training, batchRows.byteOffset, batchRows.length, SKIP_PROBABILITY);
        stepCount++;
        const rate = (LEARNING_RATE * Math.sqrt(1 - 0.999 ** stepCount)) / (1 - 0.9 ** stepCount);
        kernel.applyAdamStep(hidden, rate, PENALTY);
        kernel.applyAdamStep(output, rate, PENALTY);
      }
      const loss = likelihoods.reduce((sum, likelihood) => sum - Math.log(likelihood), 0) / rows;
      stalledPassCount = loss > bestLoss - TOLERANCE ? stalledPassCount + 1 : 0;
      bestLoss = Math.min(bestLoss, loss);
      progress?.(Math.max(pass / MAX_PASSES, Math.min(1, Math.sqrt(TARGET_LOSS / bestLoss))));
    }
    return parameters;
  },

  createScorer(parameters, { featureCount }, heap) {
    const { network } = writeNetworkStructs(parameters, featureCount, heap);
    const { runForwardPass } = loadKernel<Kernel>('perceptron', heap.memory);
    return ({ starts, columns, values }, scores) =>
      runForwardPass(network, columns.byteOffset, values.byteOffset, starts[1], scores.byteOffset);
  },

  estimateMemory: (size) => ({
    workingBytes: 3 * getNetworkBytes(size),
    parameterBytes: getNetworkBytes(size),
  }),
};
