// Symmetric matrices of doubles, as strips of four rows: [column][4 rows]. Only the lower triangle is kept, so
// strip s has 4 (s + 1) columns. Right-hand sides are strips too, of full length, with four sides in each.

const COLUMN_BYTES: u32 = 32;
const BLOCK_BYTES: u32 = 4 * COLUMN_BYTES;
/** The number of blocks of a strip that are processed together, sized to fit the L1 cache. */
const TILE_BLOCKS: u32 = 64;

function getStripAddress(matrix: usize, strip: u32): usize {
  return matrix + (BLOCK_BYTES / 2) * strip * (strip + 1);
}

function subtractColumn(column: usize, low: v128, high: v128): void {
  v128.store(column, f64x2.sub(v128.load(column, 0), low), 0);
  v128.store(column, f64x2.sub(v128.load(column, 16), high), 16);
}

/** The 4 x 4 block -= left times right transposed, over `bytes` of two strips. This is the hot loop. */
function subtractProduct(block: usize, left: usize, right: usize, bytes: u32): void {
  let low0 = f64x2.splat(0),
    low1 = low0,
    low2 = low0,
    low3 = low0;
  let high0 = low0,
    high1 = low0,
    high2 = low0,
    high3 = low0;
  for (const end = left + bytes; left < end; left += COLUMN_BYTES, right += COLUMN_BYTES) {
    const low = v128.load(left, 0);
    const high = v128.load(left, 16);
    let factor = v128.load64_splat(right, 0);
    low0 = f64x2.add(low0, f64x2.mul(low, factor));
    high0 = f64x2.add(high0, f64x2.mul(high, factor));
    factor = v128.load64_splat(right, 8);
    low1 = f64x2.add(low1, f64x2.mul(low, factor));
    high1 = f64x2.add(high1, f64x2.mul(high, factor));
    factor = v128.load64_splat(right, 16);
    low2 = f64x2.add(low2, f64x2.mul(low, factor));
    high2 = f64x2.add(high2, f64x2.mul(high, factor));
    factor = v128.load64_splat(right, 24);
    low3 = f64x2.add(low3, f64x2.mul(low, factor));
    high3 = f64x2.add(high3, f64x2.mul(high, factor));
  }
  subtractColumn(block, low0, high0);
  subtractColumn(block + COLUMN_BYTES, low1, high1);
  subtractColumn(block + 2 * COLUMN_BYTES, low2, high2);
  subtractColumn(block + 3 * COLUMN_BYTES, low3, high3);
}

function loadElement(block: usize, row: u32, column: u32): f64 {
  return load<f64>(block + COLUMN_BYTES * column + 8 * row);
}

function subtractMultiple(column: usize, source: usize, factor: f64): void {
  const factorPair = f64x2.splat(factor);
  subtractColumn(
    column,
    f64x2.mul(v128.load(source, 0), factorPair),
    f64x2.mul(v128.load(source, 16), factorPair),
  );
}

function divideColumn(column: usize, divisor: f64): void {
  v128.store(column, f64x2.div(v128.load(column, 0), f64x2.splat(divisor)), 0);
  v128.store(column, f64x2.div(v128.load(column, 16), f64x2.splat(divisor)), 16);
}

/** Divides a block by the transposed factor of a diagonal block or, if they are the same block, factors it. */
function eliminateBlock(block: usize, diagonal: usize, minPivot: f64): void {
  for (let column: u32 = 0; column < 4; column++) {
    for (let previousColumn: u32 = 0; previousColumn < column; previousColumn++)
      subtractMultiple(
        block + COLUMN_BYTES * column,
        block + COLUMN_BYTES * previousColumn,
        loadElement(diagonal, column, previousColumn),
      );
    let pivot = loadElement(diagonal, column, column);
    if (block == diagonal) {
      store<f64>(block + (COLUMN_BYTES + 8) * column, max(pivot, minPivot));
      pivot = sqrt(max(pivot, minPivot));
    }
    divideColumn(block + COLUMN_BYTES * column, pivot);
  }
}

/**
 * Applies the blocks [firstBlock, firstBlock + TILE_BLOCKS) of the factor's strip `pivot` to block `pivot` of
 * `strip`.
 */
function updateBlock(strip: usize, matrix: usize, pivot: u32, firstBlock: u32, minPivot: f64): void {
  const block = strip + BLOCK_BYTES * pivot;
  const pivotStrip = getStripAddress(matrix, pivot);
  subtractProduct(
    block,
    strip + BLOCK_BYTES * firstBlock,
    pivotStrip + BLOCK_BYTES * firstBlock,
    BLOCK_BYTES * min(TILE_BLOCKS, pivot - firstBlock),
  );
  if (pivot < firstBlock + TILE_BLOCKS) eliminateBlock(block, pivotStrip + BLOCK_BYTES * pivot, minPivot);
}

/** Replaces strips [first, end) by those of the Cholesky factor. All earlier strips must be factored. */
export function factorMatrix(matrix: usize, first: u32, end: u32, minPivot: f64): void {
  for (let firstBlock: u32 = 0; firstBlock < end; firstBlock += TILE_BLOCKS) {
    for (let pivot = firstBlock; pivot < end; pivot++) {
      for (let strip = max(first, pivot); strip < end; strip++)
        updateBlock(getStripAddress(matrix, strip), matrix, pivot, firstBlock, minPivot);
    }
  }
}

/** Solves for `count` strips of right-hand sides in place, given the factor. */
export function solveSystems(matrix: usize, stripCount: u32, rightHandSides: usize, count: u32): void {
  const sideBytes = BLOCK_BYTES * stripCount;
  const sidesEnd = rightHandSides + count * sideBytes;
  for (let firstBlock: u32 = 0; firstBlock < stripCount; firstBlock += TILE_BLOCKS) {
    for (let pivot = firstBlock; pivot < stripCount; pivot++) {
      for (let side = rightHandSides; side < sidesEnd; side += sideBytes)
        updateBlock(side, matrix, pivot, firstBlock, 0);
    }
  }
  for (let pivot = <i32>stripCount - 1; pivot >= 0; pivot--) {
    for (let side = rightHandSides; side < sidesEnd; side += sideBytes)
      substituteBack(side, getStripAddress(matrix, pivot), BLOCK_BYTES * pivot);
  }
}

/**
 * Solves the four unknowns at `offset` of a right-hand side, and subtracts their contribution from all
 * earlier ones.
 */
function substituteBack(side: usize, strip: usize, offset: u32): void {
  const block = side + offset;
  for (let row = 3; row >= 0; row--) {
    for (let laterRow = row + 1; laterRow < 4; laterRow++)
      subtractMultiple(
        block + COLUMN_BYTES * row,
        block + COLUMN_BYTES * laterRow,
        loadElement(strip + offset, laterRow, row),
      );
    divideColumn(block + COLUMN_BYTES * row, loadElement(strip + offset, row, row));
  }
  const low0 = v128.load(block, 0),
    high0 = v128.load(block, 16),
    low1 = v128.load(block, 32),
    high1 = v128.load(block, 48);
  const low2 = v128.load(block, 64),
    high2 = v128.load(block, 80),
    low3 = v128.load(block, 96),
    high3 = v128.load(block, 112);
  for (let columnOffset: u32 = 0; columnOffset < offset; columnOffset += COLUMN_BYTES) {
    let factor = v128.load64_splat(strip + columnOffset, 0);
    let low = f64x2.mul(low0, factor);
    let high = f64x2.mul(high0, factor);
    factor = v128.load64_splat(strip + columnOffset, 8);
    low = f64x2.add(low, f64x2.mul(low1, factor));
    high = f64x2.add(high, f64x2.mul(high1, factor));
    factor = v128.load64_splat(strip + columnOffset, 16);
    low = f64x2.add(low, f64x2.mul(low2, factor));
    high = f64x2.add(high, f64x2.mul(high2, factor));
    factor = v128.load64_splat(strip + columnOffset, 24);
    subtractColumn(
      side + columnOffset,
      f64x2.add(low, f64x2.mul(low3, factor)),
      f64x2.add(high, f64x2.mul(high3, factor)),
    );
  }
}

/** matrix -= F times F transposed, where F is strips of `columns` columns each. */
export function subtractSquare(matrix: usize, stripCount: u32, factors: usize, columns: u32): void {
  const bytes = COLUMN_BYTES * columns;
  for (let strip: u32 = 0; strip < stripCount; strip++) {
    for (let otherStrip: u32 = 0; otherStrip <= strip; otherStrip++)
      subtractProduct(
        getStripAddress(matrix, strip) + BLOCK_BYTES * otherStrip,
        factors + strip * bytes,
        factors + otherStrip * bytes,
        bytes,
      );
  }
}

function loadValue(values: usize, offset: u32): v128 {
  return f64x2.promote_low_f32x4(v128.load32_splat(values + offset));
}

/** A strip -= four factors times the sparse entries at the byte offsets [offset, end). */
function subtractSparse(
  strip: usize,
  scratch: usize,
  columns: usize,
  values: usize,
  offset: u32,
  end: u32,
): void {
  const low = v128.load(scratch, 0);
  const high = v128.load(scratch, 16);
  if (v128.any_true(low) && v128.any_true(high)) {
    for (; offset < end; offset += 4) {
      const value = loadValue(values, offset);
      subtractColumn(
        strip + COLUMN_BYTES * load<u32>(columns + offset),
        f64x2.mul(value, low),
        f64x2.mul(value, high),
      );
    }
    return;
  }
  // In sparse rows, usually only one factor is non-zero.
  const pair = v128.or(low, high);
  for (const half = v128.any_true(low) ? strip : strip + 16; offset < end; offset += 4) {
    const target = half + COLUMN_BYTES * load<u32>(columns + offset);
    v128.store(target, f64x2.sub(v128.load(target), f64x2.mul(loadValue(values, offset), pair)));
  }
}

/**
 * Strip `index` += its part of the outer product of each of `count` sparse rows with itself, times its weight
 * (f64). Rows are in column order. `cursors` is a copy of `starts` before the first strip, and `scratch` is a
 * buffer of four doubles.
 */
export function addOuterProducts(
  matrix: usize,
  index: u32,
  starts: usize,
  cursors: usize,
  weights: usize,
  count: u32,
  columns: usize,
  values: usize,
  scratch: usize,
): void {
  const strip = getStripAddress(matrix, index);
  for (let row: u32 = 0; row < count; row++) {
    const rowEnd = 4 * load<u32>(starts + 4 * row, 4);
    let end = 4 * load<u32>(cursors + 4 * row);
    if (end == rowEnd || load<u32>(columns + end) >> 2 != index) continue;
    v128.store(scratch, f64x2.splat(0), 0);
    v128.store(scratch, f64x2.splat(0), 16);
    do {
      store<f64>(
        scratch + 8 * (load<u32>(columns + end) & 3),
        -load<f64>(weights + 8 * row) * load<f32>(values + end),
      );
      end += 4;
    } while (end < rowEnd && load<u32>(columns + end) >> 2 == index);
    store<u32>(cursors + 4 * row, end >> 2);
    subtractSparse(strip, scratch, columns, values, 4 * load<u32>(starts + 4 * row), end);
  }
}

/** Adds the lane sums of four vectors, one per row, to a column of a strip. */
function addLaneSums(column: usize, a: v128, b: v128, c: v128, d: v128): void {
  const ab = i32x4.add(i32x4.shuffle(a, b, 0, 4, 1, 5), i32x4.shuffle(a, b, 2, 6, 3, 7));
  const cd = i32x4.add(i32x4.shuffle(c, d, 0, 4, 1, 5), i32x4.shuffle(c, d, 2, 6, 3, 7));
  const low = f64x2.convert_low_i32x4_s(i32x4.add(ab, i32x4.shuffle(ab, ab, 2, 3, 2, 3)));
  const high = f64x2.convert_low_i32x4_s(i32x4.add(cd, i32x4.shuffle(cd, cd, 2, 3, 2, 3)));
  subtractColumn(column, f64x2.neg(low), f64x2.neg(high));
}

/**
 * matrix += T times T transposed, where T has one row of i16, `rowBytes` long, for each row of the matrix.
 * Each dot product must be below 2^31.
 */
export function addIntegerSquare(matrix: usize, stripCount: u32, table: usize, rowBytes: u32): void {
  for (let strip: u32 = 0; strip < stripCount; strip++) {
    for (let column: u32 = 0; column < 4 * (strip + 1); column += 2) {
      let a0 = i32x4.splat(0),
        a1 = a0,
        a2 = a0,
        a3 = a0;
      let b0 = a0,
        b1 = a0,
        b2 = a0,
        b3 = a0;
      let left = table + 4 * strip * rowBytes;
      for (
        let right = table + column * rowBytes, end = right + rowBytes;
        right < end;
        right += 16, left += 16
      ) {
        const a = v128.load(right);
        const b = v128.load(right + rowBytes);
        let row = v128.load(left);
        a0 = i32x4.add(a0, i32x4.dot_i16x8_s(row, a));
        b0 = i32x4.add(b0, i32x4.dot_i16x8_s(row, b));
        row = v128.load(left + rowBytes);
        a1 = i32x4.add(a1, i32x4.dot_i16x8_s(row, a));
        b1 = i32x4.add(b1, i32x4.dot_i16x8_s(row, b));
        row = v128.load(left + 2 * rowBytes);
        a2 = i32x4.add(a2, i32x4.dot_i16x8_s(row, a));
        b2 = i32x4.add(b2, i32x4.dot_i16x8_s(row, b));
        row = v128.load(left + 3 * rowBytes);
        a3 = i32x4.add(a3, i32x4.dot_i16x8_s(row, a));
        b3 = i32x4.add(b3, i32x4.dot_i16x8_s(row, b));
      }
      const address = getStripAddress(matrix, strip) + COLUMN_BYTES * column;
      addLaneSums(address, a0, a1, a2, a3);
      addLaneSums(address + COLUMN_BYTES, b0, b1, b2, b3);
    }
  }
}
