/**
 * The filter that precedes compression in storage/packed-arrays.ts. A table of unsigned integers is stored as
 * one plane per column and byte, so that constant columns and high bytes become runs of zeros.
 */

/** Each element is stored minus its predecessor in the row, or in the column. */
const ROW_DELTA: u32 = 1;
const COLUMN_DELTA: u32 = 2;

function loadPredecessor<Element>(address: usize, distance: usize, mask: u32): u32 {
  return (<u32>load<Element>(address - distance)) & mask;
}

function splitColumn<Element>(
  address: usize,
  rowCount: u32,
  rowBytes: u32,
  distance: usize,
  plane: usize,
): void {
  const mask: u32 = distance ? -1 : 0;
  for (const end = plane + rowCount; plane < end; plane++, address += rowBytes) {
    const value = <u32>load<Element>(address) - loadPredecessor<Element>(address, distance, mask);
    store<u8>(plane, value);
    if (sizeof<Element>() > 1) store<u8>(plane + rowCount, value >> 8);
    if (sizeof<Element>() > 2) {
      store<u8>(plane + 2 * rowCount, value >> 16);
      store<u8>(plane + 3 * rowCount, value >> 24);
    }
  }
}

function mergeColumn<Element>(
  address: usize,
  rowCount: u32,
  rowBytes: u32,
  distance: usize,
  plane: usize,
): void {
  const mask: u32 = distance ? -1 : 0;
  for (const end = plane + rowCount; plane < end; plane++, address += rowBytes) {
    let value = <u32>load<u8>(plane);
    if (sizeof<Element>() > 1) value |= (<u32>load<u8>(plane + rowCount)) << 8;
    if (sizeof<Element>() > 2)
      value |= ((<u32>load<u8>(plane + 2 * rowCount)) << 16) | ((<u32>load<u8>(plane + 3 * rowCount)) << 24);
    store<Element>(address, value + loadPredecessor<Element>(address, distance, mask));
  }
}

function convertColumn<Element>(
  isMerge: bool,
  address: usize,
  rowCount: u32,
  rowBytes: u32,
  distance: usize,
  plane: usize,
): void {
  if (isMerge) mergeColumn<Element>(address, rowCount, rowBytes, distance, plane);
  else splitColumn<Element>(address, rowCount, rowBytes, distance, plane);
}

/**
 * Splits `table` into `planes`, or with `isMerge` restores it from them. Elements have 1, 2 or 4 bytes.
 * COLUMN_DELTA requires one column, and a zero element before `table`.
 */
export function convertPlanes(
  isMerge: bool,
  table: usize,
  planes: usize,
  rowCount: u32,
  columnCount: u32,
  elementBytes: u32,
  delta: u32,
): void {
  const rowBytes = columnCount * elementBytes;
  if (rowBytes == 1 && !delta)
    return memory.copy(isMerge ? table : planes, isMerge ? planes : table, rowCount);
  for (let offset: u32 = 0; offset < rowBytes; offset += elementBytes) {
    const distance = delta == COLUMN_DELTA || (delta == ROW_DELTA && offset) ? elementBytes : 0;
    const plane = planes + offset * rowCount;
    if (elementBytes == 1) convertColumn<u8>(isMerge, table + offset, rowCount, rowBytes, distance, plane);
    else if (elementBytes == 2)
      convertColumn<u16>(isMerge, table + offset, rowCount, rowBytes, distance, plane);
    else convertColumn<u32>(isMerge, table + offset, rowCount, rowBytes, distance, plane);
  }
}
