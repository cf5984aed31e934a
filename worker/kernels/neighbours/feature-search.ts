/**
 * Counts the PC-mer features that a read shares with every reference entry.
 *
 * The index is a bit matrix in tiles of 512 entries. A tile has one 64-byte row for each indexed feature, so
 * a read costs one cache line per feature and tile. Entry e of a tile is bit (e >> 4) & 7 of byte 16 * (e >>
 * 7) + (e & 15), so that the vector lanes yield the counts in entry order.
 */
import { N } from '../reads/bases';

const TILE_ENTRIES: i32 = 512;
const ROW_SHIFT: u32 = 6;
/** Features that are not indexed write to row 0. Nothing writes to row 1. */
const EMPTY_ROW: u32 = 1;
/** More features than this do not change the top-ranked entries. */
const MAX_QUERY_FEATURES: i32 = 1000;
/** Bit n is the PC-mer bit of the letter whose low four bits are n: A 1, C 3, T 4, G 7. */
const PYRIMIDINES: u32 = (1 << 3) | (1 << 4);
const KETO: u32 = (1 << 7) | (1 << 4);

let k: i32 = 0;
let rowByFeature: usize = 0;
let tiles: usize = 0;
let tileBytes: usize = 0;
let entries: i32 = 0;
let taxa: usize = 0;
/** For each entry, one bit for each of 256 queries. */
let heldOut: usize = 0;
/** Scratch: the row offsets of one sequence (u32), and one tile's counts (u16). */
let rows: usize = 0;
let counts: usize = 0;

export function setIndex(
  kmerLength: i32,
  rowByFeatureAddress: usize,
  tilesAddress: usize,
  bytesPerTile: usize,
  entryCount: i32,
  taxaAddress: usize,
  heldOutAddress: usize,
  rowsAddress: usize,
  countsAddress: usize,
): void {
  k = kmerLength;
  rowByFeature = rowByFeatureAddress;
  tiles = tilesAddress;
  tileBytes = bytesPerTile;
  entries = entryCount;
  taxa = taxaAddress;
  heldOut = heldOutAddress;
  rows = rowsAddress;
  counts = countsAddress;
}

function appendRow(rowCount: i32, feature: u32): i32 {
  const row = <u32>load<u16>(rowByFeature + (feature << 1));
  store<u32>(rows + (rowCount << 2), row << ROW_SHIFT);
  return rowCount + i32(row != 0);
}

/**
 * Lists the rows of a sequence's features. A feature and its reverse complement share the row of the lower
 * index.
 */
function listRows(bases: usize, length: i32): i32 {
  const topBit = k - 1;
  const size: u32 = 1 << k;
  const mask = size - 1;
  let rowCount = 0;
  let ringBits: u32 = 0;
  let ketoBits: u32 = 0;
  let reverseRingBits: u32 = 0;
  let reverseKetoBits: u32 = 0;
  for (let offset = 0, run = 0; offset < length; offset++) {
    const letter = <u32>load<u8>(bases + offset);
    const pyrimidine = (PYRIMIDINES >> (letter & 15)) & 1;
    const keto = (KETO >> (letter & 15)) & 1;
    ringBits = (ringBits >> 1) | (pyrimidine << topBit);
    ketoBits = (ketoBits >> 1) | (keto << topBit);
    reverseRingBits = ((reverseRingBits << 1) | (pyrimidine ^ 1)) & mask;
    reverseKetoBits = ((reverseKetoBits << 1) | (keto ^ 1)) & mask;
    run = letter == <u32>N ? 0 : run + 1;
    if (run < k) continue;
    rowCount = appendRow(rowCount, min(ringBits, reverseRingBits));
    rowCount = appendRow(rowCount, size + min(ketoBits, reverseKetoBits));
    // A base is weak when its other two bits agree.
    rowCount = appendRow(
      rowCount,
      2 * size + min(ringBits ^ ketoBits ^ mask, reverseRingBits ^ reverseKetoBits ^ mask),
    );
  }
  return rowCount;
}

export function indexEntry(entry: i32, bases: usize, length: i32): void {
  const index = entry % TILE_ENTRIES;
  const column = tiles + <usize>(entry / TILE_ENTRIES) * tileBytes + ((index >> 7) << 4) + (index & 15);
  const bit: i32 = 1 << ((index >> 4) & 7);
  for (let i = listRows(bases, length) - 1; i >= 0; i--) {
    const byte = column + load<u32>(rows + (i << 2));
    store<u8>(byte, (<i32>load<u8>(byte)) | bit);
  }
}

function computeMajority(a: v128, b: v128, c: v128): v128 {
  return v128.or(v128.and(a, b), v128.and(v128.xor(a, b), c));
}

function computeParity(a: v128, b: v128, c: v128): v128 {
  return v128.xor(v128.xor(a, b), c);
}

/** Counts the set bits of 128 entries over the listed rows, eight rows at a time by carry-save adders. */
function countColumn(column: usize, first: usize, rowCount: i32, output: usize): void {
  const low = i8x16.splat(1);
  const lowOfNibbles = i8x16.splat(0x11);
  const nibble = i8x16.splat(15);
  let ones = i8x16.splat(0);
  let twos = ones;
  let fours = ones;
  // The eights accumulate in nibbles, which are flushed to the bytes at the end of `counts` before they can
  // overflow.
  const eightsAddress = counts + 2 * TILE_ENTRIES;
  memory.fill(eightsAddress, 0, 128);
  for (let list = first, end = first + (rowCount << 2); list < end;) {
    let nibbles0 = i8x16.splat(0);
    let nibbles1 = nibbles0;
    let nibbles2 = nibbles0;
    let nibbles3 = nibbles0;
    for (const stop = min(end, list + 15 * 32); list < stop; list += 32) {
      let a = v128.load(column + load<u32>(list));
      let b = v128.load(column + load<u32>(list, 4));
      let carryA = computeMajority(a, b, ones);
      ones = computeParity(a, b, ones);
      a = v128.load(column + load<u32>(list, 8));
      b = v128.load(column + load<u32>(list, 12));
      let carryB = computeMajority(a, b, ones);
      ones = computeParity(a, b, ones);
      const foursA = computeMajority(carryA, carryB, twos);
      twos = computeParity(carryA, carryB, twos);
      a = v128.load(column + load<u32>(list, 16));
      b = v128.load(column + load<u32>(list, 20));
      carryA = computeMajority(a, b, ones);
      ones = computeParity(a, b, ones);
      a = v128.load(column + load<u32>(list, 24));
      b = v128.load(column + load<u32>(list, 28));
      carryB = computeMajority(a, b, ones);
      ones = computeParity(a, b, ones);
      const foursB = computeMajority(carryA, carryB, twos);
      twos = computeParity(carryA, carryB, twos);
      const eights = computeMajority(foursA, foursB, fours);
      fours = computeParity(foursA, foursB, fours);
      nibbles0 = i8x16.add(nibbles0, v128.and(eights, lowOfNibbles));
      nibbles1 = i8x16.add(nibbles1, v128.and(i16x8.shr_u(eights, 1), lowOfNibbles));
      nibbles2 = i8x16.add(nibbles2, v128.and(i16x8.shr_u(eights, 2), lowOfNibbles));
      nibbles3 = i8x16.add(nibbles3, v128.and(i16x8.shr_u(eights, 3), lowOfNibbles));
    }
    for (let bit = 0; bit < 4; bit++) {
      const nibbles = bit == 0 ? nibbles0 : bit == 1 ? nibbles1 : bit == 2 ? nibbles2 : nibbles3;
      const offset = eightsAddress + (bit << 4);
      v128.store(offset, i8x16.add(v128.load(offset), v128.and(nibbles, nibble)));
      v128.store(offset, i8x16.add(v128.load(offset, 64), v128.and(i16x8.shr_u(nibbles, 4), nibble)), 64);
    }
  }
  for (let bit = 0; bit < 8; bit++, output += 32) {
    const rest = v128.or(
      v128.and(ones, low),
      v128.or(i16x8.shl(v128.and(twos, low), 1), i16x8.shl(v128.and(fours, low), 2)),
    );
    const eights = v128.load(eightsAddress + (bit << 4));
    v128.store(
      output,
      v128.or(i16x8.shl(i16x8.extend_low_i8x16_u(eights), 3), i16x8.extend_low_i8x16_u(rest)),
    );
    v128.store(
      output,
      v128.or(i16x8.shl(i16x8.extend_high_i8x16_u(eights), 3), i16x8.extend_high_i8x16_u(rest)),
      16,
    );
    ones = i16x8.shr_u(ones, 1);
    twos = i16x8.shr_u(twos, 1);
    fours = i16x8.shr_u(fours, 1);
  }
}

/** A ranking element: entry, count and taxon, an i32 each. */
const RANKING_ENTRY_BYTES: i32 = 12;

/**
 * Inserts an entry into the ranking, evicting the last of its taxon if that has `maxPerTaxon` entries.
 * Returns the new size.
 */
function insertIntoRanking(
  ranking: usize,
  size: i32,
  maxCandidates: i32,
  maxPerTaxon: i32,
  entry: i32,
  count: i32,
): i32 {
  const taxon = load<i32>(taxa + (entry << 2));
  let evictedIndex = min(size, maxCandidates - 1);
  let sameTaxonCount = 0;
  for (let index = 0; index < size; index++) {
    sameTaxonCount += i32(load<i32>(ranking + index * RANKING_ENTRY_BYTES, 8) == taxon);
    if (sameTaxonCount < maxPerTaxon) continue;
    if (load<i32>(ranking + index * RANKING_ENTRY_BYTES, 4) >= count) return size;
    evictedIndex = index;
    break;
  }
  let offset = ranking + evictedIndex * RANKING_ENTRY_BYTES;
  for (
    ;
    offset > ranking && load<i32>(offset - RANKING_ENTRY_BYTES, 4) < count;
    offset -= RANKING_ENTRY_BYTES
  ) {
    store<u64>(offset, load<u64>(offset - RANKING_ENTRY_BYTES));
    store<i32>(offset, load<i32>(offset - RANKING_ENTRY_BYTES, 8), 8);
  }
  store<i32>(offset, entry);
  store<i32>(offset, count, 4);
  store<i32>(offset, taxon, 8);
  return max(size, evictedIndex + 1);
}

/** Query layout: row count, ranking size, minimum count for insertion, the ranking, and the rows. */
const RANKING_OFFSET: usize = 16;

function getQueryRows(query: usize, maxCandidates: i32): usize {
  return query + RANKING_OFFSET + maxCandidates * RANKING_ENTRY_BYTES;
}

/** Initialises a read's search for `maxCandidates` entries. With `length` 0 it finds none. */
export function startQuery(query: usize, maxCandidates: i32, bases: usize, length: i32): void {
  const totalRowCount = listRows(bases, length);
  const queryRows = getQueryRows(query, maxCandidates);
  let rowCount = min(totalRowCount, MAX_QUERY_FEATURES);
  for (let i = 0; i < rowCount; i++)
    store<u32>(queryRows + (i << 2), load<u32>(rows + (((i * totalRowCount) / rowCount) << 2)));
  while (rowCount & 7) store<u32>(queryRows + (rowCount++ << 2), EMPTY_ROW << ROW_SHIFT);
  store<i32>(query, rowCount);
  store<u64>(query, 0, 4);
}

function searchTile(
  query: usize,
  queryIndex: i32,
  tile: usize,
  first: i32,
  maxCandidates: i32,
  maxPerTaxon: i32,
): void {
  const ranking = query + RANKING_OFFSET;
  const tileEntryCount = min(TILE_ENTRIES, entries - first);
  for (let part = 0; part << 7 < tileEntryCount; part++)
    countColumn(
      tile + (part << 4),
      getQueryRows(query, maxCandidates),
      load<i32>(query),
      counts + (part << 8),
    );
  let size = load<i32>(query, 4);
  let minCount = load<i32>(query, 8);
  for (let index = 0; index < tileEntryCount; index += 8) {
    let laneMask = i16x8.bitmask(i16x8.gt_s(v128.load(counts + (index << 1)), i16x8.splat(<i16>minCount)));
    for (; laneMask; laneMask &= laneMask - 1) {
      const offset = index + ctz(laneMask);
      const count = <i32>load<u16>(counts + (offset << 1));
      if (count <= minCount) continue;
      if ((load<u8>(heldOut + ((first + offset) << 5) + (queryIndex >> 3)) >> (<u8>(queryIndex & 7))) & 1)
        continue;
      size = insertIntoRanking(ranking, size, maxCandidates, maxPerTaxon, first + offset, count);
      if (size == maxCandidates) minCount = load<i32>(ranking + (maxCandidates - 1) * RANKING_ENTRY_BYTES, 4);
    }
  }
  store<i32>(query, size, 4);
  store<i32>(query, minCount, 8);
}

/**
 * For each query, ranks the entries that share the most features with its read, best first. Reads of one gene
 * access mostly the same rows, so all queries search a tile while it is in the cache.
 */
export function rankEntries(
  queries: usize,
  end: usize,
  queryBytes: usize,
  maxCandidates: i32,
  maxPerTaxon: i32,
): void {
  for (let first = 0, tile = tiles; first < entries; first += TILE_ENTRIES, tile += tileBytes) {
    for (let query = queries, queryIndex = 0; query < end; query += queryBytes, queryIndex++)
      if (load<i32>(query)) searchTile(query, queryIndex, tile, first, maxCandidates, maxPerTaxon);
  }
}
