import {
  FORMATS,
  isDirectoryFormat,
  isDirectoryOutput,
  type ExportSettings,
} from '../contract/jobs/export.ts';
import { FailureError, InputError, type Failure } from '../contract/common/failure.ts';
import { describeMismatches, NO_METADATA } from '../contract/data/metadata.ts';
import type { Reporter } from '../runtime/context.ts';
import { createFileNameAllocator } from '../storage/file-names.ts';
import { requireClassifiedInfo } from '../study/sample-calls.ts';
import { selectSamples } from '../study/select-samples.ts';
import { openStudy, getSampleByName, type Study } from '../study/study.ts';
import { describeExclusions } from '../study/table-views.ts';
import { resolveRankStudy } from '../study/variants.ts';
import { findRank } from '../taxonomy/tree.ts';
import type { Chunk, FileFormat, DirectoryFormat, FormatSettings, Stream } from './format.ts';
import { DIRECTORY_WRITERS, FILE_WRITERS } from './registry.ts';
import { verifyCallsFile } from '../classifier/stored-result.ts';
import { describeMixedRuns } from '../pipeline/run-settings.ts';

type ExportOutput = { failures: Failure[] } & (
  { file: Stream<Chunk>; directory?: undefined } | { directory: ReturnType<DirectoryFormat> }
);

/** Opens the results and validates the settings. The output is generated lazily, as it is iterated. */
export async function prepareExport(
  requestedSettings: ExportSettings,
  context: Reporter,
): Promise<ExportOutput> {
  const { failures: allFailures, ...fullStudy } = openStudy(requestedSettings.results);
  const selectedNames = requestedSettings.samples && [...new Set(requestedSettings.samples)];
  const failures = allFailures.filter(({ sample }) => selectedNames?.includes(sample) ?? true);
  const finishedNames = selectedNames?.filter((name) => !failures.some(({ sample }) => sample === name));
  if (finishedNames?.length === 0) throw new FailureError(failures[0]);
  const namedStudy = {
    ...fullStudy,
    samples: finishedNames?.map((name) => getSampleByName(fullStudy, name)) ?? fullStudy.samples,
  };
  const sampleData = await loadSampleMetadata(namedStudy, requestedSettings, context);
  const { study, notes: selectionNotes } = selectSamples(
    resolveRankStudy(namedStudy, requestedSettings),
    requestedSettings,
    sampleData,
  );
  for (const difference of describeMixedRuns(
    study.samples.map(({ name, result }) => ({ ...result.info, sample: name })),
  ))
    context.warn(difference);
  const { extension, perRead, excludesTaxa } = FORMATS[requestedSettings.format];
  if (perRead) {
    study.samples.forEach(requireClassifiedInfo);
    for (const { result } of study.samples) verifyCallsFile(result);
  }
  if (requestedSettings.taxon && requestedSettings.format !== 'sequences')
    throw new InputError('--taxon applies only to --format sequences.');
  const { host, exclude, minPrevalence, denominator } = requestedSettings;
  const hasExclusions = host.length || exclude.length || minPrevalence || denominator !== 'all';
  if (hasExclusions && !excludesTaxa && !requestedSettings.taxon) {
    context.warn(
      `The ${requestedSettings.format} format contains every read: --host, --exclude, --min-prevalence and --denominator do not change it.`,
    );
  }
  const settings: FormatSettings = {
    ...requestedSettings,
    rank: requestedSettings.rank && findRank(study.taxonomy, requestedSettings.rank),
    omissions: failures.map(({ message }) => message),
    sampleData,
    selectionNotes,
  };
  if (excludesTaxa) selectionNotes.push(...describeExclusions(study, settings));
  for (const note of selectionNotes) context.warn(note);
  const { format } = settings;
  if (isDirectoryFormat(format)) {
    const { default: writeFiles } = await DIRECTORY_WRITERS[format]();
    return { failures, directory: writeFiles(study, settings, context) };
  }
  const { default: write } = await FILE_WRITERS[format]();
  return isDirectoryOutput(format, study.samples.length + failures.length)
    ? { failures, directory: toPerSampleFormat(write, extension)(study, settings, context) }
    : { failures, file: write(study, settings, context) };
}

async function loadSampleMetadata(
  { samples }: Study,
  { metadata, idColumn, sampleData }: ExportSettings,
  context: Reporter,
) {
  if (metadata === undefined) return sampleData ?? NO_METADATA;
  const { readMetadata } = await import('../study/metadata.ts');
  const matched = await readMetadata(
    metadata,
    samples.map(({ name }) => name),
    idColumn,
  );
  for (const mismatch of describeMismatches(matched)) context.warn(mismatch);
  return matched;
}

function toPerSampleFormat(write: FileFormat, extension: string): DirectoryFormat {
  return async function* (study, settings, context) {
    const getFileName = createFileNameAllocator();
    for (const [sampleIndex, sample] of study.samples.entries()) {
      const file = `${getFileName(sample.name)}.${extension}`;
      const progress = (fraction: number, stage: string) =>
        context.progress((sampleIndex + fraction) / study.samples.length, stage);
      yield [file, ''];
      for await (const chunk of write({ ...study, samples: [sample] }, settings, { ...context, progress })) {
        yield [file, chunk];
      }
    }
  };
}
