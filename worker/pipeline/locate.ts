import { globSync } from 'node:fs';
import { basename, join } from 'node:path';
import { isFileUnchanged } from '../io/inputs.ts';
import type { FileFingerprint } from '../contract/data/files.ts';
import type { LocateOutcome, LocateParams } from '../contract/jobs/locate.ts';
import { getRange } from '../contract/common/numbers.ts';
import {
  countCommonSuffixSegments,
  createCandidateFinder,
  createNestedPathFinder,
  getReversedSegments,
} from '../io/moved-files.ts';
import { isDatabaseFile, isHidden } from '../io/paths.ts';
import type { Reporter } from '../runtime/context.ts';
import { findResults, readResultInfo } from '../classifier/stored-result.ts';

const getFileName = (path: string) => getReversedSegments(path)[0];

/** Returns the candidate with the longest common suffix with `path`, or undefined on a tie. */
function findClosestPath(path: string, candidates: string[] = []): string | undefined {
  const scores = candidates.map((candidate) => countCommonSuffixSegments(path, candidate));
  const [, maxScore] = getRange(scores);
  const best = candidates.filter((_, index) => scores[index] === maxScore);
  return best.length === 1 ? best[0] : undefined;
}

/**
 * Matches files by name, and files of the same name by their parent directories. Ambiguous files are left
 * unmatched.
 */
function findByName(missingPaths: string[], existingPaths: string[]): LocateOutcome['moves'] {
  const existingByName = Map.groupBy(existingPaths, getFileName);
  return [...Map.groupBy(missingPaths, getFileName)].flatMap(([name, sameNamePaths]) =>
    sameNamePaths.flatMap((from) => {
      const to = findClosestPath(from, existingByName.get(name));
      return to && findClosestPath(to, sameNamePaths) === from ? { from, to } : [];
    }),
  );
}

/** Returns an empty array if `read` throws: an unreadable result is reported where it is used. */
function readOrEmpty<Value>(read: () => Value[]): Value[] {
  try {
    return read();
  } catch {
    return [];
  }
}

/**
 * Returns fingerprints keyed by last known path. A file that changed between runs has its later fingerprint.
 */
function readClassifiedFingerprints({ runs, moved }: LocateParams): Map<string, FileFingerprint> {
  const readFingerprints = (result: string) => readResultInfo(result).lanes?.flat() ?? [];
  const results = runs.flatMap((run) => readOrEmpty(() => findResults(run)));
  const files = results.flatMap((result) => readOrEmpty(() => readFingerprints(result)));
  return new Map(files.map((fingerprint) => [moved[fingerprint.path] ?? fingerprint.path, fingerprint]));
}

/** Matches a classified file by size and checksum, whatever its current name, and any other file by name. */
export async function locateFiles(params: LocateParams, { progress }: Reporter): Promise<LocateOutcome> {
  const { directory } = params;
  const missingPaths = [...new Set(params.lost)];
  progress(0, `Looking in ${directory}`);
  const fingerprints = readClassifiedFingerprints(params);
  const entries = globSync('**/*', {
    cwd: directory,
    withFileTypes: true,
    exclude: ({ name }) => isHidden(name) || isDatabaseFile(name),
  });
  const existingPaths = [directory, ...entries.map(({ parentPath, name }) => join(parentPath, name))];
  const findCandidates = createCandidateFinder(existingPaths);

  const matches = new Map<string, string>();
  const fingerprintedPaths = missingPaths.filter((path) => fingerprints.has(path));
  for (const [index, from] of fingerprintedPaths.entries()) {
    const fingerprint = fingerprints.get(from)!;
    const candidates = findCandidates({ ...fingerprint, path: from }).filter((path) => !matches.has(path));
    for (const path of candidates) {
      progress(index / fingerprintedPaths.length, `Checking ${basename(path)}`);
      if (!(await isFileUnchanged(path, fingerprint))) continue;
      matches.set(path, from);
      break;
    }
  }

  const matched = new Set(matches.values());
  const nameMatches = findByName(
    missingPaths.filter((path) => !matched.has(path)),
    [...existingPaths, ...missingPaths.flatMap(createNestedPathFinder(existingPaths))].filter(
      (path) => !matches.has(path),
    ),
  );
  return {
    moves: [
      ...Array.from(matches, ([to, from]) => ({ from, to })),
      ...nameMatches.filter(({ from }) => !fingerprints.has(from)),
    ],
    different: nameMatches.filter(({ from }) => fingerprints.has(from)).map(({ to }) => to),
  };
}
