/**
 * Scores a PC-mer classifier's calibration reads. Their evidence is as large as a small index, so it stays on
 * disk until the index has been freed.
 */
import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { packSequences } from '../../io/batch.ts';
import { createSubtaskContext, type JobContext } from '../../runtime/context.ts';
import { assertMemoryAvailable, reclaimMemory, releaseArrays } from '../../runtime/memory.ts';
import { ArrayFileReader, ArrayFileWriter } from '../../storage/array-file.ts';
import { allocateEvidence, type Evidence } from '../calibration/calibration.ts';
import {
  CalibrationReadPlanner,
  getReadOrigin,
  type CalibrationRead,
  type LabelledSequences,
  type ReadOrigin,
} from '../calibration/calibration-reads.ts';
import { moveEvidence } from '../calibration/fit.ts';
import type { ClassifierPool } from './classifier-pool.ts';
import { FEATURE_COUNT } from './features.ts';
import { trainModel, type LearningSettings } from './learning.ts';
import { QUERY_BATCH_SIZE } from './search.ts';

/** The cost of a search grows with the reference, so a larger one is calibrated on fewer reads. */
const MAX_FULL_EFFORT_SEQUENCES = 80_000;
/** A learner is retrained for each fold, so only as many sequences are held out as calibration needs. */
const FOLD_SEQUENCE_COUNT = 1000;

export interface ScoredReads {
  origins: ReadOrigin[];
  /** An array file with one block of `Evidence` per batch of reads. */
  evidenceFile: string;
}

async function scoreHeldOutReads(
  pool: ClassifierPool,
  calibrationReads: CalibrationRead[],
  writer: ArrayFileWriter,
  context: JobContext,
): Promise<void> {
  const tasks = Array.from({ length: Math.ceil(calibrationReads.length / QUERY_BATCH_SIZE) }, (_, task) =>
    calibrationReads.slice(task * QUERY_BATCH_SIZE, (task + 1) * QUERY_BATCH_SIZE),
  );
  const results = pool.map(tasks, (thread, task) => {
    const packed = packSequences(task.map(({ read }) => read));
    return thread.scoreHeldOutReads(
      { ...packed, mates: 1, count: task.length },
      task.map(({ heldOut }) => heldOut),
    );
  });
  let readCount = 0;
  for await (const { taxa, features, isLongRead } of results) {
    writer.append({ taxa, features, isLongRead });
    releaseArrays(features);
    context.progress((readCount += taxa.length) / calibrationReads.length, 'Calibrating confidence');
  }
}

/**
 * The neighbours model can exclude any reference at query time. A learner must be retrained without each
 * fold.
 */
export async function scoreCalibrationReads(
  pool: ClassifierPool,
  labelled: LabelledSequences,
  { learning, seed, directory }: { learning?: LearningSettings; seed: number; directory: string },
  context: JobContext,
): Promise<ScoredReads> {
  const planner = new CalibrationReadPlanner(
    labelled,
    seed,
    Math.min(1, MAX_FULL_EFFORT_SEQUENCES / labelled.taxa.length),
  );
  const folds = learning ? planner.planFolds(FOLD_SEQUENCE_COUNT) : [planner.planLeaveOneOut()];
  const evidenceFile = join(directory, 'evidence.tmp');
  const writer = new ArrayFileWriter(evidenceFile);
  try {
    for (const [foldIndex, calibrationReads] of folds.entries()) {
      const foldContext = createSubtaskContext(
        context,
        foldIndex / folds.length,
        (foldIndex + 1) / folds.length,
      );
      if (learning) {
        const heldOut = new Set(calibrationReads[0].heldOut);
        const examples = labelled.examples.filter((example) => !heldOut.has(example));
        const model = await trainModel(
          { ...labelled, examples },
          learning,
          seed,
          createSubtaskContext(foldContext, 0, 0.8),
          'Calibrating confidence',
        );
        await pool.runOnEachThread((thread) => thread.setModel(model, learning));
      }
      const scoringContext = createSubtaskContext(foldContext, learning ? 0.8 : 0, 1);
      await scoreHeldOutReads(pool, calibrationReads, writer, scoringContext);
    }
    writer.finish();
  } finally {
    writer.close();
  }
  return { origins: folds.flat().map(getReadOrigin), evidenceFile };
}

/** Reads the evidence into memory, and deletes its file. */
export function takeEvidence({ origins, evidenceFile }: ScoredReads, height: number): Evidence {
  const evidence = allocateEvidence(origins.length, height, FEATURE_COUNT);
  reclaimMemory(evidence.features.byteLength);
  assertMemoryAvailable(evidence.features.byteLength, 'Calibrating confidence');
  const reader = new ArrayFileReader(evidenceFile);
  try {
    for (let block = 0, readCount = 0; block < reader.blockCount; block++) {
      const part = { ...reader.read<Omit<Evidence, 'width'>>(block), width: FEATURE_COUNT };
      moveEvidence(part, evidence, readCount);
      readCount += part.taxa.length;
    }
  } finally {
    reader.close();
  }
  rmSync(evidenceFile);
  return evidence;
}
