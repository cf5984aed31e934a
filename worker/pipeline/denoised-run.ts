/** `classify --denoise`: finds the study's variants, classifies each once, and gives each read its variant's call. */
import { mkdir } from 'node:fs/promises';
import { join } from 'node:path';
import { packCallBlock } from '../classifier/call-blocks.ts';
import { copyCalls, createEmptyCalls, selectCalls, type Calls } from '../classifier/calls.ts';
import { writeResult, type StoredResult } from '../classifier/stored-result.ts';
import { NO_VARIANT, writeVariants } from '../classifier/stored-variants.ts';
import { FailureError, InputError } from '../contract/common/failure.ts';
import type { Sample } from '../contract/data/files.ts';
import type { ClassifySettings } from '../contract/jobs/classify.ts';
import { denoiseStudy, WORK_DIRECTORY, type SequenceVariant } from '../denoise/denoise.ts';
import { readRecordVariants, type DenoisedSample } from '../denoise/denoised-sample.ts';
import { splitMates } from '../denoise/read-filter.ts';
import { createBatch, packIds, packSequences } from '../io/batch.ts';
import { readGeneFilter } from '../preprocess/gene-filter.ts';
import { planPreprocessing } from '../preprocess/plan.ts';
import { preprocessBatch } from '../preprocess/stage.ts';
import type { JobContext } from '../runtime/context.ts';
import { removePath } from '../storage/file-retry.ts';
import { createTemporaryPath, writeDirectoryAtomically } from '../storage/staging.ts';
import { CallWriter } from './call-writer.ts';
import { readRunInfos } from './resume.ts';
import { classifySample, describeResult, type ClassificationRun } from './sample.ts';

const VARIANTS_PER_BATCH = 1024;

export function assertDenoiseSettings(settings: ClassifySettings): void {
  const { denoise, truncate, rule, trim, counts, hostClassifier } = settings;
  if (truncate && !denoise) throw new InputError('--truncate applies only with --denoise.');
  const conflicts = {
    '--rule paper': rule === 'paper',
    '--no-trim': !trim,
    '--counts': counts,
    '--host-classifier': hostClassifier,
  };
  const [flag] = Object.entries(conflicts).find(([, isSet]) => isSet) ?? [];
  if (denoise && flag) throw new InputError(`--denoise cannot be combined with ${flag}.`);
}

async function classifyVariants(
  { classifier, stored, settings }: ClassificationRun,
  variants: SequenceVariant[],
  context: JobContext,
): Promise<Calls> {
  const { height } = stored.taxonomy;
  const calls = createEmptyCalls(variants.length, height);
  if (variants.length === 0) return calls;
  const createVariantBatch = (first: number) => {
    const part = variants.slice(first, first + VARIANTS_PER_BATCH);
    return createBatch(
      part.flatMap(({ bases }) => splitMates(bases)),
      part.map(({ id }) => id),
      first,
    );
  };
  // A constant tag with no known primer is part of every variant, and must not count against them.
  const geneFilter = readGeneFilter(stored.directory);
  const plan = planPreprocessing(createVariantBatch(0), { primers: [], geneFilter });
  const temporaryDirectory = await createTemporaryPath(join(settings.out, WORK_DIRECTORY), context);
  await mkdir(temporaryDirectory);
  await classifier.classify({
    temporaryDirectory,
    // A method's warnings describe a sample's reads, which these are not.
    warn() {},
    async *readBatches() {
      for (let first = 0; first < variants.length; first += VARIANTS_PER_BATCH)
        yield preprocessBatch(createVariantBatch(first), { plan, geneFilter });
    },
    acceptCalls: (batch, batchCalls) => copyCalls(batchCalls, calls, batch.first, height),
  });
  await removePath(temporaryDirectory);
  return calls;
}

/** For a finished run whose last job was stopped before it removed them. */
export const removeCheckpoints = ({ out }: ClassifySettings) => removePath(join(out, WORK_DIRECTORY));

export class DenoisedRun {
  private readonly run: ClassificationRun;
  private readonly samples: Sample[];
  private readonly workDirectory: string;
  private readonly context: JobContext;
  private study: ReturnType<DenoisedRun['denoiseAndClassify']> | undefined;

  private constructor(run: ClassificationRun, samples: Sample[], workDirectory: string, context: JobContext) {
    this.run = run;
    this.samples = samples;
    this.workDirectory = workDirectory;
    this.context = context;
  }

  /** `samples` are the whole study. Parallel jobs for single samples (`isShared`) cannot share checkpoints. */
  static async open(run: ClassificationRun, samples: Sample[], isShared: boolean, context: JobContext) {
    const workDirectory = join(run.settings.out, WORK_DIRECTORY);
    return new DenoisedRun(
      run,
      samples,
      isShared ? await createTemporaryPath(workDirectory, context) : workDirectory,
      context,
    );
  }

  private async denoiseAndClassify() {
    const { run, context, workDirectory } = this;
    const { primers, out } = run.settings;
    // Samples that join a run are cut like those in it, so that their variants line up.
    const storedTruncation = readRunInfos(out).find(({ info }) => info.qc?.truncation)?.info.qc?.truncation;
    const truncate = run.settings.truncate ?? storedTruncation;
    const options = { primers, truncate, workDirectory, keepsRecords: true };
    const { variants, samples, rejected } = await denoiseStudy(this.samples, options, context);
    context.progress(1, 'Classifying the variants');
    const sequences = {
      ...packIds(variants.map(({ id }) => id)),
      ...packSequences(variants.map(({ bases }) => bases)),
    };
    const calls = await classifyVariants(run, variants, context);
    return { samples, rejected, variants: { sequences, calls, height: run.stored.taxonomy.height } };
  }

  /** Writes the result of `sample`. The first call denoises the study, so a finished run is not denoised again. */
  async classifySample(sample: Sample, outputDirectory: string, context: JobContext): Promise<StoredResult> {
    const { run } = this;
    const { samples, rejected, variants } = await (this.study ??= this.denoiseAndClassify());
    const rejection = rejected.find((entry) => entry.sample.name === sample.name);
    if (rejection?.kind === 'noisy-long-reads') {
      const note = 'Its long reads have too many errors to denoise, so they were classified one by one.';
      context.warn(`${sample.name}: ${note}`);
      return classifySample({ ...run, notes: [...run.notes, note] }, sample, outputDirectory, context);
    }
    if (rejection) throw new FailureError(rejection.failure);
    const denoised = samples.find((entry) => entry.sample.name === sample.name)!;
    for (const warning of denoised.warnings) context.warn(`${sample.name}: ${warning}`);
    context.progress(0, `Storing ${sample.name}`);
    const result = await writeDirectoryAtomically(outputDirectory, context, async (directory) =>
      storeSample(run, denoised, variants, directory),
    );
    return { ...result, directory: outputDirectory };
  }

  /** Removes the checkpoints. A job that is stopped does not get here, and so resumes from them. */
  async close(): Promise<void> {
    await removePath(this.workDirectory);
  }
}

function storeSample(
  run: ClassificationRun,
  denoised: DenoisedSample<Sample>,
  variants: Parameters<typeof writeVariants>[1],
  directory: string,
): StoredResult {
  const { sample, variantCounts, statistics, lanes, qc, warnings } = denoised;
  const { taxonomy } = run.stored;
  const localIndices = new Int32Array(variants.calls.taxa.length);
  variantCounts.keys().forEach((variant, index) => (localIndices[variant] = index));
  using writer = new CallWriter(directory, taxonomy);
  for (const { variants: recordVariants, ...records } of readRecordVariants(denoised)) {
    const calls = selectCalls(variants.calls, recordVariants, taxonomy.height);
    calls.variants = recordVariants.map((variant) => (variant < 0 ? NO_VARIANT : localIndices[variant]));
    writer.appendPackedBlock(packCallBlock({ ...records, ...calls }), calls, records.sizes);
  }
  writer.finish();
  writeVariants(directory, variants, variantCounts);
  const { histogram } = writer;
  const info = {
    ...describeResult(run, sample, histogram, warnings),
    ...statistics,
    lanes,
    qc,
    variantCount: variantCounts.size,
  };
  const result = { directory, info, taxonomy, histogram: histogram.finish() };
  writeResult(result, {});
  return result;
}
