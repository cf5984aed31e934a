/**
 * The output directory of a run. All of its results have one classifier and one set of settings, and it records
 * the samples that it expects.
 */

import { basename, join } from 'node:path';
import type { StoredClassifier } from '../classifier/method.ts';
import type { Sample } from '../contract/data/files.ts';
import type { CountedSample } from './count-table.ts';
import { readSampleRecord, readSampleRecords, writeSampleRecord } from '../classifier/sample-records.ts';
import { readClassifier } from '../classifier/stored-classifier.ts';
import { readResultInfo, type StoredResult } from '../classifier/stored-result.ts';
import { InputError, toFailure } from '../contract/common/failure.ts';
import type { ClassifierInfo } from '../contract/jobs/build.ts';
import type { ClassifySettings } from '../contract/jobs/classify.ts';
import type { JobContext } from '../runtime/context.ts';
import { forEachConcurrently } from '../runtime/concurrency.ts';
import { containsDatabase } from '../storage/documents.ts';
import { createFileNameAllocator } from '../storage/file-names.ts';
import { movePath } from '../storage/file-retry.ts';
import { createTemporaryPath, discardDirectory } from '../storage/staging.ts';
import {
  compareReads,
  hasUnmodifiedPaths,
  isResultUpToDate,
  readRunInfos,
  readVerifiedResult,
  resolveResumedSettings,
} from './resume.ts';
import { describeRunDifferences } from './run-settings.ts';

export type RunSample = CountedSample & { directory: string };

/** Gives each sample the result directory that the run records for its id or name, or else a new one. */
export function assignResultDirectories<Input extends Sample>(
  samples: Input[],
  runDirectory: string,
): (Input & { directory: string })[] {
  const records = [...readSampleRecords(runDirectory)];
  const directoriesById = new Map(records.flatMap(([directory, { id }]) => (id ? [[id, directory]] : [])));
  const directoriesByName = new Map(records.map(([directory, { name }]) => [name, directory]));
  const allocateFileName = createFileNameAllocator(records.map(([directory]) => basename(directory)));
  return samples.map((sample) => ({
    ...sample,
    directory:
      directoriesById.get(sample.id ?? '') ??
      directoriesByName.get(sample.name) ??
      join(runDirectory, allocateFileName(sample.name)),
  }));
}

/** Returns `samples` with their result directories, and whether each has an up-to-date result. Writes nothing. */
export function listRunSamples(samples: Sample[], requestedSettings: ClassifySettings) {
  const settings = resolveResumedSettings(requestedSettings);
  const classifier = containsDatabase(settings.with, 'classifier')
    ? readClassifier(settings.with).info
    : undefined;
  const hostDirectory = settings.hostClassifier;
  const hostClassifier =
    hostDirectory && containsDatabase(hostDirectory, 'classifier')
      ? readClassifier(hostDirectory).info
      : undefined;
  return assignResultDirectories(samples, settings.out).map((sample) => ({
    ...sample,
    finished: isResultUpToDate(sample.directory, sample, { classifier, hostClassifier, settings }),
  }));
}

interface RunOptions {
  classifier: StoredClassifier;
  hostClassifier?: ClassifierInfo;
  settings: ClassifySettings;
  only?: string;
  overwrite: boolean;
}

export class RunDirectory {
  /** The samples to classify. */
  readonly samples: RunSample[];
  private readonly options: RunOptions;
  /** Whether a result with this classifier and these settings is known to be the run's. */
  private isEstablished = false;
  /** The samples whose stored result must be replaced. */
  private readonly outdatedSamples = new Set<RunSample>();

  private constructor(samples: RunSample[], options: RunOptions) {
    this.samples = samples;
    this.options = options;
  }

  /** Throws if `settings.out` has results with another classifier or other settings, then records the samples. */
  static async open(allSamples: CountedSample[], options: RunOptions): Promise<RunDirectory> {
    const { settings, only, overwrite } = options;
    const samples = assignResultDirectories(allSamples, settings.out).filter(
      ({ name }) => name === (only ?? name),
    );
    if (samples.length === 0) throw new InputError(`There is no sample named "${only}".`);
    const run = new RunDirectory(samples, options);
    const replaceable = new Set(overwrite ? samples.map(({ directory }) => directory) : []);
    const staleDirectories = run.checkResults(replaceable);
    for (const directory of staleDirectories) await discardDirectory(directory);
    await forEachConcurrently(samples, async ({ directory, name, id }) => {
      // A result from format version 1 gets its record once it is known to be this sample's.
      if (!containsDatabase(directory, 'result') && !readSampleRecord(directory))
        await writeSampleRecord(directory, { name, id });
    });
    return run;
  }

  /** The number of samples in the run, including those of earlier jobs. */
  countExpectedSamples(): number {
    return readSampleRecords(this.options.settings.out).size;
  }

  /** Returns the results among `replaceable` that differ from this run, and throws if any other does. */
  private checkResults(replaceable = new Set<string>()): string[] {
    const { classifier, hostClassifier, settings } = this.options;
    const staleDirectories = [];
    let hasMatch = false;
    for (const { directory, info } of readRunInfos(settings.out)) {
      const differences = describeRunDifferences(info, {
        classifier: classifier.info,
        hostClassifier,
        settings,
      });
      if (differences.length === 0) hasMatch = true;
      else if (replaceable.has(directory)) staleDirectories.push(directory);
      else {
        const subject = differences[0].startsWith('classifier') ? 'another classifier' : 'other settings';
        throw new InputError(
          `sample "${info.sample}" of this run was made with ${subject} (${differences.join('; ')}). ` +
            'A run has one classifier and one set of settings: use the same ones, or start a new run with another --out.',
          { file: settings.out },
        );
      }
    }
    this.isEstablished = hasMatch;
    return staleDirectories;
  }

  /** Returns the stored result of `sample` if it is intact and has the same reads. A failure is recorded, then thrown. */
  async reuseSample(sample: RunSample, context: JobContext): Promise<StoredResult | undefined> {
    if (!containsDatabase(sample.directory, 'result') || this.outdatedSamples.has(sample)) return undefined;
    const result = await this.recordOutcome(sample, this.findReusableResult(sample, context));
    if (!result) this.outdatedSamples.add(sample);
    return result;
  }

  /** Calls `classify` with the directory to write. A failure is recorded, then thrown. */
  classifySample(
    sample: RunSample,
    context: JobContext,
    classify: (directory: string) => Promise<StoredResult>,
  ): Promise<StoredResult> {
    return this.recordOutcome(sample, this.storeNewResult(sample, context, classify));
  }

  private async recordOutcome<Result extends StoredResult | undefined>(
    { directory, name, id }: RunSample,
    pendingResult: Promise<Result>,
  ): Promise<Result> {
    try {
      const result = await pendingResult;
      const record = readSampleRecord(directory);
      if (result) await writeSampleRecord(directory, { name: record?.name ?? name, id: id ?? record?.id });
      return result;
    } catch (error) {
      const record = readSampleRecord(directory);
      // The disk may be full. The sample is then reported as incomplete, without the cause.
      if (record)
        await writeSampleRecord(directory, { ...record, failure: toFailure(error) }).catch(() => {});
      throw error;
    }
  }

  /** Throws if the directory has a result that must be neither reused nor replaced. */
  private async findReusableResult(
    sample: RunSample,
    context: JobContext,
  ): Promise<StoredResult | undefined> {
    const { directory } = sample;
    context.progress(0, `Checking the result of ${sample.name}`);
    if (!this.isEstablished) this.checkResults();
    let result: StoredResult | InputError;
    try {
      result = readVerifiedResult(directory, this.options.classifier);
    } catch (error) {
      if (!(error instanceof InputError)) throw error;
      result = error;
    }
    const info = result instanceof InputError ? readResultInfo(directory) : result.info;
    const isSameItem = sample.id !== undefined && readSampleRecord(directory)?.id === sample.id;
    // Adding a sample to a run in a project must not read the files of all the others again.
    const comparison =
      isSameItem && hasUnmodifiedPaths(info, sample)
        ? 'same'
        : await compareReads(directory, info, isSameItem ? { ...sample, name: info.sample } : sample);
    if (comparison === 'different' && !isSameItem && !this.options.overwrite) {
      throw new InputError(
        'this directory has a result that was made with other reads or another count table. Use another --out, or replace it with --overwrite.',
        { file: directory },
      );
    }
    if (comparison !== 'same') {
      context.warn(`${sample.name} is classified again, because its read files have changed.`);
      return undefined;
    }
    if (!(result instanceof InputError)) return result;
    context.warn(`${sample.name} is classified again, because its result is damaged. ${result.message}`);
    return undefined;
  }

  /** An existing result stays in place until its replacement is complete. */
  private async storeNewResult(
    { directory, name }: RunSample,
    context: JobContext,
    classify: (directory: string) => Promise<StoredResult>,
  ): Promise<StoredResult> {
    const isReplacement = containsDatabase(directory, 'result');
    const target = isReplacement ? await createTemporaryPath(directory, context) : directory;
    const result = await classify(target).catch((error: unknown) => {
      if (isReplacement || !containsDatabase(directory, 'result')) throw error;
      throw new InputError(
        `another process has classified sample "${name}" into this directory in the meantime. Its result was kept.`,
        { file: directory },
      );
    });
    if (isReplacement) {
      await discardDirectory(directory);
      await movePath(target, directory);
    }
    try {
      // Two processes with different settings can both start on an empty directory. The later one withdraws.
      if (!this.isEstablished) this.checkResults();
    } catch (error) {
      await discardDirectory(directory);
      throw error;
    }
    return { ...result, directory };
  }
}
