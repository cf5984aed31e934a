// Scores one sparse row against a table of features x classes, whose rows are `bytes` long. With many classes the
// table is far larger than any cache, and reading whole rows of it lets the processor fetch ahead.

function addScaled(sum: v128, value: v128, weights: usize): v128 {
  return f32x4.add(sum, f32x4.mul(value, v128.load(weights)));
}

/** out += the sum of value x weight. */
export function dot(table: usize, bytes: u32, columns: usize, values: usize, count: u32, out: usize): void {
  let entry: u32 = 0;
  for (; entry + 16 <= 4 * count; entry += 16) {
    const rows = i32x4.add(
      i32x4.splat(<i32>table),
      i32x4.mul(v128.load(columns + entry), i32x4.splat(bytes)),
    );
    const a = v128.load32_splat(values + entry, 0);
    const b = v128.load32_splat(values + entry, 4);
    const c = v128.load32_splat(values + entry, 8);
    const d = v128.load32_splat(values + entry, 12);
    const rowA = <usize>i32x4.extract_lane(rows, 0);
    const rowB = <usize>i32x4.extract_lane(rows, 1);
    const rowC = <usize>i32x4.extract_lane(rows, 2);
    const rowD = <usize>i32x4.extract_lane(rows, 3);
    for (let offset: u32 = 0; offset < bytes; offset += 16) {
      const half = addScaled(addScaled(v128.load(out + offset), a, rowA + offset), b, rowB + offset);
      v128.store(out + offset, addScaled(addScaled(half, c, rowC + offset), d, rowD + offset));
    }
  }
  for (; entry < 4 * count; entry += 4) {
    const row = table + load<u32>(columns + entry) * bytes;
    const value = v128.load32_splat(values + entry);
    for (let offset: u32 = 0; offset < bytes; offset += 16)
      v128.store(out + offset, addScaled(v128.load(out + offset), value, row + offset));
  }
}

/** out += the sum of min(value, weight). */
export function overlap(
  table: usize,
  bytes: u32,
  columns: usize,
  values: usize,
  count: u32,
  out: usize,
): void {
  for (let entry: u32 = 0; entry < 4 * count; entry += 4) {
    const row = table + load<u32>(columns + entry) * bytes;
    const value = v128.load32_splat(values + entry);
    for (let offset: u32 = 0; offset < bytes; offset += 16)
      v128.store(
        out + offset,
        f32x4.add(v128.load(out + offset), f32x4.pmin(value, v128.load(row + offset))),
      );
  }
}

/** out += the sum of value x (a x value + b), in doubles. A feature has a row of a, then a row of b. */
export function quadratic(
  table: usize,
  bytes: u32,
  columns: usize,
  values: usize,
  count: u32,
  out: usize,
): void {
  for (let entry: u32 = 0; entry < 4 * count; entry += 4) {
    const squared = table + 2 * load<u32>(columns + entry) * bytes;
    const linear = squared + bytes;
    const value = f64x2.promote_low_f32x4(v128.load32_splat(values + entry));
    for (let offset: u32 = 0; offset < bytes; offset += 16) {
      const slope = f64x2.add(f64x2.mul(value, v128.load(squared + offset)), v128.load(linear + offset));
      v128.store(out + offset, f64x2.add(v128.load(out + offset), f64x2.mul(value, slope)));
    }
  }
}
