// Training of a perceptron with one hidden layer, and its forward pass. See learning/perceptron.ts.
import { exponentiate, sumLanes } from './learning/lanes';
import { addToPanel, applyAffine, LINE_BYTES } from './learning/panels';

/** Written by `writeStruct` in learning/struct.ts, in this field order, as are the classes below. */
@unmanaged
class Layer {
  inputs: u32;
  panels: u32;
  weights: usize;
  biases: usize;
}

@unmanaged
class Network {
  hidden: Layer;
  output: Layer;
  /** The hidden layer before its ReLU, and after it as a sparse row. */
  sums: usize;
  units: usize;
  activations: usize;
}

/** A layer's gradients and Adam's two moments, each as its weights followed by its biases. */
@unmanaged
class Optimiser {
  layer: Layer;
  gradients: usize;
  momenta: usize;
  variances: usize;
  /** The input means, for implicit centring, and a flag for each input that occurs in the batch. */
  means: usize;
  touched: usize;
}

@unmanaged
class Training {
  network: Network;
  hidden: Optimiser;
  output: Optimiser;
  /** The entries of the batch's rows, in its order. */
  starts: usize;
  columns: usize;
  values: usize;
  labels: usize;
  scores: usize;
  errors: usize;
  hiddenErrors: usize;
  /** Output: the probability of each row's true class. */
  likelihoods: usize;
}

function applyLayer(layer: Layer, columns: usize, values: usize, count: u32, out: usize): void {
  applyAffine(layer.weights, layer.biases, layer.inputs, layer.panels, columns, values, count, out);
}

/** Writes the class scores, and returns how many hidden units are active. */
export function runForwardPass(
  network: Network,
  columns: usize,
  values: usize,
  count: u32,
  scores: usize,
): u32 {
  applyLayer(network.hidden, columns, values, count, network.sums);
  let activeCount: u32 = 0;
  for (let unit: u32 = 0; unit < network.output.inputs; unit++) {
    const sum = load<f32>(network.sums + 4 * unit);
    store<u32>(network.units + 4 * activeCount, unit);
    store<f32>(network.activations + 4 * activeCount, sum);
    activeCount += <u32>(sum > 0);
  }
  applyLayer(network.output, network.units, network.activations, activeCount, scores);
  return activeCount;
}

function addGradient(optimiser: Optimiser, columns: usize, values: usize, count: u32, errors: usize): void {
  const layer = optimiser.layer;
  const panelBytes = layer.inputs * LINE_BYTES;
  for (let panel: u32 = 0; panel < layer.panels; panel++)
    addToPanel(optimiser.gradients + panel * panelBytes, columns, values, count, errors + panel * LINE_BYTES);
  const biases = optimiser.gradients + layer.panels * panelBytes;
  for (let offset: u32 = 0; offset < layer.panels * LINE_BYTES; offset += 16)
    v128.store(biases + offset, f32x4.add(v128.load(biases + offset), v128.load(errors + offset)));
  for (let offset: u32 = 0; offset < 4 * count; offset += 4)
    store<u8>(optimiser.touched + load<u32>(columns + offset), 1);
}

/**
 * Accumulates the gradients of `count` rows. Skips a row whose true class has a probability above
 * `skipProbability`.
 */
export function backpropagate(training: Training, order: usize, count: u32, skipProbability: f32): void {
  const network = training.network;
  const output = network.output;
  const errors = training.errors;
  const bytes = output.panels * LINE_BYTES;
  for (let position: u32 = 0; position < count; position++) {
    const row = load<u32>(order + 4 * position);
    const first = load<u32>(training.starts + 4 * position);
    const entryCount = load<u32>(training.starts + 4 * position, 4) - first;
    const columns = training.columns + 4 * first;
    const values = training.values + 4 * first;
    const labelAddress = errors + 4 * load<u32>(training.labels + 4 * row);

    const activeCount = runForwardPass(network, columns, values, entryCount, training.scores);
    const scale = <f32>1 / exponentiate(training.scores, bytes, errors);
    const likelihood = load<f32>(labelAddress) * scale;
    store<f32>(training.likelihoods + 4 * row, likelihood);
    if (likelihood > skipProbability) continue;
    for (let offset: u32 = 0; offset < bytes; offset += 16)
      v128.store(errors + offset, f32x4.mul(v128.load(errors + offset), f32x4.splat(scale)));
    store<f32>(labelAddress, likelihood - 1);

    memory.fill(training.hiddenErrors, 0, network.hidden.panels * LINE_BYTES);
    for (let index: u32 = 0; index < activeCount; index++) {
      const unit = load<u32>(network.units + 4 * index);
      let sum = f32x4.splat(0);
      for (let offset: u32 = 0; offset < bytes; offset += 16) {
        const weights =
          output.weights + (offset & -LINE_BYTES) * output.inputs + unit * LINE_BYTES + (offset % LINE_BYTES);
        sum = f32x4.add(sum, f32x4.mul(v128.load(weights), v128.load(errors + offset)));
      }
      store<f32>(training.hiddenErrors + 4 * unit, sumLanes(sum));
    }
    addGradient(training.output, network.units, network.activations, activeCount, errors);
    addGradient(training.hidden, columns, values, entryCount, training.hiddenErrors);
  }
}

/** Updates Adam's moments of the four parameters at `offset`, and returns the parameter update. */
function computeAdamUpdate(optimiser: Optimiser, offset: u32, gradient: v128, rate: f32): v128 {
  // The tiny constants keep the moments of idle parameters from decaying into denormal numbers.
  const momentum = f32x4.add(
    f32x4.mul(v128.load(optimiser.momenta + offset), f32x4.splat(0.9)),
    f32x4.mul(f32x4.add(gradient, f32x4.splat(1e-25)), f32x4.splat(0.1)),
  );
  const magnitude = f32x4.pmax(f32x4.abs(gradient), f32x4.splat(1e-15));
  const variance = f32x4.add(
    f32x4.mul(v128.load(optimiser.variances + offset), f32x4.splat(0.999)),
    f32x4.mul(f32x4.mul(magnitude, magnitude), f32x4.splat(0.001)),
  );
  v128.store(optimiser.momenta + offset, momentum);
  v128.store(optimiser.variances + offset, variance);
  v128.store(optimiser.gradients + offset, f32x4.splat(0));
  // Gradients are sums over 200 rows, not means, so this corresponds to Adam's default epsilon of 1e-8.
  return f32x4.div(
    f32x4.mul(momentum, f32x4.splat(-rate)),
    f32x4.add(f32x4.sqrt(variance), f32x4.splat(2e-6)),
  );
}

/** Applies one Adam step to the biases, and to the weights of the inputs that occur in the batch. */
export function applyAdamStep(optimiser: Optimiser, rate: f32, penalty: f32): void {
  const layer = optimiser.layer;
  const panelBytes = layer.inputs * LINE_BYTES;
  for (let panel: u32 = 0; panel < layer.panels; panel++) {
    const biasLine = layer.panels * panelBytes + panel * LINE_BYTES;
    const biases = layer.biases + panel * LINE_BYTES;
    for (let input: u32 = 0; input < layer.inputs; input++) {
      if (!load<u8>(optimiser.touched + input)) continue;
      const mean = v128.load32_splat(optimiser.means + 4 * input);
      for (let lane: u32 = 0; lane < LINE_BYTES; lane += 16) {
        const offset = panel * panelBytes + input * LINE_BYTES + lane;
        const weight = v128.load(layer.weights + offset);
        const centred = f32x4.sub(
          v128.load(optimiser.gradients + offset),
          f32x4.mul(mean, v128.load(optimiser.gradients + biasLine + lane)),
        );
        const update = computeAdamUpdate(
          optimiser,
          offset,
          f32x4.add(centred, f32x4.mul(weight, f32x4.splat(penalty))),
          rate,
        );
        v128.store(layer.weights + offset, f32x4.add(weight, update));
        v128.store(biases + lane, f32x4.sub(v128.load(biases + lane), f32x4.mul(mean, update)));
      }
    }
    for (let lane: u32 = 0; lane < LINE_BYTES; lane += 16) {
      const update = computeAdamUpdate(
        optimiser,
        biasLine + lane,
        v128.load(optimiser.gradients + biasLine + lane),
        rate,
      );
      v128.store(biases + lane, f32x4.add(v128.load(biases + lane), update));
    }
  }
  memory.fill(optimiser.touched, 0, layer.inputs);
}
