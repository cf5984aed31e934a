/**
 * Scans FASTA or FASTQ in one pass that validates every byte and copies bases, qualities, ids and headers to
 * one column each. The scan can suspend after any byte and resume with the next chunk, so record length is
 * unbounded. Copies move 16 bytes at a time and may write past a column's end; the next copy overwrites the
 * excess.
 */

// Parser states: the part of a record that the next byte belongs to.
const BETWEEN = 0;
const BEFORE_ID = 1;
const ID = 2;
const DESCRIPTION = 3;
const BASES = 4;
const PLUS_LINE = 5;
const QUALITY = 6;

// Error codes, in the order of ERROR_KINDS in io/scan-errors.ts.
const NO_HEADER = 1;
const BAD_BASE = 2;
const BAD_QUALITY = 3;
const QUALITY_LENGTH = 4;
const BINARY = 5;
const LONG_HEADER = 6;
const LONG_SEQUENCE = 7;
const TRUNCATED = 8;

const TAB = 9;
const LF = 10;
const CR = 13;
const SPACE = 32;
const PLUS = 43;
const DASH = 45;
const DOT = 46;
const GREATER = 62;
const AT = 64;
const LETTER_A = 65;
const LETTER_N = 78;
const LETTER_X = 88;
const PHRED_OFFSET = 33;
const MAX_PHRED = 93;
const MIN_WRAP_WIDTH: u32 = 10;
/** Bit i is set where letter i of the alphabet is one of B D H K M R S V W Y. */
const AMBIGUITY_CODES = 0x166148a;

/** End offset of each output column. `lengths` has three u32 per complete record: bases, id and header. */
export let bases: usize = 0;
export let qualities: usize = 0;
export let ids: usize = 0;
export let headers: usize = 0;
export let lengths: usize = 0;
export let qualitySum: f64 = 0;
/** In FASTQ a gap has a quality, so it stays in the column as a dash, and is counted here. */
export let gaps: u32 = 0;
/** `>` or `@`, once the first header has been seen. */
export let marker: u32 = 0;
export let fault: u32 = 0;

let state = BETWEEN;
let atLineStart = true;
let maxBaseCount: u32 = 0;
let maxHeaderLength: u32 = 0;
// Counters of the current record.
let baseCount: u32 = 0;
let qualityCount: u32 = 0;
let idLength: u32 = 0;
let headerLength: u32 = 0;
let baseLineCount: u32 = 0;
/** `qualityCount` at the last line end, and the length of the first quality line. */
let qualityLineStart: u32 = 0;
let qualityLineWidth: u32 = 0;

export function resetScanner(baseLimit: u32, headerLimit: u32): void {
  maxBaseCount = baseLimit;
  maxHeaderLength = headerLimit;
  state = BETWEEN;
  marker = fault = gaps = 0;
}

export function setOutputOffsets(
  basesOffset: usize,
  qualitiesOffset: usize,
  idsOffset: usize,
  headersOffset: usize,
  lengthsOffset: usize,
): void {
  bases = basesOffset;
  qualities = qualitiesOffset;
  ids = idsOffset;
  headers = headersOffset;
  lengths = lengthsOffset;
  qualitySum = 0;
}

/**
 * Scans up to `endOffset`, which must hold a zero byte. Returns `endOffset`, or the offset of the invalid
 * byte.
 */
export function scanChunk(offset: usize, endOffset: usize): usize {
  // States are tested in record order, so one iteration parses one unwrapped record.
  while (offset < endOffset && !fault) {
    if (state == BETWEEN) offset = inline.always(findHeader(offset, endOffset));
    if (state == BEFORE_ID) offset = inline.always(skipBlanks(offset, endOffset));
    if (state == ID) offset = inline.always(copyId(offset, endOffset));
    if (state == DESCRIPTION) offset = inline.always(copyDescription(offset, endOffset));
    if (state == BASES) offset = inline.always(copyBases(offset, endOffset));
    if (state == PLUS_LINE) offset = inline.always(skipPlusLine(offset, endOffset));
    if (state == QUALITY) offset = inline.always(copyQualities(offset, endOffset));
  }
  return offset;
}

/** Completes the last record at end of file, or sets an error code. */
export function finishScan(): void {
  if (state == BETWEEN) return;
  if (marker == GREATER || (state >= PLUS_LINE && qualityCount == baseCount)) endRecord();
  else fault = qualityCount > baseCount ? QUALITY_LENGTH : TRUNCATED;
}

/** Writes the running sums of one field of `lengths` after the zero at `starts`. */
export function accumulateLengths(length: usize, recordCount: u32, starts: usize): void {
  let sum: u32 = 0;
  for (const end = starts + 4 * recordCount; starts < end; starts += 4, length += 12)
    store<u32>(starts, (sum += load<u32>(length)), 4);
}

function isLineEnd(byte: u32): bool {
  return byte == LF || byte == CR;
}

function isBlank(byte: u32): bool {
  return byte == SPACE || byte == TAB;
}

/** Returns the index of the first set lane of `mask`, or 16 if none is set. */
function findFirstSetLane(mask: v128): u32 {
  return ctz(i8x16.bitmask(mask) | 0x10000);
}

function endRecord(): void {
  store<u32>(lengths, baseCount);
  store<u32>(lengths, idLength, 4);
  store<u32>(lengths, headerLength, 8);
  lengths += 12;
  state = BETWEEN;
}

function findHeader(offset: usize, endOffset: usize): usize {
  let byte: u32 = load<u8>(offset);
  while (isLineEnd(byte) || isBlank(byte)) byte = load<u8>(++offset);
  if (offset == endOffset) return offset;
  if (!marker && (byte == GREATER || byte == AT)) marker = byte;
  if (!marker || byte != marker) {
    fault = NO_HEADER;
    return offset;
  }
  baseCount = qualityCount = idLength = headerLength = baseLineCount = qualityLineStart = 0;
  state = BEFORE_ID;
  return offset + 1;
}

function skipBlanks(offset: usize, endOffset: usize): usize {
  while (isBlank(load<u8>(offset))) offset++;
  if (offset < endOffset) state = ID;
  return offset;
}

function copyId(offset: usize, endOffset: usize): usize {
  let length: u32 = 0;
  let step: u32;
  do {
    const bytes = v128.load(offset + length);
    v128.store(ids + length, bytes);
    v128.store(headers + length, bytes);
    step = findFirstSetLane(i8x16.le_u(bytes, i8x16.splat(<i8>SPACE)));
    length += step;
  } while (step == 16);
  ids += length;
  headers += length;
  idLength += length;
  headerLength += length;
  if (headerLength > maxHeaderLength) fault = LONG_HEADER;
  else if (offset + length < endOffset) state = DESCRIPTION;
  return offset + length;
}

/**
 * Copies the rest of a line to the end of the header column without advancing the column. Returns its length.
 */
function copyLine(offset: usize): u32 {
  let length: u32 = 0;
  while (true) {
    const bytes = v128.load(offset + length);
    v128.store(headers + length, bytes);
    const step = findFirstSetLane(i8x16.le_u(bytes, i8x16.splat(<i8>CR)));
    length += step;
    if (step == 16) continue;
    const byte: u32 = load<u8>(offset + length);
    if (!byte || isLineEnd(byte)) return length;
    length++;
  }
}

function copyDescription(offset: usize, endOffset: usize): usize {
  if (!isLineEnd(load<u8>(offset))) {
    const length = copyLine(offset);
    offset += length;
    headers += length;
    headerLength += length;
    if (headerLength > maxHeaderLength) fault = LONG_HEADER;
    else if (offset < endOffset && !load<u8>(offset)) fault = BINARY;
    if (fault || offset == endOffset) return offset;
  }
  state = BASES;
  atLineStart = true;
  return offset + 1;
}

function copyBases(offset: usize, endOffset: usize): usize {
  // A, C, T, U, G and N differ in their low four bits, which index these tables.
  const accepted = i8x16(-1, 65, -1, 67, 84, 85, -1, 71, -1, -1, -1, -1, -1, -1, 78, -1);
  const normalized = i8x16(0, 65, 0, 67, 84, 84, 0, 71, 0, 0, 0, 0, 0, 0, 78, 0);
  let outputOffset = bases;
  let nextState = BASES;
  let lineStart = atLineStart;
  while (true) {
    const startOffset = offset;
    while (true) {
      const bytes = v128.load(offset);
      const lowNibbles = v128.and(bytes, i8x16.splat(15));
      v128.store(outputOffset, i8x16.swizzle(normalized, lowNibbles));
      const standardBaseMask = i8x16.bitmask(
        i8x16.eq(i8x16.swizzle(accepted, lowNibbles), v128.and(bytes, i8x16.splat(-33))),
      );
      if (standardBaseMask != 0xffff) {
        offset += ctz(~standardBaseMask);
        outputOffset += ctz(~standardBaseMask);
        break;
      }
      offset += 16;
      outputOffset += 16;
    }
    if (offset > startOffset) lineStart = false;
    if (offset == endOffset) break;
    let byte: u32 = load<u8>(offset);
    if (isLineEnd(byte)) {
      baseLineCount += u32(!lineStart);
      lineStart = true;
      byte = load<u8>(++offset);
      if (byte != PLUS && byte != GREATER) continue;
    }
    if (lineStart && byte == (marker == AT ? PLUS : GREATER)) {
      nextState = marker == AT ? PLUS_LINE : BETWEEN;
      break;
    }
    offset++;
    if (isBlank(byte)) continue;
    lineStart = false;
    const upper = byte & ~32;
    if (byte == DASH || byte == DOT) {
      if (marker == AT) {
        store<u8>(outputOffset++, DASH);
        gaps++;
      } else while (load<u8>(offset) == byte) offset++;
    } else if (upper == LETTER_X) {
      store<u8>(outputOffset++, LETTER_N);
    } else if (upper - LETTER_A < 26 && (AMBIGUITY_CODES >> (upper - LETTER_A)) & 1) {
      store<u8>(outputOffset++, upper);
    } else {
      fault = BAD_BASE;
      offset--;
      break;
    }
  }
  baseCount += <u32>(outputOffset - bases);
  bases = outputOffset;
  atLineStart = lineStart;
  if (baseCount > maxBaseCount) fault = LONG_SEQUENCE;
  else if (nextState == BETWEEN) endRecord();
  else state = nextState;
  return offset;
}

function skipPlusLine(offset: usize, endOffset: usize): usize {
  offset += load<u16>(offset) == (PLUS | (LF << 8)) ? 1 : copyLine(offset);
  if (offset == endOffset) return offset;
  if (!load<u8>(offset)) {
    fault = BINARY;
    return offset;
  }
  if (baseCount) state = QUALITY;
  else endRecord();
  return offset + 1;
}

function sumByteGroups(bytes: v128): v128 {
  return i32x4.extadd_pairwise_i16x8_u(i16x8.extadd_pairwise_i8x16_u(bytes));
}

/**
 * Under unwrapped bases, every quality line but the last must have the first line's width. Otherwise a short
 * quality line could consume the next record.
 */
function isRegularQualityLine(): bool {
  const length = qualityCount - qualityLineStart;
  if (!qualityLineStart) qualityLineWidth = length;
  qualityLineStart = qualityCount;
  return qualityCount == baseCount
    ? length <= qualityLineWidth
    : length == qualityLineWidth && length >= MIN_WRAP_WIDTH;
}

function copyQualities(offset: usize, endOffset: usize): usize {
  const startOffset = offset;
  let outputOffset = qualities;
  let sums = i32x4.splat(0);
  while (true) {
    const bytes = v128.load(offset);
    v128.store(outputOffset, bytes);
    const scores = i8x16.sub(bytes, i8x16.splat(<i8>PHRED_OFFSET));
    const validMask = i8x16.bitmask(i8x16.le_u(scores, i8x16.splat(<i8>MAX_PHRED)));
    if (validMask != 0xffff) {
      const lanes = i8x16(0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15);
      sums = i32x4.add(
        sums,
        sumByteGroups(v128.and(scores, i8x16.lt_s(lanes, i8x16.splat(<i8>ctz(~validMask))))),
      );
      offset += ctz(~validMask);
      break;
    }
    sums = i32x4.add(sums, sumByteGroups(scores));
    offset += 16;
    outputOffset += 16;
  }
  qualities += offset - startOffset;
  qualityCount += <u32>(offset - startOffset);
  qualitySum += <f64>(
    (i32x4.extract_lane(sums, 0) +
      i32x4.extract_lane(sums, 1) +
      i32x4.extract_lane(sums, 2) +
      i32x4.extract_lane(sums, 3))
  );
  const byte: u32 = load<u8>(offset);
  if (qualityCount > baseCount) fault = QUALITY_LENGTH;
  else if (offset == endOffset) return offset;
  else if (!isLineEnd(byte)) fault = isBlank(byte) ? 0 : BAD_QUALITY;
  else if (qualityCount > qualityLineStart && baseLineCount == 1 && !isRegularQualityLine())
    fault = QUALITY_LENGTH;
  else if (qualityCount == baseCount) endRecord();
  return fault ? offset : offset + 1;
}
