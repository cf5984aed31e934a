/** Finds a study's amplicon sequence variants, and counts them in each sample. */
import { hash } from 'node:crypto';
import { join } from 'node:path';
import { toFailure } from '../contract/common/failure.ts';
import { sum } from '../contract/common/numbers.ts';
import type { Sample } from '../contract/data/files.ts';
import { getTotalBytes } from '../io/inputs.ts';
import type { JobContext } from '../runtime/context.ts';
import { getBaselineBytes, MB } from '../runtime/memory.ts';
import { startPool } from '../runtime/pool.ts';
import { resolveThreadEntry } from '../runtime/threads.ts';
import { collectCandidates } from './candidates.ts';
import { getCheckpointName, readUniqueBlocks, type CheckpointSummary } from './checkpoint.ts';
import { CHIMERA, resolveChimeras } from './chimeras.ts';
import { learnErrorModel } from './error-model.ts';
import { inferVariants, type Variant } from './infer-variants.ts';
import { accountForReads, type DenoisedSample } from './denoised-sample.ts';
import { createSampleTasks, type SampleTaskListener } from './sample-tasks.ts';
import { planStudy, type PlannedSample, type RejectedSample, type StudyPlanOptions } from './study-plan.ts';

/** The name of `DenoiseOptions.workDirectory` in a job's output directory. */
export const WORK_DIRECTORY = '.metamer-denoise';
/** A thread's runtime, its input buffers and one block of unique sequences. */
const THREAD_BYTES = 130 * MB;
/** Errors are learnt from the first block of samples spread over the study, up to this many sequences. */
const MAX_TRAINING_SEQUENCES = 200_000;
/** The job's progress at the end of each step. */
const PROGRESS = { planned: 0.03, filtered: 0.7, inferred: 0.8 };

export interface SequenceVariant {
  /** The MD5 of the sequence, as in QIIME 2, so that the variants of separate runs line up. */
  id: string;
  bases: Uint8Array;
}

export interface DenoisedStudy<Input> {
  /** By descending read count. */
  variants: SequenceVariant[];
  /** Sorted by name. */
  samples: DenoisedSample<Input>[];
  rejected: RejectedSample<Input>[];
}

export interface DenoiseOptions extends StudyPlanOptions {
  /** Holds a checkpoint for each sample. The caller removes it once the results are stored. */
  workDirectory: string;
  /** Whether `readRecordVariants` is needed afterwards. */
  keepsRecords: boolean;
}

type FilteredSample<Input> = PlannedSample<Input> & { checkpoint: string; summary: CheckpointSummary };

function* readTrainingBlocks(samples: FilteredSample<Sample>[]) {
  const uniqueCount = sum(samples.map(({ summary }) => summary.uniqueCount));
  const stride = Math.max(1, Math.min(Math.ceil(uniqueCount / MAX_TRAINING_SEQUENCES), samples.length >> 2));
  for (let index = 0; index < samples.length; index += stride) {
    const [block] = readUniqueBlocks(samples[index].checkpoint);
    yield block;
  }
}

/** Returns the non-chimeric variants that have reads, and for each inferred variant its index among them. */
function rankVariants(inferred: Variant[], targets: Int32Array, readCounts: Float64Array) {
  const totals = new Float64Array(inferred.length);
  targets.forEach((target, variant) => target !== CHIMERA && (totals[target] += readCounts[variant]));
  const order = [...totals.keys()]
    .filter((variant) => totals[variant] > 0)
    .sort((a, b) => totals[b] - totals[a]);
  const ranks = new Map(order.map((variant, rank) => [variant, rank]));
  return {
    variants: order.map((variant) => ({
      id: hash('md5', inferred[variant].bases),
      bases: inferred[variant].bases,
    })),
    finalIndices: targets.map((target) => ranks.get(target) ?? CHIMERA),
  };
}

/** The outcome depends neither on the number of threads nor on the order of `samples`. */
export async function denoiseStudy<Input extends Sample>(
  samples: Input[],
  options: DenoiseOptions,
  context: JobContext,
): Promise<DenoisedStudy<Input>> {
  const availableBytes = context.memory - getBaselineBytes(context);
  let reportSampleProgress: SampleTaskListener['onSampleProgress'];
  const listener: SampleTaskListener = {
    onSampleProgress: (index, fraction) => reportSampleProgress(index, fraction),
  };
  // Threads get half of the memory, and the study-wide steps the rest.
  const threadCount = Math.max(
    1,
    Math.min(context.threads, samples.length, Math.floor(availableBytes / 2 / THREAD_BYTES)),
  );
  const pool = startPool(
    resolveThreadEntry('denoise', import.meta.url),
    threadCount,
    () => createSampleTasks(listener),
    listener,
  );
  try {
    const { planned, rejected } = await planStudy(samples, options, pool, (fraction) =>
      context.progress(PROGRESS.planned * fraction, 'Detecting primers'),
    );
    if (planned.length === 0) return { variants: [], samples: [], rejected };

    const sampleBytes = await Promise.all(
      planned.map(async ({ sample }) => (await getTotalBytes(sample.lanes.flat())) + 1),
    );
    const bytesDone = planned.map(() => 0);
    reportSampleProgress = (index, fraction) => {
      bytesDone[index] = fraction * sampleBytes[index];
      const overall =
        PROGRESS.planned + ((PROGRESS.filtered - PROGRESS.planned) * sum(bytesDone)) / sum(sampleBytes);
      context.progress(overall, `Trimming and filtering ${planned[index].sample.name}`);
    };
    const filtered: FilteredSample<Input>[] = [];
    const filterings = pool.map(
      planned.entries(),
      async (thread, [index, entry]) => {
        const { sample, plan, qc } = entry;
        try {
          const request = {
            sample: { name: sample.name, lanes: sample.lanes },
            plan,
            qc,
            keepsRecords: options.keepsRecords,
          };
          const checkpoint = join(options.workDirectory, getCheckpointName(request));
          return { ...entry, checkpoint, summary: await thread.filterSample(request, checkpoint, index) };
        } catch (error) {
          rejected.push({ sample, failure: toFailure(error) });
        }
      },
      1,
    );
    for await (const entry of filterings) if (entry) filtered.push(entry);

    context.progress(PROGRESS.filtered, 'Finding sequence variants');
    const model = learnErrorModel(readTrainingBlocks(filtered));
    const candidates = collectCandidates(
      filtered.map(({ checkpoint }) => checkpoint),
      sum(filtered.map(({ summary }) => summary.uniqueCount)),
    );
    const inferred = inferVariants(candidates, model, filtered.length);
    const targets = resolveChimeras(inferred);

    const assignments = pool.map(
      filtered.entries(),
      async (thread, [index, entry]) => {
        const present = [...inferred.keys()].filter((variant) => inferred[variant].sampleCounts.has(index));
        const variants = present.map((variant) => ({
          bases: inferred[variant].bases,
          exactCount: inferred[variant].sampleCounts.get(index)!,
        }));
        const { checkpoint, summary } = entry;
        return {
          entry,
          present,
          readCounts: await thread.assignSample(checkpoint, summary.uniqueCount, variants, model),
        };
      },
      1,
    );
    const totals = new Float64Array(inferred.length);
    const assigned = await Array.fromAsync(assignments, (assignment, index) => {
      context.progress(
        PROGRESS.inferred + ((1 - PROGRESS.inferred) * index) / filtered.length,
        'Counting variants',
      );
      assignment.present.forEach((variant, i) => (totals[variant] += assignment.readCounts[i]));
      return assignment;
    });
    const { variants, finalIndices } = rankVariants(inferred, targets, totals);
    return {
      variants,
      samples: assigned.map(({ entry, present, readCounts }) =>
        accountForReads(
          entry,
          Int32Array.from(present, (variant) => finalIndices[variant]),
          readCounts,
        ),
      ),
      rejected,
    };
  } finally {
    await pool.close();
  }
}
