/**
 * Logistic regression and the linear SVC, both with C = 1: the solver's step schedule and stopping criterion.
 */
import { Random } from '../runtime/random.ts';
import { DualAscent, type Loss } from './dual-ascent.ts';
import { createRange } from './examples.ts';
import type { FitOptions, Learner } from './learner.ts';
import { createLinearScorer, getTableBytes, type Linear } from './linear.ts';
import { padToPanel } from './panels.ts';

interface Schedule {
  loss: Loss;
  /** The default step, multiplied by a row's squared norm. */
  stiffness: number;
  /** As the loss flattens, the step grows to this factor divided by the curvature. */
  curvatureStepFactor: number;
  /** Convergence threshold on the mean change of a row's duals in one pass. */
  tolerance: number;
}

const MAX_PASSES = 500;
/** Inactive classes are scored only once per this many passes. */
const ACTIVATION_INTERVAL = 3;
/**
 * If the curvature stays high, as at small k, the step exceeds the curvature-based step by at most this
 * factor.
 */
const MAX_STEP_RATIO = 6;
/** Upper limit on step x squared row norm, above which single precision cannot resolve the duals. */
const MAX_STIFFNESS = 3000;
/**
 * Smaller changes of a row's duals are not applied. The threshold decreases as the fit approaches the
 * optimum.
 */
const MIN_DUAL_CHANGE = 0.003;
/**
 * Above this class count, early passes give every class a small dual, so the initial threshold is scaled up.
 */
const LARGE_CLASS_COUNT = 128;
/**
 * A fit continues past convergence until it has accessed this many cache lines, which takes a fraction of a
 * second.
 */
const MIN_CACHE_LINE_COUNT = 1e8;

async function runUntilConverged(
  solver: DualAscent,
  order: Uint32Array,
  { stiffness, curvatureStepFactor, tolerance }: Schedule,
  { seed, progress }: FitOptions,
): Promise<void> {
  const random = new Random(seed);
  const defaultStep = Math.min(1, stiffness / solver.meanSquaredNorm);
  let [step, minChange, cacheLineCount] = [
    defaultStep,
    MIN_DUAL_CHANGE * Math.max(1, solver.classCount / LARGE_CLASS_COUNT),
    0,
  ];
  for (let pass = 0; pass < MAX_PASSES; pass++) {
    const activateAll = pass % ACTIVATION_INTERVAL === 0;
    // The number of passes is not known in advance, and the first passes are the slowest.
    const statistics = await solver.runPass(
      random.shuffle(order),
      { step, minChange, activateAll },
      (fraction) => progress?.((pass + fraction) / (pass + fraction + 2)),
    );
    cacheLineCount += statistics.cacheLineCount;
    if (
      statistics.movement < tolerance &&
      cacheLineCount > MIN_CACHE_LINE_COUNT &&
      pass >= ACTIVATION_INTERVAL
    )
      return;
    const curvatureStep = curvatureStepFactor / Math.max(statistics.curvature, 1e-9);
    step = Math.min(
      1,
      MAX_STIFFNESS / solver.meanSquaredNorm,
      1.5 * step,
      MAX_STEP_RATIO * curvatureStep,
      Math.max(defaultStep, curvatureStep),
    );
    minChange = Math.min(
      minChange,
      Math.max(MIN_DUAL_CHANGE, minChange / 2),
      (MIN_DUAL_CHANGE * statistics.movement) / tolerance,
    );
  }
}

function createRegularisedLearner(schedule: Schedule): Learner<Linear> {
  return {
    async fit(examples, heap, options) {
      const solver = new DualAscent(schedule.loss, examples, heap);
      try {
        await solver.startThreads(options.threads ?? 1);
        await runUntilConverged(solver, heap.copy(createRange(examples.rows)), schedule, options);
        return solver.finish();
      } finally {
        await solver.close();
      }
    },
    createScorer: createLinearScorer,
    estimateMemory: (size) => ({
      workingBytes: getTableBytes(size) + size.rowCount * (4 * padToPanel(size.classCount) + 64),
      parameterBytes: getTableBytes(size),
    }),
  };
}

export const logisticRegression = createRegularisedLearner({
  loss: 'softmax',
  stiffness: 20,
  curvatureStepFactor: 0.4,
  tolerance: 0.005,
});
export const supportVectors = createRegularisedLearner({
  loss: 'hinge',
  stiffness: 3,
  curvatureStepFactor: 2,
  tolerance: 0.05,
});
