import {
  getBaselineBytes,
  MB,
  createInsufficientMemoryError,
  type Resources,
} from '../../../runtime/memory.ts';
import { BLOCK_BASES } from './reference-blocks.ts';

export interface BuildPlan {
  threads: number;
  blockBases: number;
  partitions: number;
  /** Expected peak memory of the process, in bytes. */
  memory: number;
  /** Bytes available to each thread for colouring one partition. */
  partitionCapacityBytes: number;
}

/** Memory of one worker thread, including its buffer for one block. */
const THREAD_BYTES = 70 * MB;
/** Memory of the block buffer alone, for a build that runs on the job thread. */
const BLOCK_BUFFER_BYTES = 32 * MB;
/** Colouring bytes per k-mer of a partition, with headroom for uneven partition sizes. */
const KMER_BYTES = 40;
/** A partition of this many k-mers is sorted within the CPU cache. */
const TARGET_PARTITION_KMERS = 1 << 20;
/** A partition has one segment per block, so more partitions cause more small disk reads. */
const TARGET_PARTITION_COUNT = 512;
const MAX_PARTITION_KMERS = 1 << 24;
/**
 * A sequence is loaded whole, so a chromosome needs 3 copies: its chunks, their concatenation and the
 * previous sequence.
 */
const SEQUENCE_COPIES = 3;
const BASELINE_SEQUENCE_BYTES = 16 * MB;

export function planBuild(bases: number, k: number, resources: Resources, maxSequenceLength = 0): BuildPlan {
  const baselineBytes =
    getBaselineBytes(resources) + SEQUENCE_COPIES * Math.max(0, maxSequenceLength - BASELINE_SEQUENCE_BYTES);
  const availableBytes = resources.memory - baselineBytes;
  // A smaller `k` gives shorter windows, and therefore more of them.
  const kmerBytes = k < 18 ? 2 * KMER_BYTES : KMER_BYTES;
  const minBytes = BLOCK_BUFFER_BYTES * Math.min(1, bases / BLOCK_BASES);
  if (availableBytes < minBytes) throw createInsufficientMemoryError(baselineBytes + minBytes, resources);
  const maxUsefulThreads = Math.min(
    Math.floor(bases / BLOCK_BASES),
    Math.floor(availableBytes / (1.5 * THREAD_BYTES)),
  );
  const threads = Math.max(1, Math.min(resources.threads, maxUsefulThreads));
  const bytesPerThread = threads > 1 ? THREAD_BYTES : minBytes;
  const maxAffordableKmers = Math.max(
    TARGET_PARTITION_KMERS / 2,
    (availableBytes / threads - bytesPerThread) / kmerBytes,
  );
  const partitionKmers = Math.min(
    Math.max(TARGET_PARTITION_KMERS, bases / TARGET_PARTITION_COUNT),
    maxAffordableKmers,
    MAX_PARTITION_KMERS,
  );
  const memory = Math.min(
    resources.memory,
    baselineBytes + threads * (bytesPerThread + Math.min(bases, partitionKmers) * kmerBytes),
  );
  const partitions = Math.max(1, Math.ceil(bases / partitionKmers));
  return {
    threads,
    blockBases: BLOCK_BASES,
    partitions,
    memory,
    partitionCapacityBytes: availableBytes / threads - bytesPerThread / 2,
  };
}

/** The windows are spilled to this many files per thread, so that colouring can delete each as it finishes. */
export const WINDOW_FILE_COUNT = 16;

export const getPartitionsPerFile = (partitions: number) => Math.ceil(partitions / WINDOW_FILE_COUNT);

/**
 * Bytes written by colouring per input byte of windows: sort order, runs and the hash table of the largest
 * bin.
 */
const COLOURING_GROWTH = 4;

/** Throws if a partition of `bytes` exceeds the plan, which a reference dominated by one repeat can cause. */
export function assertPartitionFits(
  bytes: number,
  { threads, partitionCapacityBytes }: BuildPlan,
  resources: Resources,
): void {
  const excessBytes = COLOURING_GROWTH * bytes - partitionCapacityBytes;
  if (excessBytes > 0)
    throw createInsufficientMemoryError(resources.memory + threads * excessBytes, resources);
}
