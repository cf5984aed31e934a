/** Finds files that repeat the reads of other files: copies, and concatenations beside their parts. */
import { basename } from 'node:path';
import { InputError } from '../../contract/common/failure.ts';
import { sum } from '../../contract/common/numbers.ts';
import { getRecordId, getSequenceText } from '../batch.ts';
import { computeCrc32 } from '../checksum.ts';
import { findContainingArchive } from '../inputs.ts';
import { readRawTail } from '../paths.ts';
import { readSequences } from '../reads.ts';
import { hasGenericIds } from './headers.ts';
import type { LaneGroup } from './naming-schemes.ts';
import type { Lane, ReadFile } from './read-files.ts';

const KEY_BASE_COUNT = 30;
/** A file must be this much larger than a sample's only file to be checked as a concatenation of samples. */
const MIN_CONCATENATION_RATIO = 1.2;
const MAX_CONCATENATION_CANDIDATES = 3;

const createReadKey = (id: string, bases: string) =>
  `${id} ${bases.slice(0, KEY_BASE_COUNT).replaceAll('U', 'T')}`;

/** Identifies a file's first read. */
function getFirstReadKey({ records: [record] }: ReadFile): string | undefined {
  return record && createReadKey(record.id, record.bases);
}

function groupByFirstRead<Item>(
  items: Item[],
  getFile: (item: Item) => ReadFile,
): Map<string | undefined, Item[]> {
  const groups = Map.groupBy(items, (item) => getFirstReadKey(getFile(item)));
  groups.delete(undefined);
  return groups;
}

/** Returns the uncompressed size modulo 2^32 if it is known without decompressing the file, or NaN. */
function getContentSize({ path, bytes, encoding }: ReadFile): number {
  if (encoding === 'text') return bytes;
  // The last four bytes of gzip are the size of its last member, which is 0 in BGZF.
  return (!findContainingArchive(path) && readRawTail(path, 4).readUInt32LE()) || NaN;
}

function haveSameSize(file: ReadFile, parts: ReadFile[]): boolean {
  if (
    parts.every(({ encoding }) => encoding === file.encoding) &&
    file.bytes === sum(parts.map(({ bytes }) => bytes))
  )
    return true;
  return getContentSize(file) % 2 ** 32 === sum(parts.map(getContentSize)) % 2 ** 32;
}

/** Resolves to undefined if `read` finds invalid input, which is reported when the sample is read. */
async function tryReading<Result>(read: () => Promise<Result>): Promise<Result | undefined> {
  try {
    return await read();
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
  }
}

/** Reads a whole file. `previousCrc` is continued with its bases. */
async function digestReads(
  { path }: ReadFile,
  previousCrc = 0,
): Promise<{ recordCount: number; crc: number }> {
  let [recordCount, crc] = [0, previousCrc];
  for await (const { count, bases } of readSequences(path)) {
    recordCount += count;
    crc = computeCrc32(bases, crc);
  }
  return { recordCount, crc };
}

async function haveSameReads(a: ReadFile, b: ReadFile): Promise<boolean> {
  const isSameSize = haveSameSize(a, [b]);
  if (isSameSize && !hasGenericIds(a)) return true;
  // Trimmed reads in another directory often keep their file names, and are too large to compare.
  if (!isSameSize && a.directory !== b.directory && a.encoding === b.encoding) return false;
  return !!(await tryReading(async () => (await digestReads(a)).crc === (await digestReads(b)).crc));
}

/** Maps each copy to the file of the same stem that is used instead. */
export async function findCopies(files: ReadFile[]): Promise<Map<ReadFile, ReadFile>> {
  const copies = new Map<ReadFile, ReadFile>();
  // Preferring files outside archives keeps mates together.
  const getCost = ({ path }: ReadFile) => +!!findContainingArchive(path);
  const getVersionKey = ({ stem, records }: ReadFile) => `${records[0].qualities === undefined} ${stem}`;
  for (const sameStart of groupByFirstRead(files, (file) => file).values()) {
    for (const sameStem of Map.groupBy(sameStart, getVersionKey).values()) {
      if (sameStem.length === 1) continue;
      const [original, ...others] = sameStem.sort((a, b) => getCost(a) - getCost(b));
      for (const other of others) if (await haveSameReads(original, other)) copies.set(other, original);
    }
  }
  return copies;
}

/** Tests whether `whole` is exactly two or more of the files that `findPart` returns, in any order. */
async function isConcatenation(
  whole: ReadFile,
  findPart: (key: string) => ReadFile | undefined,
): Promise<boolean> {
  let [nextPartIndex, partCount, partsCrc, wholeCrc, recordCount] = [0, 0, 0, 0, 0];
  for await (const batch of readSequences(whole.path)) {
    recordCount += batch.count;
    wholeCrc = computeCrc32(batch.bases, wholeCrc);
    while (nextPartIndex < recordCount) {
      const index = nextPartIndex - batch.first;
      const part = findPart(createReadKey(getRecordId(batch, index), getSequenceText(batch, index)));
      if (!part) return false;
      const digest = await digestReads(part, partsCrc);
      [nextPartIndex, partCount, partsCrc] = [nextPartIndex + digest.recordCount, partCount + 1, digest.crc];
    }
  }
  return partCount > 1 && nextPartIndex === recordCount && partsCrc === wholeCrc;
}

function haveSameFirstRecords(a: ReadFile, b: ReadFile): boolean {
  return a.records
    .slice(1, b.records.length)
    .every(({ bases }, index) => bases === b.records[index + 1].bases);
}

/**
 * Returns the lanes whose reads are all in other lanes, with the reason. Sets the `ambiguity` of a group
 * whose lanes overlap in any other way.
 */
export async function findRedundantLanes(
  groups: LaneGroup[],
  warn: (message: string) => void,
): Promise<Map<Lane, string>> {
  const groupByLane = new Map(groups.flatMap((group) => group.lanes.map((lane) => [lane, group])));
  const getFile = ({ files }: Lane) => files[0];
  const lanesByFirstRead = groupByFirstRead([...groupByLane.keys()], getFile);
  const redundantLanes = new Map<Lane, string>();

  async function isJoinedLane(whole: Lane, firstPart: Lane): Promise<boolean> {
    const isUsable = (lane: Lane) =>
      lane !== whole && !redundantLanes.has(lane) && lane.files.length === whole.files.length;
    const [wholeFile, firstFile] = [whole, firstPart].map(getFile);
    if (!isUsable(firstPart) || !haveSameFirstRecords(wholeFile, firstFile)) return false;
    const parts = groupByLane.get(firstPart)!.lanes.filter(isUsable).map(getFile);
    if (parts.length > 1 && !hasGenericIds(wholeFile) && haveSameSize(wholeFile, parts)) return true;
    const minBytes = firstFile.bytes * (parts.length === 1 ? MIN_CONCATENATION_RATIO : 1);
    if (wholeFile.encoding === firstFile.encoding && wholeFile.bytes <= minBytes) return false;
    const usedLanes = new Set<Lane>();
    const findPart = (key: string) => {
      const lane = lanesByFirstRead
        .get(key)
        ?.find((candidate) => isUsable(candidate) && !usedLanes.has(candidate));
      return lane && usedLanes.add(lane) && getFile(lane);
    };
    return !!(await tryReading(() => isConcatenation(wholeFile, findPart)));
  }

  for (const lanes of lanesByFirstRead.values()) {
    if (lanes.length === 1) continue;
    const remaining = lanes.toSorted((a, b) => getFile(b).bytes - getFile(a).bytes);
    // With different compression, the concatenation need not be the largest file.
    for (const whole of remaining.slice(0, MAX_CONCATENATION_CANDIDATES)) {
      const firstPart = remaining.findLast((lane) => lane !== whole);
      if (!firstPart || !(await isJoinedLane(whole, firstPart))) continue;
      remaining.splice(remaining.indexOf(whole), 1);
      redundantLanes.set(
        whole,
        `a concatenation of ${basename(getFile(firstPart).path)} and other files, whose reads are counted once`,
      );
    }
    if (remaining.length === 1 || hasGenericIds(getFile(lanes[0]))) continue;
    const formatNames = (subset: Lane[]) =>
      subset
        .slice(0, 3)
        .map((lane) => getFile(lane).path)
        .join(' and ');
    const lanesByGroup = Map.groupBy(remaining, (lane) => groupByLane.get(lane)!);
    for (const [group, [original, ...others]] of lanesByGroup) {
      for (const other of others) {
        if (await haveSameReads(getFile(original), getFile(other)))
          redundantLanes.set(other, `the same reads as ${basename(getFile(original).path)}`);
        else
          group.ambiguity = `${formatNames([original, other])} start with the same read but differ later, so using both would count reads twice.`;
      }
    }
    if (lanesByGroup.size > 1)
      warn(
        `${formatNames(remaining)} start with the same read. They are separate samples, but may be versions of one.`,
      );
  }
  return redundantLanes;
}
