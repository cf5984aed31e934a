/**
 * A sample after filtering and dereplication, stored in a directory so that memory does not grow with the study
 * and a stopped job does not read the sample again.
 */
import { hash } from 'node:crypto';
import { existsSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import * as z from 'zod';
import { fileFingerprintSchema, type Sample } from '../contract/data/files.ts';
import { readQcSchema, type ReadQc } from '../contract/data/preprocessing.ts';
import { Reason, REASONS } from '../contract/data/reason.ts';
import { readStatisticsSchema } from '../contract/data/result.ts';
import type { Batch } from '../io/batch.ts';
import { findStoredFile } from '../io/inputs.ts';
import { ReadStatistics } from '../io/read-statistics.ts';
import { SampleReader } from '../classifier/sample-reader.ts';
import { VERSION } from '../package.ts';
import { addTrimCounts, preprocessReads } from '../preprocess/preprocessor.ts';
import { releaseArrays } from '../runtime/memory.ts';
import { ArrayFileReader, ArrayFileWriter } from '../storage/array-file.ts';
import { writeDirectoryAtomically } from '../storage/staging.ts';
import { filterRecord, type FilterPlan, type SequenceVisitor } from './read-filter.ts';
import { UniqueSequenceBuilder, type UniqueSequences } from './unique-sequences.ts';

const [UNIQUES_FILE, RECORDS_FILE, SUMMARY_FILE] = ['uniques.bin', 'records.bin', 'summary.json'];
/**
 * A block of unique sequences is written when it has this many bases. Later blocks may repeat its sequences. It
 * is below a power of two, so that the last sequence does not double the buffers.
 */
export const BLOCK_BASES = (1 << 23) - (1 << 16);

const summarySchema = z.object({
  statistics: readStatisticsSchema,
  lanes: z.array(z.array(fileFingerprintSchema)),
  qc: readQcSchema,
  /** Reads by `Reason`. Those with `none` passed the filter. */
  readCounts: z.array(z.number()),
  uniqueCount: z.number(),
});
export type CheckpointSummary = z.output<typeof summarySchema>;

/** One batch of records. `uniques` has each record's index over all blocks, or else its negated `Reason`. */
export type RecordBlock = Pick<Batch, 'ids' | 'idStarts' | 'starts' | 'sizes'> & { uniques: Int32Array };

export interface CheckpointRequest {
  sample: Sample;
  plan: FilterPlan;
  qc: ReadQc;
  /** Whether each record's id and sequence index are stored, for per-read calls. */
  keepsRecords: boolean;
}

/** Returns a directory name that changes with the sample's files and with anything that affects its content. */
export function getCheckpointName({ sample, plan, keepsRecords }: CheckpointRequest): string {
  const files = sample.lanes.map((lane) =>
    lane.map((path) => {
      const { size, mtimeMs } = statSync(findStoredFile(path) ?? path);
      return [resolve(path), size, mtimeMs];
    }),
  );
  const strands = plan.strands && hash('md5', plan.strands);
  return hash('md5', JSON.stringify([VERSION, sample.name, files, { ...plan, strands }, keepsRecords]));
}

async function writeCheckpoint(
  { sample, plan, qc, keepsRecords }: CheckpointRequest,
  directory: string,
  onProgress: (fraction: number) => void,
): Promise<void> {
  const reader = new SampleReader(sample, { qualities: true, allowEmpty: true }, () => {});
  const statistics = new ReadStatistics();
  const builder = new UniqueSequenceBuilder();
  const readCounts = REASONS.map(() => 0);
  using files = new DisposableStack();
  const [uniquesFile, recordsFile] = [UNIQUES_FILE, RECORDS_FILE].map((name) =>
    files.adopt(new ArrayFileWriter(join(directory, name)), (file) => file.close()),
  );
  let [flushedCount, readCount, unique] = [0, 1, 0];
  const addSequence: SequenceVisitor = (bases, qualities, start, end) => {
    unique = flushedCount + builder.addReads(bases, qualities, start, end, readCount);
  };
  const flushBlock = () => {
    flushedCount += builder.count;
    const block = builder.flush();
    uniquesFile.append(block);
    releaseArrays(...Object.values(block));
  };
  for await (const batch of reader.readBatches()) {
    const { count, ids, idStarts, starts, sizes } = batch;
    statistics.addBatch(batch);
    const reads = preprocessReads(plan.preprocess, batch);
    addTrimCounts(qc.counts, reads);
    const uniques = new Int32Array(count);
    for (let record = 0; record < count; record++) {
      readCount = sizes ? sizes[record] : 1;
      const reason = filterRecord(plan, reads, record, addSequence);
      readCounts[reason] += readCount;
      uniques[record] = reason === Reason.none ? unique : -reason;
      if (builder.baseCount >= BLOCK_BASES) flushBlock();
    }
    if (keepsRecords) recordsFile.append({ ids, idStarts, starts, sizes, uniques } satisfies RecordBlock);
    releaseArrays(batch.bases, batch.qualities, ids);
    onProgress(reader.fractionRead);
  }
  flushBlock();
  uniquesFile.finish();
  recordsFile.finish();
  const summary: CheckpointSummary = {
    statistics: statistics.finish(plan.preprocess.phredOffset),
    lanes: reader.getFingerprints(),
    qc,
    readCounts,
    uniqueCount: flushedCount,
  };
  writeFileSync(join(directory, SUMMARY_FILE), JSON.stringify(summary));
}

/** Writes the checkpoint unless `directory` already has it, and returns its summary. */
export async function ensureCheckpoint(
  request: CheckpointRequest,
  directory: string,
  onProgress: (fraction: number) => void,
): Promise<CheckpointSummary> {
  // A temporary directory that a stopped job leaves is removed with the other checkpoints.
  if (!existsSync(directory))
    await writeDirectoryAtomically(directory, { registerCleanup() {} }, (path) =>
      writeCheckpoint(request, path, onProgress),
    );
  return summarySchema.parse(JSON.parse(readFileSync(join(directory, SUMMARY_FILE), 'utf8')));
}

function* readBlocks<Block>(path: string, only?: string[]): Generator<Block> {
  const reader = new ArrayFileReader(path);
  try {
    for (let block = 0; block < reader.blockCount; block++) yield reader.read<Block>(block, { only });
  } finally {
    reader.close();
  }
}

export const readUniqueBlocks = (directory: string, only?: (keyof UniqueSequences)[]) =>
  readBlocks<UniqueSequences>(join(directory, UNIQUES_FILE), only);

export const readRecordBlocks = (directory: string) => readBlocks<RecordBlock>(join(directory, RECORDS_FILE));
