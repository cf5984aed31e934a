import { memoizeClassifier, readCountTableSamples } from '../../pipeline/count-table.ts';
import { resolveResumedSettings } from '../../pipeline/resume.ts';
import { createPreprocessPlanner } from '../../pipeline/preprocessing.ts';
import { findHostReads, readHostInfo } from '../../pipeline/host-removal.ts';
import { loadMethod } from '../../methods/registry.ts';
import { assertMethodSettings } from '../../pipeline/method-settings.ts';
import { mapSamples } from '../../classifier/rounds.ts';
import { classifySample } from '../../pipeline/sample.ts';
import type { ClassifyParams, SampleOutcome } from '../../contract/jobs/classify.ts';
import { toFailure } from '../../contract/common/failure.ts';
import { sum } from '../../contract/common/numbers.ts';
import { detectReferenceMismatch } from '../../contract/data/reference-fit.ts';
import { countClassifiedReads } from '../../contract/data/result.ts';
import { countUnclassifiedByCause } from '../../contract/queries/results.ts';
import { getTotalBytes } from '../../io/inputs.ts';
import type { StoredResult } from '../../classifier/stored-result.ts';
import { readClassifier } from '../../classifier/stored-classifier.ts';
import {
  createSubtaskContext,
  collectWarnings,
  type JobContext,
  type ProgressCallback,
} from '../../runtime/context.ts';
import { RunDirectory, type RunSample } from '../../pipeline/run-directory.ts';

const LOAD_PROGRESS_FRACTION = 0.02;
const HOST_PROGRESS_FRACTION = 0.5;
const DENOISE_PROGRESS_FRACTION = 0.85;

export default async function runClassifyJob(
  { samples: requestedSamples, only, prepare, overwrite, ...requestedSettings }: ClassifyParams,
  jobContext: JobContext<SampleOutcome>,
): Promise<SampleOutcome[]> {
  const settings = resolveResumedSettings(requestedSettings);
  const storedClassifier = readClassifier(settings.with);
  assertMethodSettings('classify', storedClassifier.info.method, settings);
  const denoising =
    settings.denoise || settings.truncate ? await import('../../pipeline/denoised-run.ts') : undefined;
  denoising?.assertDenoiseSettings(settings);
  const { context, warnings } = collectWarnings(jobContext);
  const allSamples = settings.counts
    ? await readCountTableSamples(settings.counts, requestedSamples, context)
    : requestedSamples;
  const hostInfo = readHostInfo(settings);
  const runDirectory = await RunDirectory.open(allSamples, {
    classifier: storedClassifier,
    hostClassifier: hostInfo,
    settings,
    only,
    overwrite,
  });
  if (prepare) return [];
  const outcomes = new Map<RunSample, SampleOutcome>();
  async function completeSample(sample: RunSample, classify?: () => Promise<StoredResult>): Promise<void> {
    const outcome = await getSampleOutcome(runDirectory, sample, jobContext, classify);
    if (!outcome) return;
    outcomes.set(sample, outcome);
    jobContext.emit(outcome);
  }
  const listOutcomes = () => runDirectory.samples.map((sample) => outcomes.get(sample)!);

  // Finished samples need neither the host's index nor the classifier's.
  for (const sample of runDirectory.samples) await completeSample(sample);
  const samples = runDirectory.samples.filter((sample) => !outcomes.has(sample));
  if (samples.length === 0) {
    if (only === undefined) await denoising?.removeCheckpoints(settings);
    return listOutcomes();
  }

  const hostFraction = hostInfo ? HOST_PROGRESS_FRACTION : 0;
  await using masks =
    hostInfo && (await findHostReads(settings, samples, createSubtaskContext(context, 0, hostFraction)));
  const loadedFraction = hostFraction + LOAD_PROGRESS_FRACTION;
  const method = await loadMethod(storedClassifier.info.method);
  const loadedClassifier = await method.open(
    storedClassifier,
    settings,
    createSubtaskContext(context, hostFraction, loadedFraction),
  );
  const classifier = settings.counts ? memoizeClassifier(loadedClassifier) : loadedClassifier;
  const run = {
    stored: storedClassifier,
    classifier,
    settings,
    notes: warnings,
    host: hostInfo && masks && { info: hostInfo, masks },
    allowEmpty: allSamples.length > 1 || runDirectory.countExpectedSamples() > 1,
    // A single sample has nothing to run beside its planning.
    planPreprocessing: createPreprocessPlanner(
      storedClassifier,
      settings,
      samples.length > 1 ? classifier.analyzeProbe : undefined,
    ),
  };
  const sampleBytes = await Array.fromAsync(
    samples,
    async ({ lanes }) => (await getTotalBytes(lanes.flat())) + 1,
  );
  let totalProgress = settings.denoise ? DENOISE_PROGRESS_FRACTION : loadedFraction;
  const progressPerByte = (1 - totalProgress) / sum(sampleBytes);
  const denoiseContext = createSubtaskContext(jobContext, LOAD_PROGRESS_FRACTION, DENOISE_PROGRESS_FRACTION);
  const denoisedRun = await denoising?.DenoisedRun.open(run, allSamples, only !== undefined, denoiseContext);
  async function classifySampleAt(sampleIndex: number): Promise<void> {
    const sample = samples[sampleIndex];
    let sampleProgress = 0;
    const progress: ProgressCallback = (fraction, stage) => {
      totalProgress += (fraction - sampleProgress) * sampleBytes[sampleIndex] * progressPerByte;
      sampleProgress = fraction;
      jobContext.progress(Math.min(1, totalProgress), stage);
    };
    const sampleContext = { ...jobContext, progress };
    await completeSample(sample, () =>
      runDirectory.classifySample(
        sample,
        sampleContext,
        (target) =>
          denoisedRun?.classifySample(sample, target, sampleContext) ??
          classifySample(run, sample, target, sampleContext),
      ),
    );
    totalProgress += (1 - sampleProgress) * sampleBytes[sampleIndex] * progressPerByte;
  }
  try {
    await mapSamples(classifier, sampleBytes, classifySampleAt);
    return listOutcomes();
  } finally {
    await classifier.close();
    await denoisedRun?.close();
  }
}

/** Without `classify`, returns undefined for a sample that has no reusable result. */
async function getSampleOutcome(
  runDirectory: RunDirectory,
  sample: RunSample,
  context: JobContext,
  classify?: () => Promise<StoredResult>,
): Promise<SampleOutcome | undefined> {
  const { directory } = sample;
  try {
    // Another process may have finished the sample since the job started.
    const reusedResult = await runDirectory.reuseSample(sample, context);
    const result = reusedResult ?? (await classify?.());
    if (!result) return undefined;
    const { info, taxonomy, histogram } = result;
    const classifiedCount = countClassifiedReads(taxonomy, histogram, info.confidenceMetric.threshold);
    return {
      sample: sample.name,
      directory,
      reads: info.reads,
      classifiedCount,
      causes: info.settings?.compareOnly
        ? undefined
        : countUnclassifiedByCause(info, info.reads - classifiedCount),
      referenceMismatch: detectReferenceMismatch({ info, taxonomy, histogram }),
      reused: result === reusedResult,
    };
  } catch (error) {
    return { sample: sample.name, failure: toFailure(error) };
  }
}
