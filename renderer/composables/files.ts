import type * as z from 'zod';
import type { Job } from '../../worker/contract/jobs/job.ts';
import type { Cell } from '../../worker/figures/common/figure.ts';
import { invokeCommand } from '../bridge.ts';
import { createJobRequest, type JobInput } from './job.ts';

export const getBaseName = (path: string) => path.split(/[\\/]/).findLast(Boolean) ?? path;

export interface SavedOutput {
  path: string;
  /** The file count, if `path` is a directory. */
  files?: number;
  warnings?: string[];
}

const MAX_LISTED_FILES = 4;

export function formatFileList(paths: string[]): string {
  const suffix = paths.length > MAX_LISTED_FILES ? ` and ${paths.length - MAX_LISTED_FILES} more` : '';
  return paths.slice(0, MAX_LISTED_FILES).map(getBaseName).join(', ') + suffix;
}

/** Resolves to an empty list if the user cancels. */
export const chooseFiles = (title: string, { many = true } = {}) =>
  invokeCommand('chooseInput', { title, many });

export const chooseDirectories = (title: string, { many = true } = {}) =>
  invokeCommand('chooseInput', { title, many, directory: true });

/**
 * Prompts for an output path, which jobs may then write; resolves to undefined if the user cancels. The
 * dialog confirms overwriting. `name` is the suggested file name, with its extension.
 */
export function chooseOutput(name: string): Promise<string | undefined> {
  const extension = /\.(\w+)$/.exec(name)?.[1];
  const filters = extension ? [{ name: extension.toUpperCase(), extensions: [extension] }] : undefined;
  return invokeCommand('chooseOutput', { title: 'Save', name, filters });
}

/** Prompts for a path, then saves `rows` as TSV. */
export async function saveTable(title: string, rows: Cell[][]): Promise<void> {
  const path = await chooseOutput(`${title}.tsv`);
  if (path) await invokeCommand('saveTable', { path, rows });
}

/**
 * Runs `job`, which writes one self-contained HTML file to a temporary `out`, and prints it as a PDF at
 * `path`.
 */
export function savePdf<Schema extends z.ZodType>(job: Job<Schema>, params: JobInput<Schema>, path: string) {
  return invokeCommand('savePdf', { path, job: createJobRequest(job, params) });
}

/** Returns the base name of `path` without sequence or table extensions, as a default item name. */
export const getFileStem = (path: string) =>
  getBaseName(path).replace(/(\.(gz|fasta|fa|fna|fas|tsv|txt))+$/i, '');
