import { loadKernel, type Heap } from '../runtime/heap.ts';
import type { HeapRows } from './examples.ts';

interface Kernel {
  factorMatrix(matrix: number, first: number, end: number, minPivot: number): void;
  solveSystems(matrix: number, stripCount: number, rightHandSides: number, count: number): void;
  subtractSquare(matrix: number, stripCount: number, factors: number, columns: number): void;
  addIntegerSquare(matrix: number, stripCount: number, table: number, rowBytes: number): void;
  addOuterProducts(
    matrix: number,
    strip: number,
    starts: number,
    cursors: number,
    weights: number,
    count: number,
    columns: number,
    values: number,
    scratch: number,
  ): void;
}

/**
 * Eigenvalues well below this are treated as zero. It is the square of scikit-learn's singular value
 * tolerance.
 */
const RIDGE = 1e-8;
const PROJECTION_COUNT = 3;
/** The number of strips per block, sized to fit the CPU caches. */
const BLOCK_STRIP_COUNT = 32;

const getStripCount = (rowCount: number) => Math.ceil(rowCount / 4);

/** A table of doubles in strips of four rows, [strip][column][4], as the Cholesky kernel reads them. */
export class StripMatrix {
  readonly elements: Float64Array;
  readonly stripCount: number;
  /** Rounded up to a multiple of four. */
  readonly columnCount: number;

  constructor(heap: Heap, rowCount: number, columnCount: number) {
    this.stripCount = getStripCount(rowCount);
    this.columnCount = 4 * getStripCount(columnCount);
    this.elements = heap.allocate(Float64Array, 4 * this.stripCount * this.columnCount);
  }

  getIndex(row: number, column: number): number {
    return (row & ~3) * this.columnCount + 4 * column + (row & 3);
  }
}

/** A positive semi-definite matrix, of which the lower triangle is kept in strips. It starts as zero. */
export class SymmetricMatrix {
  readonly elements: Float64Array;
  private readonly stripCount: number;
  private readonly heap: Heap;
  private readonly kernel: Kernel;

  static getByteLength(size: number): number {
    return 64 * getStripCount(size) * (getStripCount(size) + 1);
  }

  constructor(heap: Heap, size: number) {
    this.heap = heap;
    this.stripCount = getStripCount(size);
    this.elements = heap.allocate(Float64Array, SymmetricMatrix.getByteLength(size) / 8);
    this.kernel = loadKernel<Kernel>('cholesky', heap.memory);
  }

  /** `column` is at most `row`. */
  getIndex(row: number, column: number): number {
    const strip = row >> 2;
    return 8 * strip * (strip + 1) + 4 * column + (row & 3);
  }

  /** Adds each row's outer product with itself, times its weight. Rows must be in column order. */
  addOuterProducts({ starts, columns, values }: HeapRows, weights: Float64Array): void {
    const { heap } = this;
    const [cursors, scratch] = [heap.copy(starts), heap.allocate(Float64Array, 4)];
    const factors = heap.copy(weights);
    for (let strip = 0; strip < this.stripCount; strip++) {
      this.kernel.addOuterProducts(
        this.elements.byteOffset,
        strip,
        starts.byteOffset,
        cursors.byteOffset,
        factors.byteOffset,
        weights.length,
        columns.byteOffset,
        values.byteOffset,
        scratch.byteOffset,
      );
    }
  }

  /** Adds `table` times its transpose. It is in the heap, with `paddedSize` rows of a multiple of 8 elements. */
  addIntegerSquare(table: Int16Array): void {
    const rowBytes = table.byteLength / this.paddedSize;
    this.kernel.addIntegerSquare(this.elements.byteOffset, this.stripCount, table.byteOffset, rowBytes);
  }

  get paddedSize(): number {
    return 4 * this.stripCount;
  }

  /** Subtracts `factors` times its transpose. */
  subtractSquare(factors: StripMatrix): void {
    this.kernel.subtractSquare(
      this.elements.byteOffset,
      this.stripCount,
      factors.elements.byteOffset,
      factors.columnCount,
    );
  }

  /** Replaces the matrix by the Cholesky factor of itself plus the ridge. */
  factorMatrix(progress: (fraction: number) => void): void {
    const { elements, stripCount, kernel } = this;
    for (let row = 0; row < 4 * stripCount; row++) elements[this.getIndex(row, row)] += RIDGE;
    for (let first = 0; first < stripCount; first += BLOCK_STRIP_COUNT) {
      const end = Math.min(stripCount, first + BLOCK_STRIP_COUNT);
      kernel.factorMatrix(elements.byteOffset, first, end, RIDGE / 2);
      progress((end / stripCount) ** 3);
    }
  }

  /**
   * Multiplies each row of `rightHandSides` by the pseudo-inverse of the factored matrix. With A the inverse
   * of the matrix plus the ridge, I - ridge x A preserves a vector's component in the matrix's range and
   * suppresses the null-space component, which A alone would multiply by 1 / ridge.
   */
  applyPseudoInverse(rightHandSides: StripMatrix): void {
    const { elements } = rightHandSides;
    for (let projection = 0; projection < PROJECTION_COUNT; projection++) {
      const previous = elements.slice();
      this.solveSystems(rightHandSides);
      for (let index = 0; index < elements.length; index++)
        elements[index] = previous[index] - RIDGE * elements[index];
    }
    this.solveSystems(rightHandSides);
  }

  private solveSystems({ elements, stripCount, columnCount }: StripMatrix): void {
    for (let first = 0; first < stripCount; first += BLOCK_STRIP_COUNT) {
      const address = elements.byteOffset + 32 * columnCount * first;
      this.kernel.solveSystems(
        this.elements.byteOffset,
        this.stripCount,
        address,
        Math.min(BLOCK_STRIP_COUNT, stripCount - first),
      );
    }
  }
}
