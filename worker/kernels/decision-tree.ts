// The two passes over a node's entries. An entry (u32 or u64) has a bin, which encodes a feature and a value,
// in its high bits and a row in its low bits. Entries are sorted by bin, so those of a feature are
// contiguous, in descending order of value.

let isWide = false;
let rowBits: u32 = 0;

export function configureEntries(entryBytes: u32, bits: u32): void {
  isWide = entryBytes == 8;
  rowBits = bits;
}

function loadBin<Entry>(address: usize, bits: u32): u32 {
  return sizeof<Entry>() == 8 ? load<u32>(address, 4) : load<u32>(address) >> bits;
}

function loadRow<Entry>(address: usize, bits: u32): u32 {
  return sizeof<Entry>() == 8 ? load<u32>(address) : load<u32>(address) & ((1 << bits) - 1);
}

export function getBin(address: usize): u32 {
  return isWide ? loadBin<u64>(address, rowBits) : loadBin<u32>(address, rowBits);
}

export function getRow(address: usize): u32 {
  return isWide ? loadRow<u64>(address, rowBits) : loadRow<u32>(address, rowBits);
}

/**
 * Finds the split with the lowest Gini impurity, among those that separate the rows of a prefix of one
 * feature's entries from all other rows. Returns the address after that prefix, or 0 if all rows are
 * identical. `classCounts` has the node's row count per class, and `movedCounts` as many zeros. `binFeatures`
 * maps bins to features.
 */
export function findBestSplit(
  first: usize,
  end: usize,
  rowCount: u32,
  labels: usize,
  binFeatures: usize,
  classCounts: usize,
  movedCounts: usize,
  classCount: u32,
): usize {
  return isWide
    ? findBestSplitTyped<u64>(first, end, rowCount, labels, binFeatures, classCounts, movedCounts, classCount)
    : findBestSplitTyped<u32>(
        first,
        end,
        rowCount,
        labels,
        binFeatures,
        classCounts,
        movedCounts,
        classCount,
      );
}

function findBestSplitTyped<Entry>(
  first: usize,
  end: usize,
  rowCount: u32,
  labels: usize,
  binFeatures: usize,
  classCounts: usize,
  movedCounts: usize,
  classCount: u32,
): usize {
  const bits = rowBits;
  let totalSquares: i64 = 0;
  for (let label: u32 = 0; label < classCount; label++) {
    const total = <i64>load<u32>(classCounts + 4 * label);
    totalSquares += total * total;
  }
  let best: usize = 0;
  let bestPurity: f64 = 0;
  let entry = first;
  while (entry < end) {
    const featureStart = entry;
    const feature = load<u32>(binFeatures + 4 * loadBin<Entry>(entry, bits));
    // The other side's sum of squared counts is totalSquares - 2 x crossProduct + movedSquares.
    let movedSquares: i64 = 0;
    let crossProduct: i64 = 0;
    do {
      const bin = loadBin<Entry>(entry, bits);
      do {
        const label = 4 * load<u32>(labels + 4 * loadRow<Entry>(entry, bits));
        const count = load<u32>(movedCounts + label);
        store<u32>(movedCounts + label, count + 1);
        movedSquares += 2 * count + 1;
        crossProduct += load<u32>(classCounts + label);
        entry += sizeof<Entry>();
      } while (entry < end && loadBin<Entry>(entry, bits) == bin);
      const aboveCount = (<u32>(entry - featureStart)) >> alignof<Entry>();
      if (aboveCount == rowCount) continue;
      const purity =
        <f64>movedSquares / aboveCount +
        <f64>(totalSquares - 2 * crossProduct + movedSquares) / (rowCount - aboveCount);
      if (purity > bestPurity) {
        bestPurity = purity;
        best = entry;
      }
    } while (entry < end && load<u32>(binFeatures + 4 * loadBin<Entry>(entry, bits)) == feature);

    if ((<u32>(entry - featureStart)) >> alignof<Entry>() > classCount / 8) {
      for (let offset: u32 = 0; offset < 4 * classCount; offset += 16)
        v128.store(movedCounts + offset, i32x4.splat(0));
    } else {
      for (let address = featureStart; address < entry; address += sizeof<Entry>())
        store<u32>(movedCounts + 4 * load<u32>(labels + 4 * loadRow<Entry>(address, bits)), 0);
    }
  }
  return best;
}

/**
 * Stable partition: moves the entries of flagged rows to the end, and returns the address of the first of
 * them.
 */
export function partitionEntries(first: usize, end: usize, rowFlags: usize, scratch: usize): usize {
  return isWide
    ? partitionTyped<u64>(first, end, rowFlags, scratch)
    : partitionTyped<u32>(first, end, rowFlags, scratch);
}

function partitionTyped<Entry>(first: usize, end: usize, rowFlags: usize, scratch: usize): usize {
  const bits = rowBits;
  let keepCursor = first;
  let scratchCursor = scratch;
  for (let address = first; address < end; address += sizeof<Entry>()) {
    const entry = load<Entry>(address);
    const flaggedBytes = (<u32>load<u8>(rowFlags + loadRow<Entry>(address, bits))) << alignof<Entry>();
    store<Entry>(keepCursor, entry);
    store<Entry>(scratchCursor, entry);
    keepCursor += <u32>sizeof<Entry>() - flaggedBytes;
    scratchCursor += flaggedBytes;
  }
  memory.copy(keepCursor, scratch, scratchCursor - scratch);
  return keepCursor;
}
