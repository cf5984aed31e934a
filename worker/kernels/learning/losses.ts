// A row's dual is the gradient of its loss with respect to its scores. Changing the dual by d changes that
// row's scores by -stiffness x d, so each function here solves for the dual that is consistent with the
// resulting scores. `scores`, `duals` and `newDuals` are `bytes` long; `labelOffset` is the byte offset of
// the row's true class.
import { exp, exponentiate, getMaxLane, sumLanes } from './lanes';

const MAX_NEWTON_STEPS = 60;
/** Newton's method stops when a step changes no probability and no score by more than these tolerances. */
const PROBABILITY_TOLERANCE: f32 = 1e-3;
const SCORE_TOLERANCE: f32 = 0.1;

/**
 * Cross-entropy, whose dual is p - 1 for the true class and p for the others. Newton's method solves log p +
 * stiffness x p = score + stiffness x (the old p) - a constant, with the p summing to `mass`. `scores`
 * becomes log p. Returns the loss's curvature, 1 - p.p.
 */
export function solveSoftmaxDual(
  scores: usize,
  duals: usize,
  newDuals: usize,
  targets: usize,
  bytes: u32,
  labelOffset: u32,
  stiffness: f32,
  mass: f32,
): f32 {
  const one = f32x4.splat(1);
  const stiffnessLanes = f32x4.splat(stiffness);
  let total = exponentiate(scores, bytes, newDuals);
  for (let offset: u32 = 0; offset < bytes; offset += 16)
    v128.store(
      targets + offset,
      f32x4.add(v128.load(scores + offset), f32x4.mul(stiffnessLanes, v128.load(duals + offset))),
    );
  store<f32>(targets + labelOffset, load<f32>(targets + labelOffset) + stiffness);

  const tolerance = min(PROBABILITY_TOLERANCE, SCORE_TOLERANCE / stiffness);
  for (let step = 0; ; step++) {
    if (step == MAX_NEWTON_STEPS) {
      // No convergence: keeping the old dual is always valid.
      memory.copy(newDuals, duals, bytes);
      return 0;
    }
    let weights = f32x4.splat(0);
    let weighted = weights;
    for (let offset: u32 = 0; offset < bytes; offset += 16) {
      const p = v128.load(newDuals + offset);
      const scaledP = f32x4.mul(stiffnessLanes, p);
      const weight = f32x4.div(p, f32x4.add(one, scaledP));
      const residual = f32x4.sub(f32x4.sub(v128.load(targets + offset), v128.load(scores + offset)), scaledP);
      weights = f32x4.add(weights, weight);
      weighted = f32x4.add(weighted, f32x4.mul(weight, residual));
    }
    const constant = f32x4.splat((sumLanes(weighted) + total - mass) / sumLanes(weights));
    let sum = f32x4.splat(0);
    let change = sum;
    for (let offset: u32 = 0; offset < bytes; offset += 16) {
      const p = v128.load(newDuals + offset);
      const scaledP = f32x4.mul(stiffnessLanes, p);
      const log = v128.load(scores + offset);
      const residual = f32x4.sub(f32x4.sub(f32x4.sub(v128.load(targets + offset), log), scaledP), constant);
      // Clamping p to 1 bounds the overshoot of a step.
      const nextLog = f32x4.pmin(
        f32x4.add(log, f32x4.div(residual, f32x4.add(one, scaledP))),
        f32x4.splat(0),
      );
      const next = exp(nextLog);
      v128.store(scores + offset, nextLog);
      v128.store(newDuals + offset, next);
      sum = f32x4.add(sum, next);
      change = f32x4.pmax(change, f32x4.abs(f32x4.sub(next, p)));
    }
    total = sumLanes(sum);
    if (getMaxLane(change) < tolerance) break;
  }

  const scale = f32x4.splat(mass / total);
  let squares = f32x4.splat(0);
  for (let offset: u32 = 0; offset < bytes; offset += 16) {
    const p = f32x4.mul(v128.load(newDuals + offset), scale);
    v128.store(newDuals + offset, p);
    squares = f32x4.add(squares, f32x4.mul(p, p));
  }
  store<f32>(newDuals + labelOffset, load<f32>(newDuals + labelOffset) - 1);
  return 1 - sumLanes(squares);
}

/**
 * One-vs-rest squared hinge loss, whose dual is twice the margin violation. Returns the loss's curvature,
 * summed over the classes.
 */
export function solveHingeDual(
  scores: usize,
  duals: usize,
  newDuals: usize,
  bytes: u32,
  labelOffset: u32,
  stiffness: f32,
): f32 {
  const zero = f32x4.splat(0);
  const stiffnessLanes = f32x4.splat(stiffness);
  const scale = f32x4.splat(1 / (stiffness + 0.5));
  // The true class has the opposite sign to the others.
  store<f32>(scores + labelOffset, -load<f32>(scores + labelOffset));
  store<f32>(duals + labelOffset, -load<f32>(duals + labelOffset));
  let curvature = zero;
  for (let offset: u32 = 0; offset < bytes; offset += 16) {
    const marginViolation = f32x4.add(f32x4.splat(1), v128.load(scores + offset));
    const dual = f32x4.mul(
      f32x4.add(marginViolation, f32x4.mul(stiffnessLanes, v128.load(duals + offset))),
      scale,
    );
    v128.store(newDuals + offset, f32x4.pmax(dual, zero));
    curvature = f32x4.add(curvature, v128.and(f32x4.gt(dual, zero), f32x4.splat(2)));
  }
  store<f32>(duals + labelOffset, -load<f32>(duals + labelOffset));
  store<f32>(newDuals + labelOffset, -load<f32>(newDuals + labelOffset));
  return sumLanes(curvature);
}
