/** Keeps a sample's results, metadata and role as a control with it when it is renamed. */

import { basename, join } from 'node:path';
import * as z from 'zod';
import type { Project } from './project.ts';
import { readSampleRecord, readSampleRecords, writeSampleRecord } from '../classifier/sample-records.ts';
import { listRunResults } from '../classifier/stored-result.ts';
import { InputError } from '../contract/common/failure.ts';
import { failureSchema } from '../contract/common/stored.ts';
import { getRequestedSamples } from '../contract/data/files.ts';
import { metadataSchema } from '../contract/data/metadata.ts';
import { createFileNameAllocator } from '../storage/file-names.ts';
import { listRuns, listSampleItems, resolveSamples, type ProjectRun } from './runs.ts';

const controlsSchema = z.looseObject({ controls: z.array(z.string()).optional() });

/** Maps the old name of each renamed sample to its new name. */
type NewNames = Map<string, string>;

/**
 * Returns the names under which the entry `name` is listed after the renaming. It also stays under its old name if
 * that is among `retainedNames`, but never if that is among `displacedNames`.
 */
function getEntryNames(
  name: string,
  newNames: NewNames,
  retainedNames: Set<string>,
  displacedNames: Set<string | undefined>,
): string[] {
  const newName = newNames.get(name);
  const keepsName = !displacedNames.has(name) && (newName === undefined || retainedNames.has(name));
  return [...(keepsName ? [name] : []), ...(newName === undefined ? [] : [newName])];
}

/** A sample without a row adopts any row that has its new name, so that a misspelt name can be corrected. */
function renameMetadataRows(project: Project, newNames: NewNames, retainedNames: Set<string>): void {
  const metadata = project.readDocument('metadata', metadataSchema);
  if (!metadata) return;
  const displacedNames = new Set(metadata.rows.map(({ sample }) => newNames.get(sample)));
  const rows = metadata.rows.flatMap((row) =>
    getEntryNames(row.sample, newNames, retainedNames, displacedNames).map((sample) => ({ ...row, sample })),
  );
  project.saveDocument('metadata', { ...metadata, rows });
}

function renameControls(project: Project, newNames: NewNames, retainedNames: Set<string>): void {
  const study = project.readDocument('study', controlsSchema);
  if (!study?.controls) return;
  const displacedNames = new Set(newNames.values());
  const controls = study.controls.flatMap((name) =>
    getEntryNames(name, newNames, retainedNames, displacedNames),
  );
  project.saveDocument('study', { ...study, controls });
}

/** Returns the names of the results that are not of the samples `renamedIds`, such as imported ones. */
function listRetainedNames(project: Project, renamedIds: Set<string | undefined>): Set<string> {
  return new Set(
    listRuns(project).flatMap(({ directory }) =>
      listRunResults(directory).flatMap((result) => {
        const record = readSampleRecord(result);
        return renamedIds.has(record?.id) ? [] : (record?.name ?? basename(result));
      }),
    ),
  );
}

/** Throws if `names`, keyed by item id, would give two samples of one run the same name. */
function assertUniqueInRuns(project: Project, names: Map<string, string>): void {
  for (const { directory } of listRuns(project)) {
    const records = [...readSampleRecords(directory).values()];
    const newNames = new Set(records.map(({ id = '' }) => names.get(id)));
    const conflict = records.find(({ id = '', name }) => !names.has(id) && newNames.has(name));
    if (conflict) {
      throw new InputError(
        `A run with this sample already has a result named “${conflict.name}”. Remove that one from the run first.`,
      );
    }
  }
}

/** `names` is keyed by item id. Call `synchronizeRuns` afterwards, which writes the names to the runs. */
export function renameSamples(project: Project, names: Map<string, string>): void {
  const renamedItems = listSampleItems(project).filter(({ id, name }) => (names.get(id) ?? name) !== name);
  if (renamedItems.length === 0) return;
  const namesById = new Map(renamedItems.map(({ id }) => [id, names.get(id)!]));
  const newNames = new Map(renamedItems.map(({ id, name }) => [name, names.get(id)!]));
  project.runTransaction(() => {
    project.renameItems(namesById);
    assertUniqueInRuns(project, namesById);
    const retainedNames = listRetainedNames(project, new Set(namesById.keys())).difference(
      new Set(newNames.values()),
    );
    renameMetadataRows(project, newNames, retainedNames);
    renameControls(project, newNames, retainedNames);
    project.setProperty('hasStaleRunNames', true);
  });
}

/** Gives the records of `run` the current names of their sample items. */
export async function writeRunNames(project: Project, { id, directory, params }: ProjectRun): Promise<void> {
  const names = new Map(listSampleItems(project).map((item) => [item.id, item.name]));
  for (const [resultDirectory, record] of readSampleRecords(directory)) {
    const name = names.get(record.id ?? '') ?? record.name;
    if (name !== record.name) await writeSampleRecord(resultDirectory, { ...record, name });
  }
  project.updateJobParams(id, params);
}

const outcomesSchema = z.array(z.object({ sample: z.string(), failure: failureSchema.optional() }));

/**
 * Gives the runs of format version 1 their sample records. There, a renamed sample kept its old name in its
 * results, and so in the metadata and the controls; the name in its latest run is the one that those use.
 */
async function linkRuns(project: Project): Promise<void> {
  const storedNames = new Map<string, [oldName: string, newName: string]>();
  const linkedRuns: ProjectRun[] = [];
  const items = project.listItems();
  for (const run of listRuns(project)) {
    const requested = getRequestedSamples(run.params);
    if (requested.length === 0 || run.params.counts) continue;
    const samples = resolveSamples(project, requested);
    const finished = items.some(({ id }) => id === run.id);
    const outcomes = finished ? outcomesSchema.parse(project.getReport(run.id).outcome) : [];
    const failures = new Map(outcomes.map(({ sample, failure }) => [sample, failure]));
    const allocateFileName = createFileNameAllocator();
    for (const [index, { name: oldName }] of requested.entries()) {
      const { id, name } = samples[index];
      const directory = join(run.directory, allocateFileName(oldName));
      await writeSampleRecord(directory, { id, name, failure: failures.get(oldName) });
      if (id) storedNames.set(id, [oldName, name]);
    }
    linkedRuns.push({ ...run, params: { ...run.params, samples } });
  }
  const renames = [...storedNames].filter(([, [oldName, name]]) => oldName !== name);
  const newNames: NewNames = new Map(renames.map(([, names]) => names));
  const retainedNames = listRetainedNames(project, new Set(renames.map(([id]) => id))).difference(
    new Set(newNames.values()),
  );
  // A row that the user entered under the new name is the later one, and is kept.
  const rows = project.readDocument('metadata', metadataSchema)?.rows ?? [];
  const describedNames = new Set(
    rows.flatMap(({ sample, values }) => (values.some(Boolean) && !newNames.has(sample) ? sample : [])),
  );
  project.runTransaction(() => {
    for (const { id, params } of linkedRuns) project.updateJobParams(id, params);
    renameMetadataRows(
      project,
      new Map(newNames.entries().filter(([, name]) => !describedNames.has(name))),
      retainedNames,
    );
    renameControls(project, newNames, retainedNames);
    project.setProperty('hasUnlinkedRuns', false);
  });
}

/** Brings the run directories up to date with project.sqlite. It repeats any work that a crash interrupted. */
export async function synchronizeRuns(project: Project): Promise<void> {
  if (project.getProperty('hasUnlinkedRuns')) await linkRuns(project);
  if (!project.getProperty('hasStaleRunNames')) return;
  for (const run of listRuns(project)) await writeRunNames(project, run);
  project.setProperty('hasStaleRunNames', false);
}

/** Renames any item. A sample's new name reaches its results, its metadata and the list of controls. */
export async function renameItem(project: Project, id: string, name: string): Promise<void> {
  const names = new Map([[id, name]]);
  if (listSampleItems(project).some((item) => item.id === id)) renameSamples(project, names);
  else project.renameItems(names);
  await synchronizeRuns(project);
}
