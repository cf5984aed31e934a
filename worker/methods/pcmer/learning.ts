/**
 * Uses a learner to classify reads. A model trained on full-length genes fails on reads, so it is trained on
 * read-length windows.
 */
import * as z from 'zod';
import type { LabelledSequences } from '../calibration/calibration-reads.ts';
import { InputError } from '../../contract/common/failure.ts';
import { formatBytes } from '../../contract/common/format.ts';
import { getTaxonPath, type Taxonomy } from '../../contract/data/taxonomy.ts';
import { Encoder, toSequences, estimateMatrixSize } from '../../encoding/encoder.ts';
import type { JobContext } from '../../runtime/context.ts';
import { getBaselineBytes } from '../../runtime/memory.ts';
import type { Model } from '../../learning/learner.ts';
import { fit, estimateFitMemory, Scorer } from '../../learning/model.ts';
import { Random } from '../../runtime/random.ts';
import { encodingSettingsSchema } from '../../contract/data/encoding.ts';
import { LEARNERS } from '../../contract/data/learners.ts';

export const learningSettingsSchema = z.object({
  ...encodingSettingsSchema.shape,
  learner: z.enum(LEARNERS),
  /**
   * Window length in bases. Without it each sequence is one training example, as the region between primers
   * is.
   */
  window: z.number().optional(),
});
export type LearningSettings = z.output<typeof learningSettingsSchema>;

/** Above this number of windows, each taxon's sequences are subsampled to an equal count. */
const MAX_WINDOWS = 40_000;

/** Returns windows that cover the sequence and overlap by at least half. */
function splitIntoWindows(sequence: Uint8Array, window = Infinity): Uint8Array[] {
  const maxStart = sequence.length - window;
  if (maxStart < window / 10) return [sequence];
  const stepCount = Math.ceil((2 * maxStart) / window);
  return Array.from({ length: stepCount + 1 }, (_, step) => {
    const start = Math.round((maxStart * step) / stepCount);
    return sequence.subarray(start, start + window);
  });
}

/** Returns adjacent windows from a random start offset. */
function splitIntoTiles(sequence: Uint8Array, window = Infinity, random: Random): Uint8Array[] {
  const maxStart = sequence.length - window;
  if (maxStart < window / 10) return [sequence];
  const tiles = [];
  for (let start = random.nextInt(window) - (window >> 1); start < maxStart + window / 2; start += window) {
    const clampedStart = Math.max(0, Math.min(maxStart, start));
    tiles.push(sequence.subarray(clampedStart, clampedStart + window));
  }
  return tiles;
}

/**
 * Samples sequences round-robin by taxon, so that subsampling affects only well-sampled taxa. The first
 * sequence of a taxon gives overlapping windows; the others give tiles, whose random offsets cover all start
 * positions.
 */
function sampleTrainingWindows(
  { taxa, getSequence, examples }: LabelledSequences,
  window: number | undefined,
  seed: number,
) {
  const random = new Random(seed);
  let pendingGroups = [...Map.groupBy(random.shuffle([...examples]), (example) => taxa[example]).values()];
  const rows: { bases: Uint8Array; label: number }[] = [];
  for (
    let split = splitIntoWindows as typeof splitIntoTiles;
    pendingGroups.length && rows.length < MAX_WINDOWS;
    split = splitIntoTiles
  ) {
    for (const example of pendingGroups.map((group) => group.pop()!))
      for (const bases of split(getSequence(example), window, random))
        rows.push({ bases, label: taxa[example] });
    pendingGroups = pendingGroups.filter((group) => group.length);
  }
  return rows;
}

export async function trainModel(
  labelled: LabelledSequences,
  settings: LearningSettings,
  seed: number,
  context: JobContext,
  stage: string,
): Promise<Model> {
  const rows = sampleTrainingWindows(labelled, settings.window, seed);
  const labels = Int32Array.from(rows, ({ label }) => label);
  const encoder = new Encoder(settings);
  const windows = toSequences(rows.map(({ bases }) => bases));
  const { entries, bytes } = estimateMatrixSize(settings, windows);
  const size = {
    rowCount: rows.length,
    entryCount: entries,
    featureCount: encoder.width,
    classCount: new Set(labels).size,
  };
  const requiredBytes = getBaselineBytes(context) + bytes + estimateFitMemory(settings.learner, size);
  if (requiredBytes > context.memory) {
    throw new InputError(
      `Training this model needs about ${formatBytes(requiredBytes)} of memory, and ${formatBytes(context.memory)} is ` +
        'allowed. Use a smaller k, give primers, or use the neighbours model.',
    );
  }
  const matrix = encoder.encode(windows);
  const progress = (fraction: number) => context.progress(fraction, stage);
  return fit(settings.learner, { matrix, labels }, { seed, threads: context.threads, progress });
}

/** Classifies reads with a trained model. Use one instance per thread. */
export class ModelPredictor {
  private readonly encoder: Encoder;
  private readonly scorer: Scorer;
  private readonly window?: number;
  /** Class scores of the last read, averaged over its windows. */
  private readonly scores: Float32Array;

  constructor(model: Model, settings: LearningSettings) {
    this.encoder = new Encoder(settings);
    this.scorer = new Scorer(model);
    this.window = settings.window;
    this.scores = new Float32Array(this.scorer.classes.length);
  }

  predictTaxon(segments: Uint8Array[]): number {
    const { scores, scorer } = this;
    const matrix = this.encoder.encodeTransient(
      toSequences(segments.flatMap((segment) => splitIntoWindows(segment, this.window))),
    );
    scores.fill(0);
    for (let row = 0; row < matrix.rows; row++) {
      const windowScores = scorer.computeScores(matrix, row);
      for (let i = 0; i < scores.length; i++) scores[i] += windowScores[i] / matrix.rows;
    }
    let bestIndex = 0;
    for (let i = 1; i < scores.length; i++) if (scores[i] > scores[bestIndex]) bestIndex = i;
    return scorer.classes[bestIndex];
  }

  /**
   * Returns, for each depth of the last prediction, its score minus the best score outside its clade at that
   * depth.
   */
  computeMargins(prediction: number, taxonomy: Taxonomy): Float32Array {
    const { depths, ends, height } = taxonomy;
    const { scores } = this;
    const { classes } = this.scorer;
    const predictionScore = scores[classes.indexOf(prediction)];
    const margins = new Float32Array(height);
    // Classes are in depth-first order, so those outside a clade lie to either side of it.
    let [left, right, runnerUpScore] = [0, classes.length - 1, -Infinity];
    for (const taxon of getTaxonPath(taxonomy, prediction)) {
      for (; classes[left] < taxon; left++) runnerUpScore = Math.max(runnerUpScore, scores[left]);
      for (; classes[right] >= ends[taxon]; right--) runnerUpScore = Math.max(runnerUpScore, scores[right]);
      margins[depths[taxon] - 1] = Number.isFinite(predictionScore - runnerUpScore)
        ? predictionScore - runnerUpScore
        : 0;
    }
    return margins;
  }
}
