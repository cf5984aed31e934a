/** Finds the current paths of input files that have moved. */
import { statSync } from 'node:fs';
import { join } from 'node:path';
import type { FileFingerprint } from '../contract/data/files.ts';

/** Returns the path segments, file name first. `path` may use another platform's separator. */
export const getReversedSegments = (path: string) => path.normalize().split(/[\\/]/).reverse();

/** Counts the trailing segments that paths `a` and `b` have in common. */
export function countCommonSuffixSegments(a: string, b: string): number {
  const [segmentsA, segmentsB] = [a, b].map(getReversedSegments);
  const mismatchIndex = segmentsA.findIndex((segment, index) => segment !== segmentsB[index]);
  return mismatchIndex < 0 ? segmentsA.length : mismatchIndex;
}

/** Returns undefined unless `path` is an accessible regular file. */
function getFileSize(path: string): number | undefined {
  try {
    const stats = statSync(path);
    return stats.isFile() ? stats.size : undefined;
  } catch {
    return undefined;
  }
}

/**
 * Creates a function for a missing path that continues a file, such as `run.zip/a.fastq`. It returns the same
 * continuation of each of `existingPaths` that is a file of that name.
 */
export function createNestedPathFinder(existingPaths: string[]): (missingPath: string) => string[] {
  const pathsByName = Map.groupBy(existingPaths, (path) => getReversedSegments(path)[0]);
  return (missingPath) =>
    getReversedSegments(missingPath).flatMap((segment, index, segments) =>
      (pathsByName.get(segment) ?? [])
        .filter((path) => index > 0 && getFileSize(path) !== undefined)
        .map((path) => join(path, ...segments.slice(0, index).reverse())),
    );
}

/**
 * Creates a function that returns the `existingPaths` with a missing file's size, by descending common path
 * suffix. The caller verifies the checksum.
 */
export function createCandidateFinder(existingPaths: string[]): (missing: FileFingerprint) => string[] {
  const pathsBySize = Map.groupBy(existingPaths, getFileSize);
  const findNestedPaths = createNestedPathFinder(existingPaths);
  return ({ path, bytes }) => {
    const getScore = (candidate: string) => countCommonSuffixSegments(path, candidate);
    // Every empty file has the same checksum, so an empty file must also match by name.
    return [...findNestedPaths(path), ...(pathsBySize.get(bytes) ?? [])]
      .filter((candidate) => bytes > 0 || getScore(candidate) > 0)
      .sort((a, b) => getScore(b) - getScore(a));
  };
}
