import { existsSync } from 'node:fs';
import { basename } from 'node:path';
import { readClassifier, readClassifierInfo } from '../classifier/stored-classifier.ts';
import { InputError } from '../contract/common/failure.ts';
import { STARTER } from '../contract/data/starter.ts';
import type { ClassifierInfo } from '../contract/jobs/build.ts';
import { isFileUnchanged } from '../io/inputs.ts';
import { isGeneInReference } from './read-type.ts';

/** Each costs up to a second, to compare its reference with the reads. */
const MAX_COMPARED_CLASSIFIERS = 4;

interface Candidate {
  directory: string;
  info: ClassifierInfo;
}

/** Skips a classifier that cannot be read, or that was restricted to one primer pair's region. */
export function readCandidates(directories: string[]): Candidate[] {
  return directories.flatMap((directory) => {
    try {
      const info = readClassifierInfo(directory);
      return info.params.primers ? [] : { directory, info };
    } catch (error) {
      if (error instanceof InputError) return [];
      throw error;
    }
  });
}

/** Returns the first candidate that was built from exactly `files`, compared by checksum. */
export async function findClassifierOfFiles(
  candidates: Candidate[],
  files: string[],
): Promise<string | undefined> {
  for (const { directory, info } of candidates) {
    const fingerprints = info.reference.files;
    let isMatch = fingerprints.length === files.length;
    for (const file of files) {
      const fingerprint = fingerprints.find(({ path }) => basename(path) === basename(file));
      isMatch &&= fingerprint !== undefined && (await isFileUnchanged(file, fingerprint));
    }
    if (isMatch) return directory;
  }
  return undefined;
}

/** Returns the first classifier of the amplicons' gene, other than the starter. Its reference must still exist. */
export async function findClassifierOfGene(
  candidates: Candidate[],
  reads: Uint8Array[],
): Promise<string | undefined> {
  const comparable = candidates.flatMap(({ directory, info }) => {
    const [file] = info.params.reference;
    const isStarter = basename(file) === basename(STARTER.file);
    return info.reference.kind === 'marker-genes' && !isStarter && existsSync(file)
      ? { directory, file }
      : [];
  });
  for (const { directory, file } of comparable.slice(0, MAX_COMPARED_CLASSIFIERS)) {
    const isMatch = await isGeneInReference(reads, file).catch((error: unknown) => {
      if (error instanceof InputError) return false;
      throw error;
    });
    if (isMatch) return directory;
  }
  return undefined;
}

/** Returns the first classifier of genomes that has more than one lineage. One with a single lineage is a host's. */
export function findGenomeClassifier(candidates: Candidate[]): string | undefined {
  return candidates.find(({ directory, info }) => {
    if (info.reference.kind !== 'genomes') return false;
    const { parents, height } = readClassifier(directory).taxonomy;
    return parents.length > height + 1;
  })?.directory;
}
