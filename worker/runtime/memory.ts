/**
 * The memory budget. `Resources.memory` limits the whole process. A job sizes its buffers and threads by what
 * remains of it, and calls `assertMemoryAvailable` before each allocation that grows with the input.
 */
import { totalmem } from 'node:os';
import { getHeapStatistics, setFlagsFromString } from 'node:v8';
import { runInNewContext } from 'node:vm';
import { getEnvironmentData, setEnvironmentData, type ResourceLimits } from 'node:worker_threads';
import { InputError } from '../contract/common/failure.ts';
import { formatBytes } from '../contract/common/format.ts';

export const MB = 2 ** 20;

export interface Resources {
  threads: number;
  /** Memory limit of the whole process, in bytes. */
  memory: number;
}
type ErrorLocation = ConstructorParameters<typeof InputError>[1];
type MemoryLimit = Pick<Resources, 'memory'>;

/** The budget of the job that runs in this thread. Its child threads inherit it. */
interface Budget extends MemoryLimit {
  /** Resident bytes that are not charged to the job: those above half the limit when it started. */
  exemptBytes: number;
}

const BUDGET_KEY = 'metamer.budget';
/** Headroom for compiled code, I/O buffers and garbage. */
const HEADROOM_BYTES = 32 * MB;
/** Memory of a job that has just started. */
const MIN_BASELINE_BYTES = 120 * MB;
/** Smaller allocations are summed before the resident set size is read again. */
const CHECK_INTERVAL_BYTES = MB;

export const getBudget = () => getEnvironmentData(BUDGET_KEY) as Budget | undefined;
const getExemptBytes = (memory: number) => Math.max(0, process.memoryUsage.rss() - memory / 2);

/** Half of the physical memory, or 90% of a lower limit that a container or a cluster scheduler sets. */
export function getDefaultMemoryLimit(
  physicalBytes = totalmem(),
  constrainedBytes = process.constrainedMemory(),
): number {
  return Math.floor(Math.min(physicalBytes / 2, 0.9 * (constrainedBytes || Infinity)));
}

export function startBudget({ memory }: MemoryLimit): void {
  setEnvironmentData(BUDGET_KEY, { memory, exemptBytes: getExemptBytes(memory) } satisfies Budget);
}

/**
 * Heap limits for a new thread. V8 lets garbage accumulate in proportion to them, and by default derives them
 * from the physical memory.
 */
export function getHeapLimits(
  isJobThread: boolean,
  limit: MemoryLimit | undefined = getBudget(),
): ResourceLimits {
  if (!limit) return {};
  const megabytes = limit.memory / MB;
  return {
    maxYoungGenerationSizeMb: isJobThread ? 12 : 3,
    maxOldGenerationSizeMb: Math.min(4096, Math.max(256, megabytes)),
  };
}

let runGarbageCollector: ((options: object) => void) | undefined;

/** Frees this thread's dead objects, including WebAssembly memories, which nothing else releases. */
function collectGarbage(): void {
  setFlagsFromString('--expose-gc');
  runGarbageCollector ??= runInNewContext('gc') as (options: object) => void;
  runGarbageCollector({ type: 'major', execution: 'sync', flavor: 'last-resort' });
}

function getUsedBytes(memory: number): number {
  return process.memoryUsage.rss() - (getBudget()?.exemptBytes ?? getExemptBytes(memory)) + HEADROOM_BYTES;
}

/** Returns the bytes of the limit that are in use, plus headroom. A plan may spend the rest. */
export function getBaselineBytes({ memory }: MemoryLimit): number {
  if (getBudget() && getUsedBytes(memory) > memory / 3) collectGarbage();
  return Math.max(MIN_BASELINE_BYTES, getUsedBytes(memory));
}

export function createInsufficientMemoryError(requiredBytes: number, { memory }: MemoryLimit): InputError {
  return new InputError(
    `This job needs about ${formatBytes(requiredBytes)} of memory, but the limit is ${formatBytes(memory)}. Raise the memory limit (--memory).`,
  );
}

/**
 * Collects garbage if `byteCount` more bytes would bring the job within twice the headroom of its limit. For
 * work that was planned, so must not be refused.
 */
export function reclaimMemory(byteCount = 0): void {
  const memory = getBudget()?.memory ?? Infinity;
  if (getUsedBytes(memory) + byteCount + HEADROOM_BYTES > memory) collectGarbage();
}

let collectedExternalBytes = 0;

/**
 * Near the limit, collects garbage once this thread's buffers have grown by a fortieth of it. V8 waits for 64 MB.
 * Call it after each chunk of work.
 */
export function limitGarbage(): void {
  const memory = getBudget()?.memory ?? Infinity;
  const externalBytes = getHeapStatistics().external_memory;
  collectedExternalBytes = Math.min(collectedExternalBytes, externalBytes);
  if (externalBytes - collectedExternalBytes < memory / 40 || getUsedBytes(memory) < memory / 2) return;
  collectGarbage();
  collectedExternalBytes = getHeapStatistics().external_memory;
}

/**
 * Returns how many of `threadCount` threads of `bytesPerThread` the running job can start, and at least 1.
 * `reservedBytes` are allocated but not yet resident.
 */
export function getAffordableThreadCount(
  threadCount: number,
  bytesPerThread: number,
  reservedBytes = 0,
): number {
  const memory = getBudget()?.memory ?? Infinity;
  return Math.min(
    threadCount,
    Math.max(1, Math.floor((memory - getUsedBytes(memory) - reservedBytes) / bytesPerThread)),
  );
}

let uncheckedBytes = 0;

/**
 * Throws unless the running job can allocate `byteCount` more bytes for `purpose`, such as "reading the table".
 * Cheap enough to call for each record.
 */
export function assertMemoryAvailable(byteCount: number, purpose: string, location?: ErrorLocation): void {
  if ((uncheckedBytes += byteCount) < CHECK_INTERVAL_BYTES) return;
  uncheckedBytes = 0;
  assertFits(byteCount, purpose, location);
}

function assertFits(byteCount: number, purpose: string, location?: ErrorLocation): void {
  const memory = getBudget()?.memory ?? Infinity;
  if (getUsedBytes(memory) + byteCount <= memory) return;
  collectGarbage();
  // The second test is stricter, so that a job near the limit does not collect garbage at every call.
  if (getUsedBytes(memory) + byteCount + HEADROOM_BYTES / 2 <= memory) return;
  throw new InputError(
    `${purpose} needs more memory than the limit of ${formatBytes(memory)}. Raise the memory limit (--memory), or use a smaller input.`,
    location,
  );
}

/**
 * Throws if `byteCount` more bytes would pass the limit itself. For buffers that grow during planned work,
 * which may use the headroom.
 */
export function assertGrowthFits(byteCount: number): void {
  if (byteCount > CHECK_INTERVAL_BYTES) assertFits(byteCount - (3 * HEADROOM_BYTES) / 4, 'This job');
}

/**
 * Frees the buffers of the typed arrays among `values` now, and detaches every view of them. The garbage
 * collector lets about 64 MB of dead buffers accumulate in each thread. Shared buffers are skipped.
 */
export function releaseArrays(...values: unknown[]): void {
  for (const value of values) {
    if (ArrayBuffer.isView(value) && value.buffer instanceof ArrayBuffer && value.buffer.byteLength)
      value.buffer.transfer(0);
  }
}
