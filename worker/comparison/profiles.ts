import type { EncodingSettings } from '../contract/data/encoding.ts';
import { sum } from '../contract/common/numbers.ts';
import { Encoder, getMaxEntryCount } from '../encoding/encoder.ts';
import type { SparseMatrix } from '../encoding/sparse.ts';
import { loadKernel, type Heap } from '../runtime/heap.ts';

/** List l holds the entries [starts[l], starts[l + 1]). */
interface CompressedLists<Indices> {
  starts: Uint32Array;
  indices: Indices;
  counts: Uint32Array;
}

/**
 * The feature vectors of a sequence set, in shared memory, stored by feature frequency. Common features form
 * a dense matrix for the SIMD kernel. Rare features are sparse lists, so they cost time only for the pairs
 * that share them. A feature of a single sequence contributes only to that sequence's sums.
 */
export interface Profiles {
  memory: WebAssembly.Memory;
  size: number;
  /** Rows of `stride` counts, padded to eight columns and four rows. */
  common: Uint16Array;
  stride: number;
  /** The largest count in `common`, or 1. */
  maxCount: number;
  /** For each sequence, the indices of its rare features. */
  byRow: CompressedLists<Uint32Array>;
  /** For each rare feature, its sequence indices in ascending order. */
  byColumn: CompressedLists<Uint16Array>;
  totals: Uint32Array;
  uniqueSquares: Float64Array;
  /** Sum of squared distances of the vectors from their mean. */
  sumOfSquares: number;
}

interface Kernel {
  computeOverlaps(
    matrix: number,
    stride: number,
    maxCount: number,
    first: number,
    count: number,
    out: number,
  ): void;
  addRows(matrix: number, stride: number, rows: number, weights: number, sums: number): void;
  dotRows(matrix: number, stride: number, rows: number, sums: number, products: number): void;
}

export const loadProfileKernel = ({ memory }: Profiles) => loadKernel<Kernel>('profiles', memory);

/**
 * A sparse list costs the square of its length and a dense column a constant; they break even near this
 * fraction of the sequences.
 */
const COMMON_FEATURE_FRACTION = 0.1;
const MAX_COMMON_COUNT = 0x7fff;

function getMaxTotalEntries(sequences: Uint8Array[], settings: EncodingSettings): number {
  return sequences.reduce((sum, { length }) => sum + getMaxEntryCount(settings, length), 0);
}

interface SlotTable {
  slotCount: number;
  getSlot(featureIndex: number): number;
}

/**
 * Maps feature indices to dense slots. FCGR can have far more features than the set has bases, and then uses
 * a hash table.
 */
function createSlotTable(width: number, entries: number): SlotTable {
  const slotCount = Math.ceil(1.3 * entries) + 1;
  if (width <= slotCount) return { slotCount: width, getSlot: (featureIndex) => featureIndex };
  const slotKeys = new Uint32Array(slotCount);
  const isOccupied = new Uint8Array(slotCount);
  return {
    slotCount,
    getSlot(featureIndex) {
      let slot = Math.floor(((Math.imul(featureIndex, 0x9e3779b1) >>> 0) / 2 ** 32) * slotCount);
      while (isOccupied[slot] && slotKeys[slot] !== featureIndex)
        slot = slot + 1 === slotCount ? 0 : slot + 1;
      slotKeys[slot] = featureIndex;
      isOccupied[slot] = 1;
      return slot;
    },
  };
}

const roundUp = (value: number, step: number) => Math.ceil(value / step) * step;

/**
 * Assigns storage to each feature. Its location is c + 1 for dense column c, ~l for sparse list l, or 0 if
 * only one sequence has it.
 */
function assignFeatureStorage(
  size: number,
  encodeRow: (row: number) => SparseMatrix,
  { slotCount, getSlot }: SlotTable,
) {
  // Until the second loop, `locations` counts the sequences that have each feature.
  const locations = new Int32Array(slotCount);
  const tooLarge = new Set<number>();
  for (let row = 0; row < size; row++) {
    const { columns, values } = encodeRow(row);
    for (let entry = 0; entry < columns.length; entry++) {
      const slot = getSlot(columns[entry]);
      locations[slot]++;
      if (values[entry] > MAX_COMMON_COUNT) tooLarge.add(slot);
    }
  }
  const listStarts = [0];
  let commonFeatureCount = 0;
  for (let slot = 0; slot < slotCount; slot++) {
    const sequenceCount = locations[slot];
    if (sequenceCount <= 1) locations[slot] = 0;
    else if (sequenceCount >= COMMON_FEATURE_FRACTION * size && !tooLarge.has(slot))
      locations[slot] = ++commonFeatureCount;
    else {
      locations[slot] = ~(listStarts.length - 1);
      listStarts.push(listStarts.at(-1)! + sequenceCount);
    }
  }
  return { homes: locations, commonCells: commonFeatureCount, listStarts };
}

/** Encodes each sequence twice, first to count, so that the vectors are never all held in another form. */
export function buildProfiles(sequences: Uint8Array[], settings: EncodingSettings, heap: Heap): Profiles {
  const size = sequences.length;
  const encoder = new Encoder(settings);
  const encodeRow = (row: number) =>
    encoder.encodeTransient({
      bases: sequences[row],
      starts: Uint32Array.of(0, sequences[row].length),
      mates: 1,
    });
  const slotTable = createSlotTable(encoder.width, getMaxTotalEntries(sequences, settings));
  const {
    homes: locations,
    commonCells: commonFeatureCount,
    listStarts,
  } = assignFeatureStorage(size, encodeRow, slotTable);

  const stride = roundUp(Math.max(1, commonFeatureCount), 8);
  const sparseEntryCount = listStarts.at(-1)!;
  const cursors = Uint32Array.from(listStarts);
  const common = heap.allocate(Uint16Array, roundUp(size, 4) * stride);
  const byRow = {
    starts: heap.allocate(Uint32Array, size + 1),
    indices: heap.allocate(Uint32Array, sparseEntryCount),
    counts: heap.allocate(Uint32Array, sparseEntryCount),
  };
  const byColumn = {
    starts: heap.copy(cursors),
    indices: heap.allocate(Uint16Array, sparseEntryCount),
    counts: heap.allocate(Uint32Array, sparseEntryCount),
  };
  const totals = heap.allocate(Uint32Array, size);
  const uniqueSquares = heap.allocate(Float64Array, size);
  const featureSums = new Float64Array(commonFeatureCount + cursors.length);
  let squares = 0;
  let maxCount = 1;
  for (let row = 0, next = 0; row < size; row++) {
    const { columns, values } = encodeRow(row);
    let total = 0;
    for (let entry = 0; entry < columns.length; entry++) {
      const location = locations[slotTable.getSlot(columns[entry])];
      const count = values[entry];
      total += count;
      squares += count * count;
      if (location > 0) {
        common[row * stride + location - 1] = count;
        featureSums[location - 1] += count;
        if (count > maxCount) maxCount = count;
      } else if (location < 0) {
        byRow.indices[next] = ~location;
        byColumn.indices[cursors[~location]] = row;
        byRow.counts[next++] = byColumn.counts[cursors[~location]++] = count;
        featureSums[commonFeatureCount + ~location] += count;
      } else {
        uniqueSquares[row] += count * count;
      }
    }
    totals[row] = total;
    byRow.starts[row + 1] = next;
  }
  const squaredSums = featureSums.reduce(
    (sum, featureSum) => sum + featureSum * featureSum,
    sum(uniqueSquares),
  );
  const sumOfSquares = squares - squaredSums / size;
  return {
    memory: heap.memory,
    size,
    common,
    stride,
    maxCount,
    byRow,
    byColumn,
    totals,
    uniqueSquares,
    sumOfSquares,
  };
}
