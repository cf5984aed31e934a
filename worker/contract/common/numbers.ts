/** Adds in iteration order, so that rounding is reproducible. Hot loops should accumulate inline. */
export function sum(values: Iterable<number>): number {
  let total = 0;
  for (const value of values) total += value;
  return total;
}

export function getRange(values: ArrayLike<number>): [minimum: number, maximum: number] {
  let minimum = Infinity;
  let maximum = -Infinity;
  for (let i = 0; i < values.length; i++) {
    if (values[i] < minimum) minimum = values[i];
    if (values[i] > maximum) maximum = values[i];
  }
  return [minimum, maximum];
}

/** Returns the quantile at `probability`, from 0 to 1, with linear interpolation (R's default, type 7). */
export function computeQuantile(values: Iterable<number>, probability: number): number {
  const sorted = Float64Array.from(values).sort();
  const position = probability * (sorted.length - 1);
  const lower = sorted[Math.floor(position)];
  return lower + (position % 1) * (sorted[Math.ceil(position)] - lower);
}
