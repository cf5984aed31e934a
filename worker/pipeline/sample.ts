import { mkdir } from 'node:fs/promises';
import type { ClassifySettings } from '../contract/jobs/classify.ts';
import type { JobContext } from '../runtime/context.ts';
import { VERSION } from '../package.ts';
import { assertDiskSpace } from '../storage/disk.ts';
import { removePath } from '../storage/file-retry.ts';
import { writeResult, type StoredResult } from '../classifier/stored-result.ts';
import { createTemporaryPath, writeDirectoryAtomically } from '../storage/staging.ts';
import type { ClassifierInfo } from '../contract/jobs/build.ts';
import type { HostMasks } from './host-removal.ts';
import { listHostRecords } from '../classifier/host-mask.ts';
import { finishBatch, type FinishedBatch } from '../classifier/batch-stages.ts';
import { addTrimCounts } from '../preprocess/preprocessor.ts';
import { listTrimWarnings, type PreprocessPlanner } from './preprocessing.ts';
import type { CountedSample } from './count-table.ts';
import type { Classifier, StoredClassifier } from '../classifier/method.ts';
import { ReadStatistics } from '../io/read-statistics.ts';
import type { Sample } from '../contract/data/files.ts';
import { TableVariants } from './table-variants.ts';
import { CallWriter } from './call-writer.ts';
import { inferSpecies } from './inference.ts';
import type { SpeciesEvidence } from '../classifier/species-evidence.ts';
import { formatNarrowWarning } from '../contract/data/profile.ts';
import { SampleReader } from '../classifier/sample-reader.ts';

/** State shared by all samples of one run. */
export interface ClassificationRun {
  stored: StoredClassifier;
  classifier: Classifier;
  settings: ClassifySettings;
  /** Warnings emitted while loading the classifier. */
  notes: string[];
  /** Whether an empty file is a sample with zero reads (in a multi-sample run) or an input error. */
  allowEmpty: boolean;
  planPreprocessing: PreprocessPlanner;
  host?: { info: ClassifierInfo; masks: HostMasks };
}

/** Returns the part of a result's `info` that does not depend on how the sample was read. */
export function describeResult(
  { stored, classifier, settings, notes, host }: ClassificationRun,
  { name }: Sample,
  { readCount, unclassifiedByReason }: CallWriter['histogram'],
  warnings: string[],
) {
  return {
    sample: name,
    reads: readCount,
    confidenceMetric: classifier.confidenceMetric,
    unclassifiedByReason,
    classifier: stored.info,
    hostClassifier: host?.info,
    settings,
    notes: [...notes, ...warnings],
    version: VERSION,
    created: new Date().toISOString(),
  };
}

/**
 * Runs the stages for one sample (read, preprocess, classify, infer, store), and writes `outputDirectory` atomically.
 */
export function classifySample(
  run: ClassificationRun,
  sample: CountedSample,
  outputDirectory: string,
  context: JobContext,
): Promise<StoredResult> {
  return writeDirectoryAtomically(outputDirectory, context, async (directory) => {
    const { classifier, allowEmpty, planPreprocessing } = run;
    const { taxonomy } = run.stored;
    const variants = sample.counts && new TableVariants(sample.counts.byRecord, taxonomy.height);
    const stage = await planPreprocessing(sample);
    const readOptions = { allowEmpty, qualities: stage?.needsQualities };
    const hostMask = await run.host?.masks.readMask(sample);
    const reader = new SampleReader(sample, readOptions, context.progress, stage?.preprocessing, hostMask);
    const qc = sample.counts ? undefined : stage?.qc;
    const statistics = new ReadStatistics();
    const warnings: string[] = [];
    const warn = (message: string) => {
      warnings.push(message);
      context.warn(`${sample.name}: ${message}`);
    };
    const temporaryDirectory = await createTemporaryPath(outputDirectory, context);
    await mkdir(temporaryDirectory);
    await using cleanup = new AsyncDisposableStack();
    cleanup.defer(() => removePath(temporaryDirectory));
    using writer = new CallWriter(directory, taxonomy);

    const acceptBatch = ({ batch, calls, packed }: FinishedBatch) => {
      statistics.addBatch(batch);
      if (qc) addTrimCounts(qc.counts, { ...batch, flags: batch.untrimmed!.flags });
      writer.appendPackedBlock(packed, calls, batch.sizes);
      // Reading runs ahead of writing, so this underestimates the remaining size and rejects only what
      // cannot fit.
      const { fractionRead } = reader;
      if (fractionRead > 0) assertDiskSpace(directory, writer.bytesWritten * (1 / fractionRead - 1));
    };
    let evidence: SpeciesEvidence | undefined;
    const documents = await classifier.classify({
      acceptEvidence: (sampleEvidence) => (evidence = sampleEvidence),
      temporaryDirectory,
      warn,
      readBatches: (pass, passCount) => reader.readBatches(pass, passCount),
      acceptCalls(batch, calls) {
        const { first, count } = batch;
        const sizes = sample.counts?.byRecord.subarray(first, first + count) ?? batch.sizes;
        acceptBatch(
          finishBatch(
            { ...batch, sizes },
            variants ? { ...calls, variants: variants.addCalls(calls, first) } : calls,
            hostMask && listHostRecords(hostMask, batch),
          ),
        );
      },
      deferred: sample.counts
        ? undefined
        : { readBatches: (pass, passCount) => reader.readDeferredBatches(pass, passCount), acceptBatch },
    });
    writer.finish();
    for (const warning of qc ? listTrimWarnings(qc, run.settings) : []) warn(warning);

    const { histogram } = writer;
    const inference = evidence && (await inferSpecies(sample, evidence, { directory, taxonomy, histogram }));
    const profile = inference?.profile;
    const narrowWarning = profile && formatNarrowWarning(taxonomy, profile);
    if (narrowWarning) warn(narrowWarning);

    const info = {
      ...describeResult(run, sample, histogram, warnings),
      variantCount: await variants?.write(sample, directory),
      ...statistics.finish(qc?.plan.phredOffset),
      qc,
      lanes: reader.getFingerprints(),
      confidenceMetric: {
        ...classifier.confidenceMetric,
        ...(inference && { threshold: inference.threshold }),
      },
    };
    const result = { directory, info, taxonomy, histogram: histogram.finish(), profile };
    writeResult(result, { ...documents, countTable: sample.counts?.table }, writer.usedTaxa);
    return { ...result, directory: outputDirectory };
  });
}
