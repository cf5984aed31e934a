/** A result stores no sequences, so they are read from its input files. */
import { existsSync } from 'node:fs';
import { resolve } from 'node:path';
import { InputError } from '../contract/common/failure.ts';
import type { FileFingerprint } from '../contract/data/files.ts';
import { getRecordId, getSequenceText, type Batch } from '../io/batch.ts';
import { countCommonSuffixSegments, createCandidateFinder } from '../io/moved-files.ts';
import { findStoredFile } from '../io/inputs.ts';
import { listFiles } from '../io/paths.ts';
import { readSample, type ReadOptions } from '../io/reads.ts';
import { requireClassifiedInfo } from './sample-calls.ts';
import type { StudySample } from './study.ts';

function createFileMismatchError(file: string, sample: string): InputError {
  return new InputError(`this is not the file that ${sample} was classified from, or it has changed since.`, {
    file,
  });
}

/**
 * Resolves each input file to its current path: its stored path or one in `moved`, matched by size and
 * then by path suffix.
 */
function locateInputFiles(fingerprints: FileFingerprint[], moved: string[]): Map<string, FileFingerprint> {
  const toStoredPaths = (path: string) => (existsSync(path) ? resolve(path) : (findStoredFile(path) ?? []));
  const findCandidates = createCandidateFinder(listFiles(moved.flatMap(toStoredPaths), () => true));
  const fingerprintByPath = new Map<string, FileFingerprint>();
  for (const file of fingerprints) {
    const candidates = [
      ...findCandidates(file),
      ...createCandidateFinder([file.path].flatMap(toStoredPaths))(file),
    ].filter((path) => !fingerprintByPath.has(path));
    const path =
      candidates.find((candidate) => countCommonSuffixSegments(candidate, file.path)) ?? candidates.at(0);
    if (path === undefined) {
      throw new InputError(
        'this read file has moved or changed. Locate it from any taxon’s Reads tab in the app, or give its new place with --moved.',
        { file: file.path },
      );
    }
    fingerprintByPath.set(path, file);
  }
  return fingerprintByPath;
}

/** Streams the sample's reads. Each file's CRC-32 is verified against the stored value at end of file. */
export function streamSourceReads(
  sample: StudySample,
  moved: string[],
  options: ReadOptions = {},
): AsyncGenerator<Batch> {
  const { lanes } = requireClassifiedInfo(sample);
  const files = locateInputFiles(lanes.flat(), moved);
  const paths = [...files.keys()];
  const onFile = ({ path, crc32 }: FileFingerprint) => {
    if (files.get(resolve(path))?.crc32 !== crc32) throw createFileMismatchError(path, sample.name);
  };
  return readSample({ lanes: lanes.map((lane) => paths.splice(0, lane.length)) }, { ...options, onFile });
}

/** Returns the sequences of all mates of `record`. Reading stops at that record. */
export async function readRecordSequences(
  sample: StudySample,
  moved: string[],
  record: number,
  id: string,
): Promise<string[]> {
  for await (const batch of streamSourceReads(sample, moved)) {
    const batchIndex = record - batch.first;
    if (batchIndex >= batch.count) continue;
    if (getRecordId(batch, batchIndex) !== id) break;
    return Array.from({ length: batch.mates }, (_, mate) =>
      getSequenceText(batch, batchIndex * batch.mates + mate),
    );
  }
  throw createFileMismatchError(requireClassifiedInfo(sample).lanes[0][0].path, sample.name);
}
