/**
 * The expected samples of a run: one JSON file for each in `<run>/.metamer-run/`, named after its result
 * directory. Separate files let parallel processes add samples without locks.
 */

import { basename, dirname, join, resolve } from 'node:path';
import { statSync, existsSync, readdirSync, readFileSync } from 'node:fs';
import { writeFile } from 'node:fs/promises';
import { randomUUID } from 'node:crypto';
import * as z from 'zod';
import { movePath, removePath } from '../storage/file-retry.ts';
import { compareNatural } from '../contract/common/names.ts';
import { failureSchema } from '../contract/common/stored.ts';
import { containsDatabase } from '../storage/documents.ts';
import {
  assertSupportedVersion,
  createCorruptFileError,
  FORMAT_VERSION,
  parseDocument,
} from '../storage/format.ts';
import { migrateValue } from '../storage/migrations.ts';
import { createDirectories, discardDirectory } from '../storage/staging.ts';
import type { SampleFailure } from '../contract/queries/results.ts';

const RECORDS_DIRECTORY = '.metamer-run';

const sampleRecordSchema = z.object({
  /** The current name, which overrides the one that the result was stored with. */
  name: z.string(),
  /** The id of the sample in the project that contains the run. */
  id: z.string().optional(),
  /** The error of the last attempt to classify the sample. */
  failure: failureSchema.optional(),
});
export type SampleRecord = z.output<typeof sampleRecordSchema>;

const getRecordPath = (resultDirectory: string) =>
  join(dirname(resolve(resultDirectory)), RECORDS_DIRECTORY, `${basename(resolve(resultDirectory))}.json`);

/** Returns undefined if the sample has no record, as in format version 1 or outside its run. */
export function readSampleRecord(resultDirectory: string): SampleRecord | undefined {
  const file = getRecordPath(resultDirectory);
  if (!existsSync(file)) return undefined;
  try {
    const stored = JSON.parse(readFileSync(file, 'utf8'));
    assertSupportedVersion(stored.version, file);
    return parseDocument(
      sampleRecordSchema,
      migrateValue('run/sample', stored, stored.version),
      file,
      'sample',
    );
  } catch (error) {
    throw error instanceof SyntaxError ? createCorruptFileError(file, 'it is not valid JSON') : error;
  }
}

/** Returns the result directories that have a record, whether or not they exist. */
function listRecordedDirectories(runDirectory: string): string[] {
  const recordsDirectory = join(runDirectory, RECORDS_DIRECTORY);
  const fileNames = existsSync(recordsDirectory) ? readdirSync(recordsDirectory) : [];
  const names = fileNames.flatMap((fileName) => /^([^.].*)\.json$/s.exec(fileName)?.[1] ?? []);
  return names.sort(compareNatural).map((name) => join(runDirectory, name));
}

/** Returns the records of a run, keyed by result directory, in natural order. */
export function readSampleRecords(runDirectory: string): Map<string, SampleRecord> {
  return new Map(
    listRecordedDirectories(runDirectory).flatMap((directory) => {
      const record = readSampleRecord(directory);
      return record ? [[directory, record]] : [];
    }),
  );
}

/** Returns a value that changes whenever a record of the run is added, removed or rewritten. */
export function getRecordsStamp(runDirectory: string): string {
  return listRecordedDirectories(runDirectory)
    .map((directory) => statSync(getRecordPath(directory), { throwIfNoEntry: false })?.mtimeMs)
    .join();
}

/** Creates or replaces a record atomically. An identical record is left untouched. */
export async function writeSampleRecord(
  resultDirectory: string,
  { name, id, failure }: SampleRecord,
): Promise<void> {
  const file = getRecordPath(resultDirectory);
  const json = JSON.stringify({ version: FORMAT_VERSION, name, id, failure });
  if (existsSync(file) && readFileSync(file, 'utf8') === json) return;
  await createDirectories(dirname(file));
  const temporaryPath = join(dirname(file), `.${randomUUID()}`);
  try {
    await writeFile(temporaryPath, json, { flush: true });
    await movePath(temporaryPath, file);
  } catch (error) {
    await removePath(temporaryPath);
    throw error;
  }
}

/** Deletes the result of a sample, and stops its run from expecting one. */
export async function removeSampleFromRun(resultDirectory: string): Promise<void> {
  if (containsDatabase(resultDirectory, 'result')) await discardDirectory(resultDirectory);
  await removePath(getRecordPath(resultDirectory));
}

/** Lists the samples that a run expects and has no result for. */
export function listIncompleteSamples(runDirectory: string): SampleFailure[] {
  return [...readSampleRecords(runDirectory)]
    .filter(([directory]) => !containsDatabase(directory, 'result'))
    .map(([directory, { name, failure }]) => ({
      kind: 'input',
      message: failure
        ? `Sample "${name}" failed, and has no result: ${failure.message}`
        : `Sample "${name}" is incomplete: ${directory} has no result. Classify it again, or remove it from the run.`,
      details: failure?.details,
      sample: name,
      directory,
    }));
}
