import type { ArrayFileReader } from '../../../storage/array-file.ts';
import {
  getBaselineBytes,
  MB,
  createInsufficientMemoryError,
  type Resources,
} from '../../../runtime/memory.ts';
import { estimateColourBytes } from '../index/colours.ts';
import type { Groups } from '../index/groups.ts';
import type { Index } from '../index/index-file.ts';
import { MAX_SHARD_BYTES, ShardPlanner } from './shard-plan.ts';

interface MatchPlan {
  threads: number;
  planner: ShardPlanner;
  /** Memory available to one shard. */
  shardCapacityBytes: number;
  /** Expected peak memory of the process, in bytes. */
  memory: number;
}

/** Memory of one worker thread, including its queued batches and their calls. */
const THREAD_BYTES = 40 * MB;
/** Memory of the batches and calls when the work runs on the job thread. */
const INLINE_WORKER_BYTES = 12 * MB;
/** Memory of the gzip buffers of the sample that is being read. */
const READER_BYTES = 12 * MB;
/** Memory of the margins of a fold's calibration reads. */
const MARGIN_BYTES = 16 * MB;
/** Memory per observed taxon of a sample's histogram and documents, and the most taxa that are planned for. */
const RESULT_BYTES_PER_TAXON = 1200;
const MAX_OBSERVED_TAXA = 200_000;
/** Fraction of the remaining memory given to a shard. The rest is headroom for uncollected garbage. */
const SHARD_MEMORY_FRACTION = 0.96;
/** The same fraction for several shards, where spilling hits to disk creates more garbage. */
const SPILLING_MEMORY_FRACTION = 0.84;
/** Smaller shards would need too many passes over the reads. */
const MIN_SHARD_BYTES = 16 * MB;

/** Calibration has its reads in memory, and makes neither results nor species verdicts. */
export function planMatching(
  index: Index,
  reader: ArrayFileReader,
  groups: Groups,
  resources: Resources,
  isCalibration = false,
): MatchPlan {
  const planner = new ShardPlanner(index, reader);
  const indexBytes = planner.planShard(0, MAX_SHARD_BYTES).bytes;
  const sampleBytes = isCalibration
    ? MARGIN_BYTES
    : READER_BYTES + RESULT_BYTES_PER_TAXON * Math.min(groups.slots.length, MAX_OBSERVED_TAXA);
  const fixedBytes =
    getBaselineBytes(resources) + estimateColourBytes(reader, groups, !isCalibration) + sampleBytes;
  const availableBytes = resources.memory - fixedBytes;
  const minBytes = INLINE_WORKER_BYTES + Math.min(indexBytes, MIN_SHARD_BYTES);
  if (availableBytes < minBytes) throw createInsufficientMemoryError(fixedBytes + minBytes, resources);
  // Threads get the memory that the index does not need, and at least a third of `availableBytes`.
  const maxAffordableThreads = Math.floor(
    Math.max(availableBytes - indexBytes, availableBytes / 3) / THREAD_BYTES,
  );
  const threads = Math.max(1, Math.min(resources.threads, maxAffordableThreads));
  const workerBytes = threads > 1 ? threads * THREAD_BYTES : INLINE_WORKER_BYTES;
  const shardFraction =
    indexBytes <= SHARD_MEMORY_FRACTION * (availableBytes - workerBytes)
      ? SHARD_MEMORY_FRACTION
      : SPILLING_MEMORY_FRACTION;
  const shardCapacityBytes = Math.min(shardFraction * (availableBytes - workerBytes), MAX_SHARD_BYTES);
  return {
    threads,
    planner,
    shardCapacityBytes,
    memory: fixedBytes + workerBytes + Math.min(indexBytes, shardCapacityBytes),
  };
}
