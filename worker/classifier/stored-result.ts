/**
 * A sample's result directory: result.sqlite (provenance, taxonomy), counts.bin (the confidence histogram)
 * and, unless it was imported from another program's report, calls.bin.
 */
import { existsSync, readdirSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { readCallBlock, type CallBlock } from './call-blocks.ts';
import { isDeepStrictEqual } from 'node:util';
import { accessSync } from 'node:fs';
import { resolve } from 'node:path';
import { applyRevisions, type CallRevisions } from './call-revisions.ts';
import { profileSchema, type Profile } from '../contract/data/profile.ts';
import { InputError } from '../contract/common/failure.ts';
import { compareNatural } from '../contract/common/names.ts';
import {
  getCountsAtThreshold,
  type ClassifiedInfo,
  type ConfidenceHistogram,
  type ResultInfo,
} from '../contract/data/result.ts';
import { resultInfoSchema } from '../contract/data/result.ts';
import { sum } from '../contract/common/numbers.ts';
import type { Taxonomy } from '../contract/data/taxonomy.ts';
import { ArrayFileReader, ArrayFileWriter, readArrays, writeArrays } from '../storage/array-file.ts';
import {
  containsDatabase,
  readDocuments,
  writeDocuments,
  type DocumentReader,
  type Documents,
} from '../storage/documents.ts';
import { createCorruptFileError } from '../storage/format.ts';
import { ConfidenceHistogramBuilder } from './histogram-builder.ts';
import { listIncompleteSamples, readSampleRecord } from './sample-records.ts';
import type { UsedTaxa } from './used-taxa.ts';
import { inputExists } from '../io/inputs.ts';

export interface StoredResult {
  directory: string;
  info: ResultInfo;
  taxonomy: Taxonomy;
  histogram: ConfidenceHistogram;
  /** False for format version 1, whose .bin files have no checksums in result.sqlite. */
  hasChecksums?: boolean;
  /** Present if species verdicts were made. */
  profile?: Profile;
  /** Only in a study of variants: the taxon of each of the sample's variants. */
  variantTaxa?: Int32Array;
}

export type { CallBlock };

/** `usedTaxa` has the taxa of the calls. With it, the result names only the taxa that it refers to. */
export function writeResult(
  { directory, info, taxonomy, histogram, profile }: StoredResult,
  documents: Documents,
  usedTaxa?: UsedTaxa,
): void {
  usedTaxa?.addTaxa(histogram.taxa);
  usedTaxa?.addDocuments({ ...documents, profile });
  writeArrays(join(directory, 'counts.bin'), { ...histogram });
  writeDocuments(directory, 'result', { ...documents, info, profile }, taxonomy, usedTaxa?.flags);
}

/**
 * Returns the current paths of read files that were inside the project that contains the result, which may
 * have moved since. `settings.out` is where the run was: `<project>/results/<run>`.
 */
function relocateLanes({ lanes, settings }: ClassifiedInfo, directory: string): ClassifiedInfo['lanes'] {
  const project = resolve(directory, '../../..');
  // The stored paths may use another platform's separator.
  const previousProject = /^(.*[\\/])results[\\/][^\\/]+$/.exec(settings.out)?.[1];
  if (!previousProject || !containsDatabase(project, 'project')) return lanes;
  function relocatePath(path: string, root: string): string {
    if (!path.startsWith(root)) return path;
    const relocated = join(project, ...path.slice(root.length).split(/[\\/]/));
    // An imported run was made outside the project, and its reads did not come with it.
    return inputExists(relocated) ? relocated : path;
  }
  return lanes.map((lane) =>
    lane.map((file) => ({ ...file, path: relocatePath(file.path, previousProject) })),
  );
}

/** Reads `info` with the sample's current name and read paths. */
function readCurrentInfo(documents: DocumentReader, directory: string): ResultInfo {
  const info = documents.readRequired('info', resultInfoSchema);
  info.sample = readSampleRecord(directory)?.name ?? info.sample;
  if (!info.imported) info.lanes = relocateLanes(info, directory);
  return info;
}

/** Reads the provenance of a result, without checking its .bin files. */
export function readResultInfo(directory: string): ResultInfo {
  return readDocuments(directory, 'result', (documents) => readCurrentInfo(documents, directory));
}

/** `taxonomyCache` holds one taxonomy per classifier id, shared by the samples of a run. */
export function readResult(directory: string, taxonomyCache = new Map<string, Taxonomy>()): StoredResult {
  return readDocuments(directory, 'result', (documents) => {
    const info = readCurrentInfo(documents, directory);
    const hasChecksums = documents.verifyArrayFiles();
    const key = info.classifier?.id ?? directory;
    const taxonomy = documents.readTaxonomy(taxonomyCache.get(key));
    taxonomyCache.set(key, taxonomy);
    const countsFile = join(directory, 'counts.bin');
    const histogram = readArrays<ConfidenceHistogram>(countsFile);
    // Format version 1 has no checksums, but the counts must add up.
    if (
      !hasChecksums &&
      getCountsAtThreshold(taxonomy, histogram, info.reads, 0).unclassified !== sum(info.unclassifiedByReason)
    )
      throw createCorruptFileError(countsFile, `it does not count the ${info.reads} reads of result.sqlite`);
    return {
      directory,
      info,
      taxonomy,
      histogram,
      hasChecksums,
      profile: documents.readOptional('profile', profileSchema),
    };
  });
}

/** Lists the result directories in `runDirectory`, which need not exist. */
export function listRunResults(runDirectory: string): string[] {
  const isDirectory = statSync(runDirectory, { throwIfNoEntry: false })?.isDirectory();
  // A name with a leading dot is a result that is still being written.
  const names = isDirectory ? readdirSync(runDirectory).filter((name) => name[0] !== '.') : [];
  const directories = names.sort(compareNatural).map((name) => join(runDirectory, name));
  return directories.filter((directory) => containsDatabase(directory, 'result'));
}

/** Lists the result directories at `path`, which is the directory of one sample or of a run. */
export function findResults(path: string): string[] {
  if (containsDatabase(path, 'result')) return [path];
  accessSync(path);
  const results = listRunResults(path);
  if (results.length) return results;
  const failures = listIncompleteSamples(path).map(({ message }) => message);
  const cause = failures.length
    ? ['this run has no finished sample.', ...failures].join('\n')
    : 'this is not the result directory of a sample, nor a directory of them.';
  throw new InputError(cause, { file: path });
}

export function createCallsFile(directory: string): ArrayFileWriter {
  return new ArrayFileWriter(join(directory, 'calls.bin'));
}

export function createRevisionsFile(directory: string): ArrayFileWriter {
  return new ArrayFileWriter(join(directory, 'revisions.bin'));
}

/** Yields the calls in read order, as revised by any species verdicts. `only` lists the arrays to read; the others are not loaded. */
export function* readCalls<Block = CallBlock>(
  directory: string,
  only?: (keyof Block & string)[],
): Generator<Block> {
  using files = new DisposableStack();
  const openFile = (path: string) => files.adopt(new ArrayFileReader(path), (file) => file.close());
  const reader = openFile(join(directory, 'calls.bin'));
  const revisionsPath = join(directory, 'revisions.bin');
  const revisions = existsSync(revisionsPath) ? openFile(revisionsPath) : undefined;
  for (let block = 0; block < reader.blockCount; block++) {
    const calls = readCallBlock<Block & Partial<CallBlock>>(reader, block, only);
    if (revisions) applyRevisions(calls, revisions.read<CallRevisions>(block));
    yield calls;
  }
}

/**
 * Throws unless calls.bin belongs to `result`. Only format version 1 needs this pass over the calls: it has no
 * checksums for `readResult` to compare.
 */
export function verifyCallsFile({ directory, info, taxonomy, histogram, hasChecksums }: StoredResult): void {
  if (info.imported || hasChecksums) return;
  const builder = new ConfidenceHistogramBuilder(taxonomy);
  for (const block of readCalls(directory, ['taxa', 'confidence', 'reasons', 'sizes']))
    builder.addCalls(block, block.sizes);
  if (builder.readCount !== info.reads || !isDeepStrictEqual(builder.finish(), histogram))
    throw createCorruptFileError(
      join(directory, 'calls.bin'),
      'it belongs to another result: its calls do not give counts.bin',
    );
}
