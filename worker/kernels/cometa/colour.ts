/**
 * Finds the distinct k-mers of one partition and their colours. A k-mer is stored at its first occurrence,
 * ordered by taxon and then position, so the output is independent of the partitioning.
 */
import { startItem, fetchAdd, toOffsets } from './items';
import { BIN_BITS, BIN_COUNT, COUNT_SHIFT, Window, WINDOW_BYTES } from './split';
import { k } from './tile';
import { getBaseMask, reverseComplement } from './words';

/** A set of taxa: `parent` plus `taxon`. Taxa arrive in ascending order, so equal sets share one node. */
@unmanaged
class Colour {
  parent: Colour;
  /** The most recent set derived from this one. */
  lastChild: Colour;
  taxon: u32;
  size: u32;
}

@unmanaged
class Kmer {
  canonical: u64;
  colour: Colour;
  /** 16 x window index + offset in the window. */
  origin: u32;
}

const COLOUR_BYTES: usize = offsetof<Colour>();
const KMER_BYTES: usize = offsetof<Kmer>();

let windows: usize = 0;
let order: usize = 0;
/** The end of each bin in `order`, followed by the k-mer count of each bin. */
let bins: usize = 0;
let nextColour: usize = 0;

function getWindow(index: u32): Window {
  return changetype<Window>(windows + WINDOW_BYTES * index);
}

function getKmerCount(window: Window): u32 {
  return (window.tailAndCount >> COUNT_SHIFT) + 1;
}

function getBinAddress(window: Window): usize {
  return bins + 4 * (window.positionAndBin & (BIN_COUNT - 1));
}

/** Sorts the windows by bin, taxon and position. `byTaxon` and `taxonEnds` are work buffers. */
export function sortWindows(
  windowsAddress: usize,
  count: u32,
  taxonCount: u32,
  orderAddress: usize,
  binsAddress: usize,
  byTaxon: usize,
  taxonEnds: usize,
): void {
  windows = windowsAddress;
  order = orderAddress;
  bins = binsAddress;
  memory.fill(taxonEnds, 0, 4 * taxonCount);
  memory.fill(bins, 0, 8 * BIN_COUNT);
  for (let index: u32 = 0; index < count; index++) {
    const window = getWindow(index);
    fetchAdd(taxonEnds + 4 * window.taxon, 1);
    fetchAdd(getBinAddress(window), 1);
    fetchAdd(getBinAddress(window) + 4 * BIN_COUNT, getKmerCount(window));
  }
  toOffsets(taxonEnds, taxonCount);
  toOffsets(bins, BIN_COUNT);
  for (let index: u32 = 0; index < count; index++) {
    store<u32>(byTaxon + 4 * fetchAdd(taxonEnds + 4 * getWindow(index).taxon, 1), index);
  }
  for (let i: u32 = 0; i < count; i++) {
    const index = load<u32>(byTaxon + 4 * i);
    store<u32>(order + 4 * fetchAdd(getBinAddress(getWindow(index)), 1), index);
  }
}

function allocateColour(parent: Colour, taxon: u32, size: u32): Colour {
  const colour = changetype<Colour>(nextColour);
  nextColour += COLOUR_BYTES;
  colour.parent = parent;
  colour.lastChild = colour;
  colour.taxon = taxon;
  colour.size = size;
  return colour;
}

function addTaxon(colour: Colour, taxon: u32): Colour {
  if (colour.taxon == taxon) return colour;
  if (colour.lastChild.taxon != taxon) colour.lastChild = allocateColour(colour, taxon, colour.size + 1);
  return colour.lastChild;
}

/**
 * Loads the windows [first, end) of `order` and their blocks into the cache. These loads are independent, so
 * their misses overlap. The result only keeps the compiler from removing them.
 */
function prefetchWindows(first: u32, end: u32, blocks: usize): u32 {
  let checksum: u32 = 0;
  for (let i = first; i < end; i++) {
    const index = load<u32>(order + 4 * i);
    checksum ^= (<u32>getWindow(index).bases) ^ getWindow(index).taxon ^ load<u32>(blocks + 4 * index);
  }
  return checksum;
}

/** Lists the distinct k-mers of the windows [first, end) of `order` at `kmers`, and returns their end. */
function collectDistinctKmers(
  first: u32,
  end: u32,
  slotBits: u32,
  slots: usize,
  kmers: usize,
  colours: usize,
): usize {
  memory.fill(slots, 0, 4 << slotBits);
  nextColour = colours;
  const empty = allocateColour(changetype<Colour>(colours), <u32>-1, 0);
  const mask = getBaseMask(k);
  const lastBase = <u64>(2 * k - 2);
  const lastSlot: u32 = (1 << slotBits) - 1;
  for (let i = first; i < end; i++) {
    const index = load<u32>(order + 4 * i);
    const window = getWindow(index);
    const taxon = window.taxon;
    const singleton = addTaxon(empty, taxon);
    let bases = window.bases;
    let remainingBases = <u64>window.tailAndCount;
    let reverse = reverseComplement(bases & mask, k);
    for (let origin = 16 * index, last = origin + getKmerCount(window); origin < last; origin++) {
      const canonical = min(bases & mask, reverse);
      let slot = <u32>((canonical * 0x9e3779b97f4a7c15) >> (64 - <u64>slotBits));
      let entry = load<usize>(slots + 4 * slot);
      while (entry && changetype<Kmer>(entry).canonical != canonical) {
        slot = (slot + 1) & lastSlot;
        entry = load<usize>(slots + 4 * slot);
      }
      if (entry) {
        changetype<Kmer>(entry).colour = addTaxon(changetype<Kmer>(entry).colour, taxon);
      } else {
        const kmer = changetype<Kmer>(kmers);
        kmer.canonical = canonical;
        kmer.colour = singleton;
        kmer.origin = origin;
        store<usize>(slots + 4 * slot, kmers);
        kmers += KMER_BYTES;
      }
      bases = (bases >> 2) | (remainingBases << 62);
      remainingBases >>= 2;
      reverse = ((reverse << 2) | (~(bases >> lastBase) & 3)) & mask;
    }
  }
  return kmers;
}

/**
 * Writes one item, addressed to its block, per run of stored k-mers with one colour:
 * u32 position * 16 + k-mer count - 1 | i32 taxon, or the negated taxon count followed by the taxa in
 * ascending order.
 */
function writeRuns(kmers: usize, end: usize, blocks: usize, items: usize): usize {
  while (kmers < end) {
    const origin = changetype<Kmer>(kmers).origin;
    let colour = changetype<Kmer>(kmers).colour;
    let count: u32 = 1;
    for (kmers += KMER_BYTES; kmers < end && (origin + count) & 15; kmers += KMER_BYTES, count++) {
      if (changetype<Kmer>(kmers).origin != origin + count || changetype<Kmer>(kmers).colour != colour) break;
    }
    const listedTaxonCount = colour.size == 1 ? 0 : colour.size;
    const run = startItem(items, load<u32>(blocks + 4 * (origin >> 4)), 8 + 4 * listedTaxonCount);
    store<u32>(run, 16 * ((getWindow(origin >> 4).positionAndBin >> BIN_BITS) + (origin & 15)) + count - 1);
    store<i32>(run, listedTaxonCount ? -listedTaxonCount : colour.taxon, 4);
    items = run + 8 + 4 * listedTaxonCount;
    for (let address = items - 4; address >= run + 8; address -= 4, colour = colour.parent)
      store<u32>(address, colour.taxon);
  }
  return items;
}

/**
 * Writes the runs of every bin and returns their end. `blocks` gives each window's block. `slots`, `kmers`
 * and `colours` need 16, 16 and 32 bytes per k-mer of the largest bin, plus one entry.
 */
export function colourBins(blocks: usize, slots: usize, kmers: usize, colours: usize, items: usize): usize {
  for (let bin = bins, first: u32 = 0; bin < bins + 4 * BIN_COUNT; bin += 4) {
    const end = load<u32>(bin);
    if (end == first) continue;
    store<u32>(slots, prefetchWindows(first, end, blocks));
    const slotBits = 33 - clz(load<u32>(bin, 4 * BIN_COUNT));
    items = writeRuns(
      kmers,
      collectDistinctKmers(first, end, slotBits, slots, kmers, colours),
      blocks,
      items,
    );
    first = end;
  }
  return items;
}
