/**
 * Runs the configurations that train a learner. Reads are encoded once per encoding and k, and threads share
 * the matrix.
 */
import { getVectorWidth, type EncodingSettings } from '../contract/data/encoding.ts';
import { formatBytes } from '../contract/common/format.ts';
import type { LearnerName } from '../contract/data/learners.ts';
import type { ValidateParams } from '../contract/jobs/validate.ts';
import type { Configuration } from '../contract/data/validation.ts';
import {
  Encoder,
  MAX_BUFFER_BYTES,
  allocateBuffer,
  toSequences,
  estimateMatrixSize,
  type Sequences,
} from '../encoding/encoder.ts';
import { ThreadPool } from '../runtime/pool.ts';
import { resolveThreadEntry, type Remote } from '../runtime/threads.ts';
import { findUsedColumns, createRange } from '../learning/examples.ts';
import { estimateFitMemory } from '../learning/model.ts';
import { getBaselineBytes, MB, type Resources } from '../runtime/memory.ts';
import type { FoldApi } from './fold.thread.ts';
import type { CrossValidationState } from './cross-validation-state.ts';

/** Memory estimates in bytes: one worker thread, and the overhead per read excluding its bases. */
const THREAD_BYTES = 20 * MB;
const READ_OVERHEAD_BYTES = 1000;
/** Element size of the equivalent dense single-precision matrix. */
const DENSE_ELEMENT_BYTES = 4;
/** A learner is limited to one WebAssembly memory. */
const MAX_HEAP_BYTES = 2 ** 32;

interface MatrixSize {
  entries: number;
  copiedBytes: number;
  /** Size of the buffer that the matrix needs. */
  bytes: number;
  features: number;
}

/** Configurations that share a matrix and have the same fold concurrency under the memory budget. */
interface Stage {
  settings: EncodingSettings;
  configurations: Configuration[];
  concurrency: number;
}

export class LearnerRunner {
  private readonly state: CrossValidationState;
  private readonly seed: number;
  private readonly resources: Resources;
  private readonly baselineBytes: number;
  private readonly sequences: Sequences;
  /** Reused for each matrix in turn. Pages that are never written are not resident. */
  private readonly matrixBuffer: Uint8Array;
  private readonly stages: Stage[];
  private cachedEncoding?: ReturnType<LearnerRunner['encodeUncached']>;

  /** Skips each configuration that exceeds the memory budget, and records the reason. */
  constructor(
    configurations: Configuration[],
    state: CrossValidationState,
    { seed, strand }: ValidateParams,
    resources: Resources,
  ) {
    [this.state, this.seed, this.resources] = [state, seed, resources];
    this.baselineBytes = getBaselineBytes(resources);
    const reads = configurations.length ? state.dataset.reads : [];
    this.sequences = toSequences(reads);
    const encodingGroups = Array.from(
      Map.groupBy(configurations, ({ encoding, k }) => `${encoding} ${k}`).values(),
      (group) => {
        const settings = { encoding: group[0].encoding!, k: group[0].k ?? 0, strand };
        const { entries, bytes, entryBytes } = estimateMatrixSize(settings, this.sequences);
        const size = { entries, bytes, copiedBytes: entryBytes, features: getVectorWidth(settings) };
        return { settings, group, size };
      },
    ).sort((a, b) => a.size.bytes - b.size.bytes);
    const largestGroup = encodingGroups.findLast(({ size }) => this.fitsInMemory(size));
    this.matrixBuffer = allocateBuffer(largestGroup?.size.bytes ?? 0);
    this.stages = encodingGroups.flatMap(({ settings, group, size }) =>
      this.planStages(settings, group, size),
    );
  }

  private getDatasetBytes(): number {
    const { reads, reference, protocol } = this.state.dataset;
    const bases = 2 * this.sequences.bases.length + (protocol.simulation ? reference.bases : 0);
    return bases + READ_OVERHEAD_BYTES * reads.length;
  }

  /** Planning may have written all of `matrixBuffer` before a smaller matrix is encoded. */
  private getSharedBytes({ bytes }: MatrixSize): number {
    return this.baselineBytes + this.getDatasetBytes() + Math.max(bytes, this.matrixBuffer.length);
  }

  private fitsInMemory({ bytes }: MatrixSize): boolean {
    return (
      this.baselineBytes + this.getDatasetBytes() + bytes <= this.resources.memory &&
      bytes <= MAX_BUFFER_BYTES
    );
  }

  private getFoldBytes(configuration: Configuration, { entries, copiedBytes, features }: MatrixSize): number {
    const { reads, protocol } = this.state.dataset;
    const scaleToTrainingSet = (total: number) => Math.ceil(total * (1 - 1 / protocol.folds));
    const { classCount } = this.state.getSplit(configuration);
    const size = {
      rowCount: scaleToTrainingSet(reads.length),
      entryCount: scaleToTrainingSet(entries),
      copiedBytes,
      featureCount: features,
      classCount,
    };
    return THREAD_BYTES + estimateFitMemory(configuration.model as LearnerName, size);
  }

  private getFoldConcurrency(configuration: Configuration, size: MatrixSize): number {
    const { threads, memory } = this.resources;
    const bytesPerFold = this.getFoldBytes(configuration, size);
    if (bytesPerFold > MAX_HEAP_BYTES || !this.fitsInMemory(size)) return 0;
    return Math.min(threads, Math.floor(Math.max(0, memory - this.getSharedBytes(size)) / bytesPerFold));
  }

  private planStages(settings: EncodingSettings, configurations: Configuration[], size: MatrixSize): Stage[] {
    const { threads, memory } = this.resources;
    // These upper bounds can be many times too high, especially for FCGR. If they limit concurrency, use
    // exact counts.
    if (
      this.fitsInMemory(size) &&
      configurations.some((configuration) => this.getFoldConcurrency(configuration, size) < threads)
    ) {
      const { matrix } = this.encode(settings);
      size = { ...size, entries: matrix.columns.length, features: findUsedColumns(matrix).length };
      // Every fold trains on at least half of the rows.
      const oddRows = createRange(matrix.rows).filter((row) => row % 2);
      if (findUsedColumns(matrix, oddRows).length === matrix.width) size.copiedBytes = 0;
    }
    const byConcurrency = Map.groupBy(configurations, (configuration) =>
      this.getFoldConcurrency(configuration, size),
    );
    for (const configuration of byConcurrency.get(0) ?? []) {
      const requiredBytes = this.getSharedBytes(size) + this.getFoldBytes(configuration, size);
      const limitText =
        requiredBytes > memory
          ? `the limit is ${formatBytes(memory)}`
          : 'the feature matrix is limited to 2 GB and a learner to 4 GB';
      const advice = 'Use a smaller k, fewer reads or another learner.';
      this.state.skip(
        configuration,
        `It needs about ${formatBytes(requiredBytes)} of memory, but ${limitText}. ${advice}`,
      );
    }
    byConcurrency.delete(0);
    return Array.from(byConcurrency, ([concurrency, group]) => ({
      settings,
      configurations: group,
      concurrency,
    }));
  }

  private encodeUncached(settings: EncodingSettings) {
    const startTime = performance.now();
    const matrix = new Encoder(settings).encode(this.sequences, this.matrixBuffer);
    const { rows, width, starts, columns, values } = matrix;
    const usedBytes = starts.byteLength + columns.byteLength + values.byteLength;
    const vectors = { width, denseBytes: rows * width * DENSE_ELEMENT_BYTES, usedBytes };
    return { settings, matrix, cost: { vectors, seconds: (performance.now() - startTime) / 1000 } };
  }

  private encode(settings: EncodingSettings) {
    return (this.cachedEncoding =
      this.cachedEncoding?.settings === settings ? this.cachedEncoding : this.encodeUncached(settings));
  }

  async run(): Promise<void> {
    for (const stage of this.stages) await this.runStage(stage);
  }

  /** Each stage has its own pool, because a thread releases its memory only when it exits. */
  private async runStage({ settings, configurations, concurrency }: Stage): Promise<void> {
    const { state, seed } = this;
    const tasks = configurations.flatMap((configuration) =>
      state.getMissingFolds(configuration).map((fold) => ({ configuration, fold })),
    );
    const pool = new ThreadPool<FoldApi>(
      resolveThreadEntry('fold', import.meta.url),
      Math.min(concurrency, tasks.length),
    );
    const options = { seed, threads: Math.floor(this.resources.threads / pool.size) };
    try {
      const { matrix, cost } = this.encode(settings);
      const runFold = (thread: Remote<FoldApi>, { configuration, fold }: (typeof tasks)[number]) =>
        state.runOrSkip([configuration], async () => {
          state.reportFoldStart(configuration, fold);
          const calls = await thread.evaluateFold(
            configuration.model as LearnerName,
            matrix,
            state.getSplit(configuration),
            fold,
            options,
          );
          await state.addFold(configuration, fold, calls, cost);
        });
      await Array.fromAsync(pool.map(tasks, runFold, 1));
    } finally {
      await pool.close();
    }
  }
}
