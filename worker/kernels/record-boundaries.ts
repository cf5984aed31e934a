/**
 * Finds where records end without parsing them, so that other threads can parse ranges of whole records.
 * The 16 bytes at `end` must be line feeds.
 */
const TAB = 9;
const LINE_FEED = 10;
const CARRIAGE_RETURN = 13;
const SPACE = 32;
const PLUS = 43;
const GREATER = 62;
const AT = 64;

/** The number of records before the address that the last call returned. */
export let recordCount: u32 = 0;

/** Returns `end` + 1 for a line that ends in a carriage return alone. */
function findNextLine(address: usize, end: usize): usize {
  while (true) {
    const bytes = v128.load(address);
    const matches = i8x16.bitmask(
      v128.or(i8x16.eq(bytes, i8x16.splat(<i8>LINE_FEED)), i8x16.eq(bytes, i8x16.splat(<i8>CARRIAGE_RETURN))),
    );
    if (matches) {
      address += ctz(matches);
      if (load<u8>(address) == CARRIAGE_RETURN) address++;
      return (load<u8>(address) == LINE_FEED ? address : end) + 1;
    }
    address += 16;
  }
}

/** Returns the end of the four-line FASTQ record at `address`, or 0 if it is incomplete or has another layout. */
function skipFastqRecord(address: usize, end: usize): usize {
  if (load<u8>(address) != AT) return 0;
  const bases = findNextLine(address, end);
  if (bases >= end) return 0;
  const separator = findNextLine(bases, end);
  if (separator >= end || load<u8>(separator) != PLUS) return 0;
  const recordEnd = findNextLine(separator, end) + (separator - bases);
  return recordEnd <= end && load<u8>(recordEnd - 1) == LINE_FEED ? recordEnd : 0;
}

/** Returns the start of the next FASTA record, or 0 if it is not before `end`. */
function skipFastaRecord(address: usize, end: usize): usize {
  if (load<u8>(address) != GREATER) return 0;
  while ((address = findNextLine(address, end)) < end) {
    const firstByte = load<u8>(address);
    if (firstByte == GREATER) return address;
    // An indented line may be a header.
    if (firstByte == SPACE || firstByte == TAB) break;
  }
  return 0;
}

/** Returns the end of the longest run of at most `maxCount` whole records in [address, end). */
export function skipRecords(address: usize, end: usize, maxCount: u32, isFastq: bool): usize {
  let count: u32 = 0;
  for (; count < maxCount; count++) {
    const next = isFastq ? skipFastqRecord(address, end) : skipFastaRecord(address, end);
    if (!next) break;
    address = next;
  }
  recordCount = count;
  return address;
}
