import { basename, dirname, isAbsolute } from 'node:path';
import { pickMethodSettings } from '../../pipeline/method-settings.ts';
import { buildSchema } from '../../contract/jobs/build.ts';
import { classifySettings } from '../../contract/jobs/classify.ts';
import { exportSettings } from '../../contract/jobs/export.ts';
import type { FileFingerprint } from '../../contract/data/files.ts';
import type { ClassifiedInfo } from '../../contract/data/result.ts';
import type { Section } from '../../figures/common/section.ts';
import { findJob } from '../../contract/jobs/registry.ts';
import { VERSION } from '../../package.ts';
import type { Study } from '../../study/study.ts';
import { formatCommandLine, quoteShellWord } from '../command.ts';
import type { FormatSettings } from '../format.ts';
import { shortenPaths } from './local-paths.ts';

type PathFormatter = (paths: string[]) => string[];

/** A genome reference may have thousands of files. The classifier's directory stores every checksum. */
const MAX_REFERENCE_FILES = 20;

/** Settings that do not affect a result. */
const OMITTED_RESOURCE_SETTINGS = { threads: undefined, memory: undefined };

const formatUtcTime = (time: string) => `${time.slice(0, 10)} ${time.slice(11, 16)} UTC`;

/**
 * Uses paths relative to the reads' directory if they share one, to shorten the command. Other paths are
 * absolute.
 */
function formatClassifyCommand(
  fullReadPaths: string[],
  settings: object,
  formatPaths: PathFormatter,
): string {
  const readPaths = formatPaths(fullReadPaths);
  const directory = dirname(readPaths[0]);
  const useRelativePaths =
    readPaths.length > 2 &&
    isAbsolute(directory) &&
    readPaths.every((path) => dirname(path) === directory && !basename(path).startsWith('-'));
  const command = formatCommandLine(
    ['classify', ...(useRelativePaths ? readPaths.map((path) => basename(path)) : readPaths)],
    classifySettings,
    { ...settings, ...OMITTED_RESOURCE_SETTINGS },
    formatPaths,
  );
  return useRelativePaths ? `(cd ${quoteShellWord(directory)} && ${command})` : command;
}

/** Returns a build command and a classify command for each distinct classifier and settings. */
function formatRunCommands(infos: ClassifiedInfo[], formatPaths: PathFormatter): string[] {
  const runs = Map.groupBy(infos, ({ classifier, settings }) =>
    JSON.stringify([classifier.id, { ...settings, ...OMITTED_RESOURCE_SETTINGS }]),
  );
  return [...runs.values()].flatMap((run) => {
    const [{ classifier, settings }] = run;
    const readPaths = new Set(run.flatMap(({ lanes }) => lanes.flat().map(({ path }) => path)));
    readPaths.delete(settings.counts!);
    const { method, k, params } = classifier;
    return [
      formatCommandLine(
        ['build'],
        buildSchema,
        {
          ...pickMethodSettings('build', method, params),
          ...OMITTED_RESOURCE_SETTINGS,
          method,
          k,
          out: settings.with,
        },
        formatPaths,
      ),
      formatClassifyCommand([...readPaths], pickMethodSettings('classify', method, settings), formatPaths),
    ];
  });
}

async function formatIncludedCommand(
  { command, job = command, params }: NonNullable<Section['provenance']>,
  formatPaths: PathFormatter,
): Promise<string> {
  // `compare` takes its files as operands.
  const { reference, ...options } = params as { reference: string[] };
  const [words, commandParams] =
    command === 'compare' ? [[command, ...formatPaths(reference)], options] : [[command], params];
  return formatCommandLine(
    words,
    (await findJob(job)).params,
    {
      ...commandParams,
      ...OMITTED_RESOURCE_SETTINGS,
    },
    formatPaths,
  );
}

const usesMetadata = ({ groupBy, where }: Pick<FormatSettings, 'groupBy' | 'where'>) =>
  groupBy !== undefined || where.length > 0;

function formatExportCommand({ results, ...settings }: FormatSettings, formatPaths: PathFormatter): string {
  const omittedSettings = {
    sampleData: undefined,
    values: undefined,
    select: undefined,
    moved: [],
    colours: [],
    overwrite: false,
  };
  const metadata = settings.metadata ?? (usesMetadata(settings) ? 'metadata.tsv' : undefined);
  return formatCommandLine(
    ['export', ...formatPaths(results)],
    exportSettings,
    {
      ...settings,
      ...omittedSettings,
      metadata,
      out: 'report.html',
    },
    formatPaths,
  );
}

function buildChecksumRows(files: FileFingerprint[]) {
  const fileByPath = new Map(files.map((file) => [file.path, file]));
  return Array.from(Map.groupBy(fileByPath.values(), ({ path }) => dirname(path))).flatMap(
    ([directory, directoryFiles]) =>
      directoryFiles.map(({ path, bytes, crc32 }, index) => [
        index ? '' : directory,
        basename(path),
        bytes,
        crc32,
      ]),
  );
}

export async function buildProvenanceSection(
  { samples }: Study,
  settings: FormatSettings,
  includedSections: Section[],
): Promise<Section> {
  const infos = samples.map(({ result }) => result.info);
  const classified = infos.filter((info) => !info.imported);
  const classifiers = [...new Map(classified.map(({ classifier }) => [classifier.id, classifier])).values()];
  const includedProvenance = includedSections.flatMap(({ provenance }) => provenance ?? []);
  const files = [
    ...[...classifiers.map(({ reference }) => reference), ...includedProvenance].flatMap((input) =>
      input.files.slice(0, MAX_REFERENCE_FILES),
    ),
    ...infos.flatMap((info) => (info.imported ? info.imported.file : info.lanes.flat())),
  ];
  const versions = [
    ['Step', 'Made with', 'Built'],
    ...classifiers.map(({ id, summary, version, created }) => [
      `Classifier ${id} (${summary})`,
      `Metamer ${version}`,
      formatUtcTime(created),
    ]),
    // Only the classifier is dated, so that a rerun gives the same report.
    ...Array.from(new Set(infos.map(({ version }) => version)), (version) => [
      'Results',
      `Metamer ${version}`,
      '',
    ]),
    ['This report', `Metamer ${VERSION}`, ''],
  ];
  const formatPaths: PathFormatter = settings.fullPaths ? (paths) => paths : shortenPaths;
  const commands = [
    ...formatRunCommands(classified, formatPaths),
    ...(await Promise.all(
      includedProvenance.map((included) => formatIncludedCommand(included, formatPaths)),
    )),
    formatExportCommand(settings, formatPaths),
  ];
  const metadataHint =
    usesMetadata(settings) && !settings.metadata ? ' Save the project’s metadata as metadata.tsv first.' : '';
  return {
    title: 'Provenance',
    blocks: [
      { table: versions },
      `These commands hold the settings, and repeat the work ${settings.fullPaths ? 'once each --out is a new path' : 'in a directory that has the input files'}.${metadataHint}`,
      ...[...new Set(commands)].map((code) => ({ code })),
      {
        title: 'Input files',
        table: [['Directory', 'File', 'Bytes', 'CRC-32'], ...buildChecksumRows(files)].map((row) =>
          row.slice(settings.fullPaths ? 0 : 1),
        ),
      },
    ],
  };
}
