import { InputError } from '../contract/common/failure.ts';
import type { Sample } from '../contract/data/files.ts';
import { limitGarbage } from '../runtime/memory.ts';
import type { Batch } from './batch.ts';
import { RecordCursor, isInterleaved, joinMates } from './pairs.ts';
import { Scanner } from './scanner.ts';
import { openSource, type SourceOptions } from './source.ts';

export interface ReadOptions extends SourceOptions {
  /** Adds complete headers and qualities to each batch. */
  full?: boolean;
  /** Adds qualities to each batch. */
  qualities?: boolean;
  /** Input with no sequences yields no batches instead of throwing. */
  allowEmpty?: boolean;
  /** A record of over LONG_RECORD_BYTES throws `LongRecordError`, instead of being read to its end. */
  rejectsLongRecords?: boolean;
  /** Called before a file's first batch. */
  onFormat?(format: 'FASTA' | 'FASTQ'): void;
}

export class LongRecordError extends Error {}

/**
 * Scanner pool: a reference may have thousands of files, and each new scanner reserves a WebAssembly memory.
 */
const idleScanners: Scanner[] = [];

function createEmptyFileError(file: string): InputError {
  return new InputError('the file is empty: it contains no sequences.', { file });
}

/** Yields every record of one file as a single read, even if the file is interleaved. */
export async function* readSequences(file: string, options: ReadOptions = {}): AsyncGenerator<Batch> {
  const source = await openSource(file, options);
  let scanner: Scanner | undefined;
  try {
    scanner = idleScanners.pop() ?? new Scanner();
    scanner.beginFile(file);
    let isEmpty = true;
    for (let isLastChunk = false; !isLastChunk;) {
      const length = await source.read(scanner.chunk);
      isLastChunk = length < scanner.chunk.length;
      const batch = scanner.scanChunk(length, isLastChunk, options);
      if (options.rejectsLongRecords && scanner.isInLongRecord) throw new LongRecordError();
      if (!batch) continue;
      if (isEmpty) options.onFormat?.(scanner.isFastq ? 'FASTQ' : 'FASTA');
      isEmpty = false;
      yield batch;
      limitGarbage();
    }
    if (isEmpty && !options.allowEmpty) throw createEmptyFileError(file);
  } finally {
    source.close();
    // An incomplete record is freed.
    scanner?.beginFile('');
    if (scanner) idleScanners.push(scanner);
  }
}

/** Yields the reads of one file or of a pair of files. An interleaved file also yields pairs. */
export async function* readBatches(files: string[], options: ReadOptions = {}): AsyncGenerator<Batch> {
  let isFastq = false;
  const onFormat: ReadOptions['onFormat'] = (format) => {
    isFastq = format === 'FASTQ';
    options.onFormat?.(format);
  };
  const streams = files.map((file) => readSequences(file, { ...options, onFormat }));
  const [forward, reverse] = files.map((file, mate) => new RecordCursor(file, streams[mate]));
  try {
    const firstBatch = await forward.readNextBatch();
    if (reverse || (firstBatch && isInterleaved(firstBatch, isFastq))) {
      yield* joinMates(forward, reverse ?? forward);
    } else if (firstBatch) {
      yield firstBatch;
      yield* streams[0];
    }
  } finally {
    for (const stream of streams) await stream.return(undefined);
  }
}

/** Concatenates a sample's lanes into one stream. Individual lanes may be empty. */
export async function* readLanes<LaneBatch extends Pick<Batch, 'first' | 'count' | 'mates'>>(
  { lanes }: Pick<Sample, 'lanes'>,
  options: ReadOptions,
  readLane: (files: string[], options: ReadOptions) => AsyncIterable<LaneBatch>,
): AsyncGenerator<LaneBatch> {
  let recordCount = 0;
  let mateCount: number | undefined;
  for (const lane of lanes) {
    for await (const batch of readLane(lane, { ...options, allowEmpty: true })) {
      if (batch.mates !== (mateCount ??= batch.mates)) {
        throw new InputError('a sample cannot contain both paired and single-end reads.', { file: lane[0] });
      }
      batch.first = recordCount;
      recordCount += batch.count;
      yield batch;
    }
  }
  if (recordCount === 0 && !options.allowEmpty) throw createEmptyFileError(lanes[0][0]);
}

export function readSample(sample: Pick<Sample, 'lanes'>, options: ReadOptions = {}): AsyncGenerator<Batch> {
  return readLanes(sample, options, readBatches);
}
