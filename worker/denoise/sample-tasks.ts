/** The per-sample steps of denoising, which run in worker threads. */
import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { readArrays, writeArrays } from '../storage/array-file.ts';
import { assignUniques, UNASSIGNED, type PresentVariant } from './assign-reads.ts';
import { ensureCheckpoint, type CheckpointRequest } from './checkpoint.ts';
import type { ErrorModel } from './error-model.ts';
import { planSample, surveyStudySample } from './sample-plan.ts';

const ASSIGNMENTS_FILE = 'assignments.bin';

export interface SampleTaskListener {
  onSampleProgress(sampleIndex: number, fraction: number): unknown;
}

export function createSampleTasks(listener: SampleTaskListener) {
  return {
    surveyStudySample,
    planSample,
    filterSample: (request: CheckpointRequest, checkpoint: string, sampleIndex: number) =>
      ensureCheckpoint(
        request,
        checkpoint,
        (fraction) => void listener.onSampleProgress(sampleIndex, fraction),
      ),

    /** Stores the variant of each unique sequence, and returns the read count of each of `variants`. */
    assignSample(checkpoint: string, uniqueCount: number, variants: PresentVariant[], model: ErrorModel) {
      const assignments = new Int32Array(uniqueCount);
      const readCounts = new Float64Array(variants.length);
      let unique = 0;
      assignUniques(checkpoint, variants, model, (variant, readCount) => {
        assignments[unique++] = variant;
        if (variant !== UNASSIGNED) readCounts[variant] += readCount;
      });
      const path = join(checkpoint, ASSIGNMENTS_FILE);
      rmSync(path, { force: true });
      writeArrays(path, { assignments });
      return readCounts;
    },
  };
}

export type SampleTasks = ReturnType<typeof createSampleTasks>;

/** Returns what `assignSample` stored: by unique sequence, an index into its `variants`, or `UNASSIGNED`. */
export function readAssignments(checkpoint: string): Int32Array {
  return readArrays<{ assignments: Int32Array }>(join(checkpoint, ASSIGNMENTS_FILE)).assignments;
}
