/**
 * A stream of items, each addressed to one spill column: u32 column | u32 payload size in bytes | payload.
 */

export const ITEM_HEADER_BYTES: usize = 8;

/** Writes an item header at `address` and returns the payload address. */
export function startItem(address: usize, column: u32, bytes: u32): usize {
  store<u32>(address, column);
  store<u32>(address, bytes, 4);
  return address + ITEM_HEADER_BYTES;
}

/** Replaces `count` u32 sizes with their exclusive prefix sums. */
export function toOffsets(sizes: usize, count: u32): void {
  for (let address = sizes, sum: u32 = 0; address < sizes + 4 * count; address += 4) {
    const size = load<u32>(address);
    store<u32>(address, sum);
    sum += size;
  }
}

/** Adds `amount` to the u32 at `counter` and returns its previous value. */
export function fetchAdd(counter: usize, amount: u32): u32 {
  const previous = load<u32>(counter);
  store<u32>(counter, previous + amount);
  return previous;
}

/**
 * Copies the payloads to `sorted`, stably sorted by column, and writes each column's end offset to `ends`.
 */
export function scatterItems(items: usize, end: usize, columnCount: u32, ends: usize, sorted: usize): void {
  memory.fill(ends, 0, 4 * columnCount);
  for (let address = items; address < end; address += ITEM_HEADER_BYTES + load<u32>(address, 4))
    fetchAdd(ends + 4 * load<u32>(address), load<u32>(address, 4));
  toOffsets(ends, columnCount);
  for (let address = items; address < end; address += ITEM_HEADER_BYTES + load<u32>(address, 4)) {
    const bytes = load<u32>(address, 4);
    const to = sorted + fetchAdd(ends + 4 * load<u32>(address), bytes);
    for (let byte: u32 = 0; byte < bytes; byte += 4)
      store<u32>(to + byte, load<u32>(address + byte, ITEM_HEADER_BYTES));
  }
}
