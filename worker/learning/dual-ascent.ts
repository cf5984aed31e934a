/**
 * Minimises the sum of the row losses plus half the squared weight norm, by dual coordinate ascent inside a
 * proximal loop.
 *
 * Each row has a dual, the gradient of its loss, and the weights always equal an anchor minus `step` times
 * the sum of duals x rows. Each update solves exactly for one row's dual. With a step of 1 and a zero anchor
 * this is plain dual ascent, which needs hundreds of passes on count data. A shorter step converges in one
 * pass, and the anchor then moves to (1 - step) x the weights. The fixed point is the same.
 *
 * Rows are centred on their mean, which removes their dominant common direction. They stay sparse, because
 * the mean's contribution to the weights is accumulated separately during a pass. The bias is the weight of
 * an extra constant feature.
 */
import { ThreadPool } from '../runtime/pool.ts';
import { resolveThreadEntry } from '../runtime/threads.ts';
import { loadKernel, type Heap } from '../runtime/heap.ts';
import { computeCentring, type Centring } from './centring.ts';
import type { Examples } from './examples.ts';
import type { Linear } from './linear.ts';
import { PADDING_BIAS, padToPanel, PANEL_WIDTH } from './panels.ts';
import type { PrecomputeApi, PrecomputeKernel } from './precompute.thread.ts';
import { writeStruct } from './struct.ts';
import { MAX_BUFFERED_ROWS, RowBuffer } from './row-buffer.ts';

export type Loss = 'softmax' | 'hinge';

interface Kernel extends PrecomputeKernel {
  sweepRows(
    problem: number,
    order: number,
    count: number,
    step: number,
    minChange: number,
    activation: number,
  ): void;
  unpackWeights(problem: number): void;
  moveAnchors(problem: number, retention: number, momentum: number): void;
}

interface PassStatistics {
  /** The mean over rows of squared norm x loss curvature. */
  curvature: number;
  /** The mean over rows of the absolute change in the duals. */
  movement: number;
  /** Cache lines of weights read or written. */
  cacheLineCount: number;
}

/**
 * Above this panel count the weights exceed the CPU caches. To select the panels to activate, the scores of a
 * block of rows are then precomputed one panel at a time, which is several times faster and can be
 * parallelised.
 */
const MAX_CACHED_PANELS = 16;
const MIN_PANELS_PER_THREAD = 8;
/** Selects the panels that a sweep scores in addition to those with non-negligible duals. */
const ActivationMode = { none: 0, all: 1, previewed: 2 };

export class DualAscent {
  private readonly loss: Loss;
  readonly classCount: number;
  private readonly centring: Centring;
  private readonly buffer: RowBuffer;
  private readonly kernel: Kernel;
  private readonly problem: number;
  private readonly heap: Heap;
  private readonly panelCount: number;
  private readonly anchors: Float32Array;
  private readonly meanCoefficients: Float32Array;
  private readonly offsets: Float32Array;
  private readonly totals: Float64Array;
  /** The biases for centred rows at the start of the pass, and their anchors. */
  private readonly biases: Float64Array;
  private readonly biasAnchors: Float64Array;
  private readonly originDuals: Float64Array;
  private pool?: ThreadPool<PrecomputeApi>;
  private step = 1;

  constructor(loss: Loss, examples: Examples, heap: Heap) {
    const { rows, width, classCount, labels } = examples;
    this.buffer = new RowBuffer(examples, heap);
    const { starts, columns, values } = this.buffer.rows;
    const laneCount = padToPanel(classCount);
    this.loss = loss;
    this.classCount = classCount;
    this.centring = computeCentring(examples, heap);
    this.kernel = loadKernel<Kernel>('dual-ascent', heap.memory);
    this.heap = heap;
    this.panelCount = laneCount / PANEL_WIDTH;
    this.anchors = heap.allocate(Float32Array, width * laneCount);
    this.meanCoefficients = heap.allocate(Float32Array, laneCount);
    this.offsets = heap.allocate(Float32Array, laneCount).fill(PADDING_BIAS, classCount);
    this.totals = heap.allocate(Float64Array, 3);
    this.biases = new Float64Array(classCount);
    this.biasAnchors = new Float64Array(classCount);
    this.originDuals = new Float64Array(classCount);
    this.problem = writeStruct(heap, {
      starts,
      columns,
      values,
      labels,
      featureCount: width,
      panelCount: this.panelCount,
      hinge: Number(loss === 'hinge'),
      weights: heap.allocate(Float32Array, width * laneCount),
      anchors: this.anchors,
      means: this.centring.means,
      meanCoefficients: this.meanCoefficients,
      offsets: this.offsets,
      duals: heap.allocate(Float32Array, rows * laneCount),
      rowStatistics: this.centring.rowStatistics,
      activePanels: heap.allocate(Uint32Array, this.panelCount),
      scratch: heap.allocate(Float32Array, 4 * laneCount),
      precomputedScores: heap.allocate(Float32Array, MAX_BUFFERED_ROWS * laneCount),
      totals: this.totals,
    });
  }

  /** The mean squared norm of the centred rows. */
  get meanSquaredNorm(): number {
    return this.centring.meanSquaredNorm;
  }

  /**
   * Starts as many workers as the panel count can use, for a total of at most `threads`. Call `close`
   * afterwards.
   */
  async startThreads(threads: number): Promise<void> {
    const workerCount = Math.min(threads, Math.floor(this.panelCount / MIN_PANELS_PER_THREAD)) - 1;
    if (this.panelCount <= MAX_CACHED_PANELS || workerCount < 1) return;
    this.pool = new ThreadPool<PrecomputeApi>(resolveThreadEntry('precompute', import.meta.url), workerCount);
    await this.pool.runOnEachThread((thread) => thread.attachMemory(this.heap.memory));
  }

  async close(): Promise<void> {
    await this.pool?.close();
  }

  /** Moves the anchors, then updates the rows in `order`, which must be allocated in the heap. */
  async runPass(
    order: Uint32Array,
    { step, minChange, activateAll }: { step: number; minChange: number; activateAll: boolean },
    progress: (fraction: number) => void,
  ): Promise<PassStatistics> {
    const rows = order.length;
    this.moveAnchors(1 - step, step / this.step);
    this.step = step;
    this.totals.fill(0);
    const fullActivation =
      this.panelCount > MAX_CACHED_PANELS ? ActivationMode.previewed : ActivationMode.all;
    const activation = activateAll ? fullActivation : ActivationMode.none;
    for (let offset = 0; offset < rows; offset += MAX_BUFFERED_ROWS) {
      const count = Math.min(MAX_BUFFERED_ROWS, rows - offset);
      const orderAddress = order.byteOffset + 4 * offset;
      this.buffer.loadRows(order.subarray(offset, offset + count));
      if (activation === ActivationMode.previewed) await this.precomputeScores(orderAddress, count);
      this.kernel.sweepRows(this.problem, orderAddress, count, step, minChange, activation);
      progress((offset + count) / rows);
    }
    if (this.loss === 'hinge') this.penaliseBiases();
    const [curvature, movement, cacheLineCount] = this.totals;
    return {
      curvature: curvature / rows,
      movement: movement / rows,
      cacheLineCount: cacheLineCount + this.anchors.length / PANEL_WIDTH,
    };
  }

  finish(): Linear {
    this.moveAnchors(1, 0);
    this.kernel.unpackWeights(this.problem);
    return { weights: this.anchors, biases: this.offsets };
  }

  private async precomputeScores(orderAddress: number, count: number): Promise<void> {
    const { problem, panelCount, pool } = this;
    const getPanelBound = (partIndex: number) =>
      Math.round((partIndex * panelCount) / ((pool?.size ?? 0) + 1));
    const workerResults = pool?.runOnEachThread((thread, index) =>
      thread.precomputeScores(
        problem,
        orderAddress,
        count,
        getPanelBound(index + 1),
        getPanelBound(index + 2),
      ),
    );
    this.kernel.precomputeScores(problem, orderAddress, count, 0, getPanelBound(1));
    await workerResults;
  }

  private moveAnchors(retention: number, momentum: number): void {
    const { biases, biasAnchors, meanCoefficients, offsets, classCount } = this;
    for (let label = 0; label < classCount; label++) {
      const bias = biases[label] + this.centring.constantSquared * meanCoefficients[label];
      biases[label] = bias + momentum * (bias - biasAnchors[label]);
      biasAnchors[label] = bias;
    }
    this.kernel.moveAnchors(this.problem, retention, momentum);
    biases.forEach((bias, label) => (offsets[label] += bias));
    offsets.fill(PADDING_BIAS, classCount);
  }

  /**
   * LinearSVC also penalises the biases. This is equivalent to an extra empty row whose loss is half its
   * squared score.
   */
  private penaliseBiases(): void {
    const { originDuals, meanCoefficients, offsets, step } = this;
    const { originSquaredNorm } = this.centring;
    originDuals.forEach((dual, label) => {
      const stiffness = step * originSquaredNorm;
      const next = (offsets[label] + stiffness * dual) / (1 + stiffness);
      originDuals[label] = next;
      meanCoefficients[label] += step * (dual - next);
      offsets[label] += stiffness * (dual - next);
    });
  }
}
