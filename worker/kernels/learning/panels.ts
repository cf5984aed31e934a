// Tables are panels of 16 classes, [panel][feature][16], as learning/panels.ts lays them out.
// A sparse row is `count` features (u32) at `columns`, with their values (f32) at `values`.

/** Bytes of one feature in one panel. */
export const LINE_BYTES: u32 = 64;

/** out[0, 16) = the row times one panel. */
export function multiplyPanel(panel: usize, columns: usize, values: usize, count: u32, out: usize): void {
  let a = f32x4.splat(0);
  let b = a;
  let c = a;
  let d = a;
  for (let offset: usize = 0, end: usize = count << 2; offset < end; offset += 4) {
    const line = panel + load<u32>(columns + offset) * LINE_BYTES;
    const value = v128.load32_splat(values + offset);
    a = f32x4.add(a, f32x4.mul(value, v128.load(line, 0)));
    b = f32x4.add(b, f32x4.mul(value, v128.load(line, 16)));
    c = f32x4.add(c, f32x4.mul(value, v128.load(line, 32)));
    d = f32x4.add(d, f32x4.mul(value, v128.load(line, 48)));
  }
  v128.store(out, a, 0);
  v128.store(out, b, 16);
  v128.store(out, c, 32);
  v128.store(out, d, 48);
}

/** panel += the row, transposed, times factors[0, 16). */
export function addToPanel(panel: usize, columns: usize, values: usize, count: u32, factors: usize): void {
  const a = v128.load(factors, 0);
  const b = v128.load(factors, 16);
  const c = v128.load(factors, 32);
  const d = v128.load(factors, 48);
  for (let offset: usize = 0, end: usize = count << 2; offset < end; offset += 4) {
    const line = panel + load<u32>(columns + offset) * LINE_BYTES;
    const value = v128.load32_splat(values + offset);
    v128.store(line, f32x4.add(v128.load(line, 0), f32x4.mul(value, a)), 0);
    v128.store(line, f32x4.add(v128.load(line, 16), f32x4.mul(value, b)), 16);
    v128.store(line, f32x4.add(v128.load(line, 32), f32x4.mul(value, c)), 32);
    v128.store(line, f32x4.add(v128.load(line, 48), f32x4.mul(value, d)), 48);
  }
}

/** out = biases + the row times the whole table. */
export function applyAffine(
  table: usize,
  biases: usize,
  featureCount: u32,
  panelCount: u32,
  columns: usize,
  values: usize,
  count: u32,
  out: usize,
): void {
  for (let panel: u32 = 0; panel < panelCount; panel++)
    multiplyPanel(
      table + panel * featureCount * LINE_BYTES,
      columns,
      values,
      count,
      out + panel * LINE_BYTES,
    );
  for (let offset: usize = 0; offset < panelCount * LINE_BYTES; offset += 16)
    v128.store(out + offset, f32x4.add(v128.load(out + offset), v128.load(biases + offset)));
}
