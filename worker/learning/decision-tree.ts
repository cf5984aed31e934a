import { loadKernel, type Heap } from '../runtime/heap.ts';
import { Random } from '../runtime/random.ts';
import { createRange, type Examples } from './examples.ts';
import type { Learner } from './learner.ts';
import { computeValueBins } from './statistics.ts';

/**
 * Node 0 is the root. A row goes to `children[node]` if its value of `splits[node]` is at most the threshold,
 * and otherwise to the node after that one. A leaf has no children (0), and its class in `splits`.
 */
type Tree = { splits: Uint32Array; thresholds: Float32Array; children: Uint32Array };

interface Kernel {
  configureEntries(entryBytes: number, rowBits: number): void;
  getBin(address: number): number;
  getRow(address: number): number;
  findBestSplit(
    first: number,
    end: number,
    rowCount: number,
    labels: number,
    binFeatures: number,
    classCounts: number,
    movedCounts: number,
    classCount: number,
  ): number;
  partitionEntries(first: number, end: number, rowFlags: number, scratch: number): number;
}

/** A node that has not been split yet: its row indices, and the address range of their entries. */
interface PendingNode {
  node: number;
  rows: Uint32Array;
  first: number;
  end: number;
}

const getBitWidth = (count: number) => 32 - Math.clz32(count);

/**
 * Packs each entry as (bin, row) in one or two words, and sorts by bin. The first of equally good splits is
 * selected, so the features are shuffled.
 */
function sortEntries(examples: Examples, heap: Heap, random: Random) {
  const { rows, width, starts, ends, columns, values } = examples;
  const bins = computeValueBins(examples);
  const binFeatures = heap.allocate(Uint32Array, bins[width]);
  const binEnds = new Uint32Array(width);
  let binCount = 0;
  for (const feature of random.shuffle(createRange(width))) {
    binEnds[feature] = binCount + bins[feature + 1] - bins[feature];
    binFeatures.fill(feature, binCount, binEnds[feature]);
    binCount = binEnds[feature];
  }
  const binOffsets = new Uint32Array(binCount + 1);
  for (let row = 0; row < rows; row++) {
    for (let entry = starts[row], end = ends[row]; entry < end; entry++)
      binOffsets[binEnds[columns[entry]] - values[entry] + 1]++;
  }
  for (let bin = 0; bin < binCount; bin++) binOffsets[bin + 1] += binOffsets[bin];
  const wordsPerEntry = getBitWidth(binCount) + getBitWidth(rows) <= 32 ? 1 : 2;
  const rowBits = wordsPerEntry === 1 ? getBitWidth(rows) : 32;
  const entries = heap.allocate(Uint32Array, wordsPerEntry * examples.entryCount);
  for (let row = 0; row < rows; row++) {
    for (let entry = starts[row], end = ends[row]; entry < end; entry++) {
      const bin = binEnds[columns[entry]] - values[entry];
      const offset = wordsPerEntry * binOffsets[bin]++;
      if (wordsPerEntry === 1) entries[offset] = (bin << rowBits) | row;
      else [entries[offset], entries[offset + 1]] = [row, bin];
    }
  }
  return { entries, entryBytes: 4 * wordsPerEntry, rowBits, binFeatures, binEnds };
}

/** CART with Gini impurity, grown until every leaf is pure or its rows are identical. */
export const decisionTree: Learner<Tree> = {
  fit(examples, heap, { seed, progress }) {
    const { classCount, labels } = examples;
    const { entries, entryBytes, rowBits, binFeatures, binEnds } = sortEntries(
      examples,
      heap,
      new Random(seed),
    );
    const kernel = loadKernel<Kernel>('decision-tree', heap.memory);
    kernel.configureEntries(entryBytes, rowBits);
    const classCounts = heap.allocate(Uint32Array, classCount);
    const movedCounts = heap.allocate(Uint32Array, classCount + 3);
    const rowFlags = heap.allocate(Uint8Array, examples.rows);
    // The rows are sparse, so few pages of this buffer are written.
    const scratch = heap.reserve(entries.byteLength + entryBytes);
    const splits = new Uint32Array(2 * examples.rows);
    const thresholds = new Float32Array(splits.length);
    const children = new Uint32Array(splits.length);
    const { getBin, getRow } = kernel;
    const getFeature = (address: number) => binFeatures[getBin(address)];
    const getValue = (address: number) => binEnds[getFeature(address)] - getBin(address);

    let [nodeCount, leafRowCount] = [1, 0];
    const pending: PendingNode[] = [
      {
        node: 0,
        rows: createRange(examples.rows),
        first: entries.byteOffset,
        end: entries.byteOffset + entries.byteLength,
      },
    ];
    while (pending.length) {
      const { node, rows, first, end } = pending.pop()!;
      classCounts.fill(0);
      for (const row of rows) classCounts[labels[row]]++;
      const isPure = classCounts[labels[rows[0]]] === rows.length;
      const splitAddress = isPure
        ? 0
        : kernel.findBestSplit(
            first,
            end,
            rows.length,
            labels.byteOffset,
            binFeatures.byteOffset,
            classCounts.byteOffset,
            movedCounts.byteOffset,
            classCount,
          ) >>> 0;
      if (splitAddress === 0) {
        splits[node] = classCounts.reduce(
          (best, total, label) => (total > classCounts[best] ? label : best),
          0,
        );
        progress?.((leafRowCount += rows.length) / examples.rows);
        continue;
      }
      const feature = getFeature(splitAddress - entryBytes);
      const valueBelow =
        splitAddress < end && getFeature(splitAddress) === feature ? getValue(splitAddress) : 0;
      splits[node] = feature;
      thresholds[node] = (getValue(splitAddress - entryBytes) + valueBelow) / 2;
      children[node] = nodeCount;
      for (const row of rows) rowFlags[row] = 0;
      for (
        let address = splitAddress - entryBytes;
        address >= first && getFeature(address) === feature;
        address -= entryBytes
      )
        rowFlags[getRow(address)] = 1;
      const middle = kernel.partitionEntries(first, end, rowFlags.byteOffset, scratch) >>> 0;
      pending.push(
        { node: nodeCount++, rows: rows.filter((row) => !rowFlags[row]), first, end: middle },
        { node: nodeCount++, rows: rows.filter((row) => rowFlags[row]), first: middle, end },
      );
    }
    return {
      splits: splits.subarray(0, nodeCount),
      thresholds: thresholds.subarray(0, nodeCount),
      children: children.subarray(0, nodeCount),
    };
  },

  createScorer({ splits, thresholds, children }, { featureCount }) {
    const dense = new Float32Array(featureCount);
    return ({ starts, columns, values }, scores) => {
      for (let entry = 0; entry < starts[1]; entry++) dense[columns[entry]] = values[entry];
      let node = 0;
      while (children[node]) node = children[node] + (dense[splits[node]] > thresholds[node] ? 1 : 0);
      for (let entry = 0; entry < starts[1]; entry++) dense[columns[entry]] = 0;
      scores.fill(0)[splits[node]] = 1;
    };
  },

  estimateMemory: ({ rowCount, entryCount, featureCount }) => ({
    workingBytes: 16 * entryCount + 64 * featureCount,
    parameterBytes: 24 * rowCount,
  }),
};
