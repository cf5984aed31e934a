// Turns a matrix's entries into those that the learners' kernels read. See learning/row-buffer.ts.

function loadFour(numbers: usize, index: u32, bytes: u32): v128 {
  return bytes == 2 ? v128.load16x4_u(numbers + 2 * index) : v128.load(numbers + 4 * index);
}

/** Converts integers of 2 or 4 `bytes` to columns (u32) and values (f32), four at a time. */
export function widenEntries(
  sourceColumns: usize,
  sourceValues: usize,
  bytes: u32,
  count: u32,
  columns: usize,
  values: usize,
): void {
  for (let entry: u32 = 0; entry < count; entry += 4) {
    v128.store(columns + 4 * entry, loadFour(sourceColumns, entry, bytes));
    v128.store(values + 4 * entry, f32x4.convert_i32x4_s(loadFour(sourceValues, entry, bytes)));
  }
}
