/** Sample sheets: tables that assign read files to samples, in place of discovery by name. */
import { existsSync, statSync } from 'node:fs';
import { basename, dirname, resolve, sep } from 'node:path';
import { InputError, type InputLocation } from '../contract/common/failure.ts';
import type { Discovery } from '../contract/data/discovery.ts';
import { isArchive } from './archive.ts';
import { ReadFileCollector } from './discovery/read-files.ts';
import { inputExists, parseLabelPath } from './inputs.ts';
import { assertSampleCount, findSamples } from './samples.ts';
import { readTable, type Table } from './table.ts';

/** Headings in lower case without punctuation: nf-core's pipelines, QIIME 2 manifests and the usual short forms. */
const COLUMN_PATTERNS = {
  sample: [/^sample(id|name)?$/, /^(alias|name|id)$/],
  first: [/^(fastq|fq|reads?|shortreads|file|r)1$|^forward(reads|absolutefilepath)?$/],
  second: [/^(fastq|fq|reads?|shortreads|file|r)2$|^reverse(reads|absolutefilepath)?$/],
  single: [/^(fastq|fasta|bam|reads|longreads|file(name|path)?|path|absolutefilepath)$/],
  direction: [/^direction$/],
  exclude: [/^exclude$/],
};

/** Saved sheets have an apostrophe before a name that a spreadsheet would evaluate. */
const SPREADSHEET_ESCAPE = /^'(?=[=+\-@"])/;

type SheetRow = Record<keyof typeof COLUMN_PATTERNS, string> & { location: InputLocation };

function parseRows({ file, columns, rows, lines }: Table): SheetRow[] {
  const headings = columns.map((name) => name.toLowerCase().replace(/[^a-z\d]/g, ''));
  const indices = Object.entries(COLUMN_PATTERNS).map(([key, patterns]) => {
    const matches = patterns.flatMap((pattern) =>
      [...headings.keys()].filter((index) => pattern.test(headings[index])),
    );
    return [key, matches] as const;
  });
  const hasColumn = (name: string) => indices.some(([key, matches]) => key === name && matches.length);
  if (!hasColumn('sample') || !(hasColumn('first') || hasColumn('single'))) {
    throw new InputError(
      `a sample sheet needs the columns "sample", "fastq_1" and, for pairs, "fastq_2". Found: ${columns.join(', ')}.`,
      { file },
    );
  }
  return rows.map((cells, row) => {
    const getValue = (key: string, matches: number[]) =>
      key === 'sample'
        ? cells[matches[0]].replace(SPREADSHEET_ESCAPE, '')
        : matches.map((index) => cells[index]).find((cell) => !/^(NA)?$/.test(cell));
    const values = Object.fromEntries(indices.map(([key, matches]) => [key, getValue(key, matches) ?? '']));
    return { ...values, location: { file, line: lines[row] } } as SheetRow;
  });
}

/** Creates a function that resolves a path in the sheet. With `roots`, it must be one of them or inside one. */
function createPathResolver(sheetFile: string, roots: string[], knownFiles: string[]) {
  const filesByName = Map.groupBy(knownFiles, (path) => basename(path));
  const isSelected = (path: string) =>
    roots.length === 0 || roots.some((root) => (path + sep).startsWith(root.replace(/[/\\]?$/, sep)));
  return (text: string, location: InputLocation): string => {
    if (/^\w{2,}:\/\//.test(text))
      throw new InputError(`"${text}" is a URL. Download the file, and give its path.`, location);
    const relativePath = text.replace(/^\$(PWD|\{PWD\})\//, '');
    const candidates = [dirname(sheetFile), ...roots, '.'].map((directory) =>
      resolve(directory, relativePath),
    );
    const path = candidates.filter(isSelected).find((candidate) => inputExists(candidate));
    if (path) return path;
    // A sheet from another computer still applies to the selected files.
    const namesakes = filesByName.get(text.split(/[/\\]/).at(-1)!) ?? [];
    if (namesakes.length === 1) return namesakes[0];
    const cause = namesakes.length
      ? `matches ${namesakes.length} of the selected files. Give its path`
      : roots.length
        ? 'is not among the selected files and directories'
        : `does not exist, relative to the sample sheet or to the working directory`;
    throw new InputError(`"${text}" ${cause}.`, location);
  };
}

/** A cell may also name a directory or an archive with the files of one sample. */
async function expandPath(path: string, location: InputLocation): Promise<string[][]> {
  const isContainer = existsSync(path) && (statSync(path).isDirectory() || isArchive(path));
  if (!isContainer) return [[path]];
  const { samples } = await findSamples([path], { splitsByLabel: false });
  if (samples.length === 1 && !samples[0].ambiguity) return samples[0].lanes;
  throw new InputError(
    samples[0].ambiguity ?? `${path} contains ${samples.length} samples. List its files instead.`,
    location,
  );
}

/**
 * Reads a sample sheet. Rows with the same name are lanes of one sample. If `paths` are given, the sheet
 * selects among their files, and the other files are reported as left out.
 */
export async function readSampleSheet(file: string, paths: string[] = []): Promise<Discovery> {
  const collector = new ReadFileCollector();
  for (const path of paths) await collector.addPath(path);
  const roots = paths.map((path) => resolve(path));
  const resolvePath = createPathResolver(
    resolve(file),
    roots,
    collector.files.map(({ path }) => path),
  );
  const lanesBySample = new Map<string, string[][]>();
  const reverseFiles = new Map<string, string[]>();
  const lineByPath = new Map<string, number | undefined>();
  const excluded: Discovery['excluded'] = [];
  const warnings: string[] = [];
  for (const { sample, first, second, single, direction, exclude, location } of parseRows(
    await readTable(file),
  )) {
    if (!sample || !(first || single))
      throw new InputError(`this row has no ${sample ? 'first read file' : 'sample name'}.`, location);
    if (first && single)
      warnings.push(`Left out ${single} (line ${location.line}): a row has one read file or one pair.`);
    const cells = [first || single, second].filter(Boolean);
    const [firstLanes, secondLanes] = await Array.fromAsync(cells, (cell) =>
      expandPath(resolvePath(cell, location), location),
    );
    if (secondLanes && [firstLanes, secondLanes].some((lanes) => lanes.flat().length > 1))
      throw new InputError('each mate of a pair must be one file.', location);
    const lanes = secondLanes ? [[...firstLanes[0], ...secondLanes[0]]] : firstLanes;
    for (const path of lanes.flat()) {
      if (lineByPath.has(path))
        throw new InputError(
          `${path} is already listed on line ${lineByPath.get(path)}, and would be counted twice.`,
          location,
        );
      lineByPath.set(path, location.line);
    }
    if (!/^(|no?|false|0)$/i.test(exclude))
      excluded.push({ name: sample, lanes, reason: 'excluded in the sample sheet' });
    else if (/^reverse$/i.test(direction)) reverseFiles.getOrInsert(sample, []).push(...lanes.flat());
    else lanesBySample.getOrInsert(sample, []).push(...lanes);
  }
  for (const [sample, mates] of reverseFiles) {
    const lanes = lanesBySample.get(sample) ?? [];
    if (lanes.length !== mates.length)
      throw new InputError(`${sample} has ${lanes.length} forward and ${mates.length} reverse files.`, {
        file,
      });
    lanes.forEach((lane, index) => lane.push(mates[index]));
  }
  if (lanesBySample.size === 0) throw new InputError('the sample sheet lists no samples.', { file });
  assertSampleCount(lanesBySample.size);
  const listedFiles = new Set(lineByPath.keys().map((path) => parseLabelPath(path).file));
  for (const { stem, path } of collector.files)
    if (!listedFiles.has(path))
      excluded.push({ name: stem, lanes: [[path]], reason: 'not in the sample sheet' });
  const samples = Array.from(lanesBySample, ([name, lanes]) => ({ name, lanes }));
  return {
    samples,
    excluded,
    ignored: collector.ignored.filter(({ path }) => path !== resolve(file)),
    warnings,
  };
}
