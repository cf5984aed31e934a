/** Compares stored results with the samples that a run requests again. */

import { resolve } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import { statSync } from 'node:fs';
import * as z from 'zod';
import { fileFingerprintSchema, type FileFingerprint, type Sample } from '../contract/data/files.ts';
import { findStoredFile, inputExists, isFileUnchanged } from '../io/inputs.ts';
import type { CountedSample } from './count-table.ts';
import type { StoredClassifier } from '../classifier/method.ts';
import {
  listRunResults,
  readCalls,
  readResult,
  readResultInfo,
  verifyCallsFile,
  type StoredResult,
} from '../classifier/stored-result.ts';
import type { ResultInfo } from '../contract/data/result.ts';
import type { ClassifySettings } from '../contract/jobs/classify.ts';
import { readDocuments } from '../storage/documents.ts';
import { describeRunDifferences, getInheritedSettings, type RunIdentity } from './run-settings.ts';
import { FORMAT_VERSION } from '../storage/format.ts';

const rawSettingsSchema = z.object({ settings: z.looseObject({}).default({}) });

/** Whether the result in `directory` is from before one of the options `keys`, or its default, existed. */
function predatesOptions(directory: string, keys: string[]): boolean {
  return readDocuments(directory, 'result', ({ version, readRequired }) => {
    const { settings } = readRequired('info', rawSettingsSchema);
    return version < FORMAT_VERSION || keys.some((key) => !(key in settings));
  });
}

/** Returns `settings`, with the legacy values of the run in `settings.out` if an earlier release began it. */
export function resolveResumedSettings(settings: ClassifySettings): ClassifySettings {
  const [first] = readRunInfos(settings.out);
  const inherited = first?.info.settings ? getInheritedSettings(first.info.settings, settings) : {};
  const keys = Object.keys(inherited);
  const isInherited =
    keys.length > 0 && readRunInfos(settings.out).some(({ directory }) => predatesOptions(directory, keys));
  return isInherited ? { ...settings, ...inherited } : settings;
}

/** Yields the provenance of each result of a run. An unreadable one is skipped, and reported with its sample. */
export function* readRunInfos(runDirectory: string): Generator<{ directory: string; info: ResultInfo }> {
  for (const directory of listRunResults(runDirectory)) {
    let info: ResultInfo;
    try {
      info = readResultInfo(directory);
    } catch {
      continue;
    }
    yield { directory, info };
  }
}

/** Judges by modification time and size, like a build tool. `path` may name a part of a file. */
function isUnmodifiedSince(created: string, path: string, { bytes }: FileFingerprint): boolean {
  const file = findStoredFile(path);
  if (!file) return false;
  const { size, mtimeMs } = statSync(file);
  return mtimeMs <= Date.parse(created) && (file !== resolve(path) || size === bytes);
}

/**
 * Whether the result was made from exactly these paths, and none has been modified since. A file that is
 * unavailable, as on a disconnected drive, does not invalidate a result.
 */
export function hasUnmodifiedPaths({ lanes = [], created }: ResultInfo, sample: Sample): boolean {
  const paths = lanes.map((lane) => lane.map(({ path }) => path));
  return (
    isDeepStrictEqual(paths, sample.lanes) &&
    lanes.flat().every((file) => !inputExists(file.path) || isUnmodifiedSince(created, file.path, file))
  );
}

/** `extended`: `sample` has every lane that was classified, unchanged, and more. */
export type ReadsComparison = 'same' | 'extended' | 'different';

/** Compares the files of `sample` by content with those that the result in `directory` was made from. */
export async function compareReads(
  directory: string,
  info: ResultInfo,
  sample: CountedSample,
): Promise<ReadsComparison> {
  if (info.imported || info.sample !== sample.name) return 'different';
  const table =
    info.settings.counts === undefined
      ? undefined
      : readDocuments(directory, 'result', (documents) =>
          documents.readOptional('countTable', fileFingerprintSchema),
        );
  if (table?.crc32 !== sample.counts?.table.crc32) return 'different';
  const isSameLane = async (paths: string[], fingerprints: FileFingerprint[]) => {
    if (paths.length !== fingerprints.length) return false;
    for (const [mate, path] of paths.entries())
      if (!(await isFileUnchanged(path, fingerprints[mate]))) return false;
    return true;
  };
  let matchedCount = 0;
  for (const lane of sample.lanes) {
    if (matchedCount < info.lanes.length && (await isSameLane(lane, info.lanes[matchedCount])))
      matchedCount++;
  }
  if (matchedCount < info.lanes.length) return 'different';
  return matchedCount === sample.lanes.length ? 'same' : 'extended';
}

/** Reads a result after checking every array of its calls. */
export function readVerifiedResult(directory: string, { info, taxonomy }: StoredClassifier): StoredResult {
  const result = readResult(directory, new Map([[info.id, taxonomy]]));
  verifyCallsFile(result);
  const blocks = readCalls(directory);
  while (!blocks.next().done);
  return result;
}

/**
 * Whether `directory` has the result that `identity` would give for `sample`. It does not read the
 * read files, so that it is quick on a login node.
 */
export function isResultUpToDate(directory: string, sample: Sample, identity: RunIdentity): boolean {
  try {
    const { info } = readResult(directory);
    const [paths, fingerprints] = [sample.lanes.flat(), info.lanes?.flat() ?? []];
    return (
      describeRunDifferences(info, identity).length === 0 &&
      paths.length === fingerprints.length &&
      paths.every((path, index) => isUnmodifiedSince(info.created, path, fingerprints[index]))
    );
  } catch {
    return false;
  }
}
