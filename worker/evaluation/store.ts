/**
 * A validation directory is extended as its grid runs. Each entry is written atomically.
 *
 *   validation.sqlite, reads.bin      the protocol, the taxonomy and the tested reads
 *   folds/<configuration>.<fold>.bin  the calls of one fold
 *   runs/<configuration>/run.sqlite   the scores of a completed configuration
 */
import { existsSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { crc32 } from 'node:zlib';
import * as z from 'zod';
import { InputError } from '../contract/common/failure.ts';
import { compareNatural } from '../contract/common/names.ts';
import type { Breakdown } from '../contract/data/scores.ts';
import { getAncestorsAtRank, type Taxonomy } from '../contract/data/taxonomy.ts';
import {
  runSchema,
  validationInfoSchema,
  type Run,
  type StoredValidation,
  type TestedRead,
  type ValidationInfo,
} from '../contract/data/validation.ts';
import { getRecordId, getSequenceText, type Batch } from '../io/batch.ts';
import type { CleanupRegistry } from '../runtime/context.ts';
import { readArrays, writeArrays } from '../storage/array-file.ts';
import { containsDatabase, readDocuments, writeDocuments } from '../storage/documents.ts';
import { sanitizeFileName } from '../storage/file-names.ts';
import { writeDirectoryAtomically, writeFileAtomically } from '../storage/staging.ts';
import { computeBreakdown, type FoldPredictions } from './metrics.ts';

/** The reads under test, each with its true taxon. */
export type LabelledReads = Pick<Batch, 'ids' | 'idStarts' | 'sizes'> &
  Partial<Pick<Batch, 'bases' | 'starts'>> & { taxa: Int32Array };

export type FoldCalls = {
  /** The indices of the reads tested in this fold, and the predicted taxon of each. */
  records: Uint32Array;
  called: Int32Array;
  /** Training time and test time, in seconds. */
  seconds: Float64Array;
};

/**
 * `id` contains a user-supplied rank name, and two ids can have the same safe file name, so a CRC is
 * appended.
 */
const toFileName = (id: string) => `${sanitizeFileName(id)}_${crc32(id).toString(16)}`;
const getFoldPath = (directory: string, id: string, fold: number) =>
  join(directory, 'folds', `${toFileName(id)}.${fold}.bin`);
const getRunDirectory = (directory: string, id: string) => join(directory, 'runs', toFileName(id));

/**
 * Throws if the directory contains a validation with a different fingerprint. `create` writes the directory
 * unless it exists.
 */
export function prepareValidationDirectory(
  directory: string,
  info: ValidationInfo,
  taxonomy: Taxonomy,
  reads: LabelledReads,
) {
  const contentCrc = Object.values(reads).reduce((crc, array) => (array ? crc32(array, crc) : crc), 0);
  const fileCrcs = info.files.map((file) => file.crc32);
  const fingerprint = crc32(
    JSON.stringify([info.protocol, info.version, fileCrcs, taxonomy.ranks, contentCrc]),
  );
  const exists = containsDatabase(directory, 'validation');
  if (
    exists &&
    readDocuments(directory, 'validation', (documents) =>
      documents.readRequired('fingerprint', z.number()),
    ) !== fingerprint
  ) {
    throw new InputError(
      'the directory contains a validation with a different fingerprint (sequences, protocol or version). Use another --out.',
      { file: directory },
    );
  }
  return {
    async create(context: CleanupRegistry): Promise<void> {
      if (exists) return;
      await writeDirectoryAtomically(directory, context, async (stagingDirectory) => {
        writeArrays(join(stagingDirectory, 'reads.bin'), reads);
        writeDocuments(stagingDirectory, 'validation', { info, fingerprint }, taxonomy);
      });
    },
  };
}

export async function writeFold(
  directory: string,
  id: string,
  fold: number,
  calls: FoldCalls,
  context: CleanupRegistry,
) {
  const write = async (path: string) => writeArrays(path, calls);
  await writeFileAtomically(getFoldPath(directory, id, fold), context, write, { overwrite: true });
}

export function readFold(directory: string, id: string, fold: number): FoldCalls | undefined {
  const file = getFoldPath(directory, id, fold);
  return existsSync(file) ? readArrays<FoldCalls>(file) : undefined;
}

export async function writeRun(directory: string, run: Run, context: CleanupRegistry): Promise<void> {
  await writeDirectoryAtomically(getRunDirectory(directory, run.id), context, async (stagingDirectory) =>
    writeDocuments(stagingDirectory, 'run', { run }),
  );
}

const readRun = (directory: string) =>
  readDocuments(directory, 'run', (documents) => documents.readRequired('run', runSchema));

export function readFinishedRun(directory: string, id: string): Run | undefined {
  return containsDatabase(getRunDirectory(directory, id), 'run')
    ? readRun(getRunDirectory(directory, id))
    : undefined;
}

/** Includes every finished run, even if the grid is still running or was cancelled. */
export function readValidation(directory: string): StoredValidation {
  const { info, ranks } = readDocuments(directory, 'validation', (documents) => ({
    info: documents.readRequired('info', validationInfoSchema),
    ranks: documents.readTaxonomy().rankOrder,
  }));
  const runsDirectory = join(directory, 'runs');
  const names = existsSync(runsDirectory)
    ? readdirSync(runsDirectory).filter((name) => !name.startsWith('.'))
    : [];
  const runs = names.sort(compareNatural).map((name) => readRun(join(runsDirectory, name)));
  return { ...info, runs, ranks: ranks.filter((rank) => runs.some((run) => run.rank === rank)) };
}

/** Pairs a fold's calls with the true taxa. `truth` and `sizes` are indexed by read. */
export function toFoldPredictions(
  { records, called }: FoldCalls,
  truth: Int32Array,
  sizes?: Uint32Array,
): FoldPredictions {
  return {
    called,
    truth: new Int32Array(records).map((record) => truth[record]),
    sizes: sizes && records.map((record) => sizes[record]),
  };
}

function openRun(directory: string, id: string) {
  const { rank, protocol } = readRun(getRunDirectory(directory, id));
  const taxonomy = readDocuments(directory, 'validation', (documents) => {
    documents.verifyArrayFiles();
    return documents.readTaxonomy();
  });
  const reads = readArrays<LabelledReads>(join(directory, 'reads.bin'));
  const ancestors = getAncestorsAtRank(taxonomy, rank);
  const folds = Array.from({ length: protocol.folds }, (_, fold) =>
    readArrays<FoldCalls>(getFoldPath(directory, id, fold)),
  );
  return { taxonomy, reads, folds, truth: reads.taxa.map((taxon) => ancestors[taxon]) };
}

export function readBreakdown(directory: string, id: string): Breakdown {
  const { taxonomy, reads, folds, truth } = openRun(directory, id);
  return computeBreakdown(
    taxonomy,
    folds.map((fold) => toFoldPredictions(fold, truth, reads.sizes)),
  );
}

/**
 * Returns the first `maxCount` reads of taxon `pair.truth` that were predicted as `pair.called` (the root if
 * unclassified).
 */
export function readConfusedReads(
  directory: string,
  id: string,
  pair: { truth: number; called: number },
  maxCount: number,
): TestedRead[] {
  const { reads, folds, truth } = openRun(directory, id);
  const { bases, starts } = reads;
  return folds
    .flatMap(({ records, called }) => [
      ...records.filter((record, i) => truth[record] === pair.truth && called[i] === pair.called),
    ])
    .sort((a, b) => a - b)
    .slice(0, maxCount)
    .map((record) => ({
      id: getRecordId(reads, record),
      sequence: bases && starts && getSequenceText({ bases, starts }, record),
    }));
}
