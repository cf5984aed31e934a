/** Arithmetic on four floats at a time. */

export function sumLanes(lanes: v128): f32 {
  const pairs = f32x4.add(lanes, v128.shuffle<f32>(lanes, lanes, 2, 3, 0, 1));
  return f32x4.extract_lane(pairs, 0) + f32x4.extract_lane(pairs, 1);
}

export function getMaxLane(lanes: v128): f32 {
  const pairs = f32x4.pmax(lanes, v128.shuffle<f32>(lanes, lanes, 2, 3, 0, 1));
  return max(f32x4.extract_lane(pairs, 0), f32x4.extract_lane(pairs, 1));
}

/** e^x for x <= 0, to six digits. The result is clamped at e^-40, because denormal numbers are very slow. */
export function exp(x: v128): v128 {
  const power = f32x4.mul(f32x4.pmax(x, f32x4.splat(-40)), f32x4.splat(1.44269504));
  // Adding 1.5 x 2^23 rounds to an integer, which is then in the low bits.
  const shifted = f32x4.add(power, f32x4.splat(12582912));
  const remainder = f32x4.sub(power, f32x4.sub(shifted, f32x4.splat(12582912)));
  let series = f32x4.add(f32x4.mul(remainder, f32x4.splat(0.00133336)), f32x4.splat(0.00967));
  series = f32x4.add(f32x4.mul(series, remainder), f32x4.splat(0.05550411));
  series = f32x4.add(f32x4.mul(series, remainder), f32x4.splat(0.2402233));
  series = f32x4.add(f32x4.mul(series, remainder), f32x4.splat(0.69314718));
  series = f32x4.add(f32x4.mul(series, remainder), f32x4.splat(1));
  return i32x4.add(series, i32x4.shl(shifted, 23));
}

/**
 * Subtracts the maximum from `bytes` of scores in place, writes their exponentials to `out`, and returns the
 * sum of those.
 */
export function exponentiate(scores: usize, bytes: u32, out: usize): f32 {
  let maxScore = v128.load(scores);
  for (let offset: u32 = 16; offset < bytes; offset += 16)
    maxScore = f32x4.pmax(maxScore, v128.load(scores + offset));
  maxScore = f32x4.splat(getMaxLane(maxScore));
  let sum = f32x4.splat(0);
  for (let offset: u32 = 0; offset < bytes; offset += 16) {
    const score = f32x4.sub(v128.load(scores + offset), maxScore);
    const power = exp(score);
    v128.store(scores + offset, score);
    v128.store(out + offset, power);
    sum = f32x4.add(sum, power);
  }
  return sumLanes(sum);
}
