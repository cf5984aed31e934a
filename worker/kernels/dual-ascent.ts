// One pass of dual coordinate ascent for a linear model. learning/dual-ascent.ts explains the method.
import { exponentiate, sumLanes } from './learning/lanes';
import { solveHingeDual, solveSoftmaxDual } from './learning/losses';
import { addToPanel, LINE_BYTES, multiplyPanel } from './learning/panels';

/** Written by `writeStruct` in learning/struct.ts, in this field order. */
@unmanaged
class Problem {
  /** The entries of the buffered rows, in update order. */
  starts: usize;
  columns: usize;
  values: usize;
  labels: usize;
  featureCount: u32;
  panelCount: u32;
  hinge: u32;
  weights: usize;
  anchors: usize;
  means: usize;
  /** For each class: the effective weights are `weights` minus this coefficient times `means`. */
  meanCoefficients: usize;
  /** For each class, the score of an empty row. */
  offsets: usize;
  duals: usize;
  /**
   * For each row: its dot product with the means, the change of `offsets` per unit update, its squared norm,
   * and its squared norm clamped for outliers.
   */
  rowStatistics: usize;
  activePanels: usize;
  scratch: usize;
  /** The scores of a block of rows, computed before any of them is updated. */
  precomputedScores: usize;
  /**
   * Three doubles that each sweep adds to: curvature, change of the duals, and cache lines of weights read or
   * written.
   */
  totals: usize;
}

function copyLine(target: usize, source: usize): void {
  for (let lane: u32 = 0; lane < LINE_BYTES; lane += 16) v128.store(target + lane, v128.load(source + lane));
}

function sumLine(line: usize): f32 {
  const halves = f32x4.add(v128.load(line, 0), v128.load(line, 16));
  return sumLanes(f32x4.add(halves, f32x4.add(v128.load(line, 32), v128.load(line, 48))));
}

/** Writes one row's 16 scores in one panel, and returns the row's entry count. */
function scorePanel(problem: Problem, position: u32, row: u32, panel: u32, out: usize): u32 {
  const first = load<u32>(problem.starts + 4 * position);
  const entryCount = load<u32>(problem.starts + 4 * position, 4) - first;
  const weights = problem.weights + panel * problem.featureCount * LINE_BYTES;
  multiplyPanel(weights, problem.columns + 4 * first, problem.values + 4 * first, entryCount, out);
  const meanDotProduct = v128.load32_splat(problem.rowStatistics + 16 * row);
  for (let lane: u32 = 0; lane < LINE_BYTES; lane += 16) {
    const offset = panel * LINE_BYTES + lane;
    const correction = f32x4.sub(
      v128.load(problem.offsets + offset),
      f32x4.mul(meanDotProduct, v128.load(problem.meanCoefficients + offset)),
    );
    v128.store(out + lane, f32x4.add(v128.load(out + lane), correction));
  }
  return entryCount;
}

/** Scores `count` rows of `order` in some of the panels. */
export function precomputeScores(
  problem: Problem,
  order: usize,
  count: u32,
  firstPanel: u32,
  endPanel: u32,
): void {
  for (let panel = firstPanel; panel < endPanel; panel++) {
    for (let position: u32 = 0; position < count; position++)
      scorePanel(
        problem,
        position,
        load<u32>(order + 4 * position),
        panel,
        problem.precomputedScores + (position * problem.panelCount + panel) * LINE_BYTES,
      );
  }
}

/** Converts a row's precomputed scores in place to the implied duals, scaled by the returned factor. */
function estimateDuals(problem: Problem, scores: usize): f32 {
  const bytes = problem.panelCount * LINE_BYTES;
  if (!problem.hinge) return exponentiate(scores, bytes, scores);
  for (let offset = scores; offset < scores + bytes; offset += 16)
    v128.store(offset, f32x4.pmax(f32x4.add(v128.load(offset), f32x4.splat(1)), f32x4.splat(0)));
  return 0.5;
}

const ACTIVATE_ALL: u32 = 1;
const ACTIVATE_BY_SCORE: u32 = 2;

/**
 * Updates `count` rows in `order`. Changes of a panel's duals below `minChange` are not applied. A panel
 * whose duals sum to less than that is inactive: it is not scored unless `activation` selects it.
 */
export function sweepRows(
  problem: Problem,
  order: usize,
  count: u32,
  step: f32,
  minChange: f32,
  activation: u32,
): void {
  const rowBytes = problem.panelCount * LINE_BYTES;
  const panelBytes = problem.featureCount * LINE_BYTES;
  // These buffers contain only the active panels, packed contiguously.
  const scores = problem.scratch;
  const oldDuals = scores + rowBytes;
  const newDuals = oldDuals + rowBytes;
  const targets = newDuals + rowBytes;
  let curvature: f64 = 0;
  let movement: f64 = 0;
  let cacheLineCount: f64 = 0;

  for (let position: u32 = 0; position < count; position++) {
    const row = load<u32>(order + 4 * position);
    const first = load<u32>(problem.starts + 4 * position);
    const entryCount = load<u32>(problem.starts + 4 * position, 4) - first;
    const columns = problem.columns + 4 * first;
    const values = problem.values + 4 * first;
    const label = load<u32>(problem.labels + 4 * row);
    const duals = problem.duals + row * rowBytes;
    const statistics = problem.rowStatistics + 16 * row;
    const offsetGain = v128.load32_splat(statistics, 4);
    const squaredNorm = load<f32>(statistics, 8);

    const clampedSquaredNorm = load<f32>(statistics, 12);
    // The same change of an outlier's duals moves the weights further.
    const rowMinChange = minChange * (clampedSquaredNorm / squaredNorm);
    const precomputedScores = problem.precomputedScores + position * rowBytes;
    const activationThreshold =
      activation == ACTIVATE_BY_SCORE
        ? rowMinChange * estimateDuals(problem, precomputedScores)
        : <f32>Infinity;
    let bytes: u32 = 0;
    let labelOffset: u32 = 0;
    let mass: f32 = 1;
    for (let panel: u32 = 0; panel < problem.panelCount; panel++) {
      const line = panel * LINE_BYTES;
      const dualSum = sumLine(duals + line);
      if (panel == label >> 4) labelOffset = bytes + 4 * (label & 15);
      else if (
        dualSum < rowMinChange &&
        activation != ACTIVATE_ALL &&
        sumLine(precomputedScores + line) < activationThreshold
      ) {
        mass -= dualSum;
        continue;
      }
      cacheLineCount += scorePanel(problem, position, row, panel, scores + bytes);
      store<u32>(problem.activePanels + (bytes >> 4), panel);
      copyLine(oldDuals + bytes, duals + line);
      bytes += LINE_BYTES;
    }

    const stiffness = step * squaredNorm;
    curvature +=
      clampedSquaredNorm *
      (problem.hinge
        ? solveHingeDual(scores, oldDuals, newDuals, bytes, labelOffset, stiffness)
        : solveSoftmaxDual(scores, oldDuals, newDuals, targets, bytes, labelOffset, stiffness, mass));

    for (let packed: u32 = 0; packed < bytes; packed += LINE_BYTES) {
      let changes = f32x4.splat(0);
      for (let offset = packed; offset < packed + LINE_BYTES; offset += 16) {
        const change = f32x4.sub(v128.load(oldDuals + offset), v128.load(newDuals + offset));
        changes = f32x4.add(changes, f32x4.abs(change));
        v128.store(targets + offset, f32x4.mul(change, f32x4.splat(step)));
      }
      const change = sumLanes(changes);
      if (change < rowMinChange) continue;
      movement += change;
      cacheLineCount += entryCount;
      const panel = load<u32>(problem.activePanels + (packed >> 4));
      addToPanel(problem.weights + panel * panelBytes, columns, values, entryCount, targets + packed);
      for (let lane: u32 = 0; lane < LINE_BYTES; lane += 16) {
        const offset = panel * LINE_BYTES + lane;
        const move = v128.load(targets + packed + lane);
        v128.store(duals + offset, v128.load(newDuals + packed + lane));
        v128.store(
          problem.meanCoefficients + offset,
          f32x4.add(v128.load(problem.meanCoefficients + offset), move),
        );
        v128.store(
          problem.offsets + offset,
          f32x4.add(v128.load(problem.offsets + offset), f32x4.mul(move, offsetGain)),
        );
      }
    }
  }
  store<f64>(problem.totals, load<f64>(problem.totals) + curvature);
  store<f64>(problem.totals, load<f64>(problem.totals, 8) + movement, 8);
  store<f64>(problem.totals, load<f64>(problem.totals, 16) + cacheLineCount, 16);
}

/**
 * Sets the anchors to `retention` x the weights, and the weights to the new anchors plus `momentum` x their
 * distance from the old anchors. Resets `meanCoefficients` to zero, and writes the negated product of the
 * weights and the means to `offsets`.
 */
export function moveAnchors(problem: Problem, retention: f32, momentum: f32): void {
  let weights = problem.weights;
  let anchors = problem.anchors;
  memory.fill(problem.offsets, 0, problem.panelCount * LINE_BYTES);
  for (let line: u32 = 0; line < problem.panelCount * LINE_BYTES; line += LINE_BYTES) {
    const coefficients = problem.meanCoefficients + line;
    const offsets = problem.offsets + line;
    for (let feature: u32 = 0; feature < problem.featureCount; feature++) {
      const mean = v128.load32_splat(problem.means + 4 * feature);
      for (let lane: u32 = 0; lane < LINE_BYTES; lane += 16, weights += 16, anchors += 16) {
        const weight = f32x4.sub(v128.load(weights), f32x4.mul(mean, v128.load(coefficients + lane)));
        const anchor = f32x4.mul(weight, f32x4.splat(retention));
        const next = f32x4.add(
          anchor,
          f32x4.mul(f32x4.sub(weight, v128.load(anchors)), f32x4.splat(momentum)),
        );
        v128.store(anchors, anchor);
        v128.store(weights, next);
        v128.store(offsets + lane, f32x4.sub(v128.load(offsets + lane), f32x4.mul(mean, next)));
      }
    }
  }
  memory.fill(problem.meanCoefficients, 0, problem.panelCount * LINE_BYTES);
}

/** Writes the weights over the anchors, as a row of classes for each feature. */
export function unpackWeights(problem: Problem): void {
  for (let panel: u32 = 0; panel < problem.panelCount; panel++) {
    for (let feature: u32 = 0; feature < problem.featureCount; feature++)
      copyLine(
        problem.anchors + (feature * problem.panelCount + panel) * LINE_BYTES,
        problem.weights + (panel * problem.featureCount + feature) * LINE_BYTES,
      );
  }
}
