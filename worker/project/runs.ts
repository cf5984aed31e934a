/** The samples of a project's runs, which are tied to the project's sample items by id. */

import { getRequestedSamples, type Sample } from '../contract/data/files.ts';
import type { Project, StoredJob } from './project.ts';
import { readSampleRecords, removeSampleFromRun } from '../classifier/sample-records.ts';
import { listRunResults } from '../classifier/stored-result.ts';
import { InputError } from '../contract/common/failure.ts';
import type { SampleItem } from '../contract/data/project.ts';
import { containsDatabase } from '../storage/documents.ts';

type Params = StoredJob['params'];

/** A run, whether it is finished or only has a job. */
export interface ProjectRun {
  id: string;
  directory: string;
  params: Params;
}

export const listSampleItems = (project: Project) =>
  project.listItems().filter((item): item is SampleItem => item.kind === 'sample');

/** Returns the runs, oldest first. */
export function listRuns(project: Project): ProjectRun[] {
  const runs = new Map<string, ProjectRun>();
  for (const { id, kind, directory, params } of project.listItems()) {
    if (kind === 'run') runs.set(id, { id, directory: directory!, params: params as Params });
  }
  // A job that is adding samples to a finished run has the later parameters.
  for (const { id, outputItem, directory } of project.listJobs().reverse()) {
    if (outputItem?.kind === 'run')
      runs.set(id, { id, directory: directory!, params: project.getJob(id)!.params });
  }
  return [...runs.values()];
}

export function applyMoves<Value>(value: Value, moves: Map<string, string>): Value {
  return JSON.parse(JSON.stringify(value), (_, node) => moves.get(node) ?? node);
}

/**
 * Gives each of `samples` the id, name and files that its item has now. A sample without an id is matched to an
 * item by its files; one without an item is returned as it is.
 */
export function resolveSamples(project: Project, samples: Sample[]): Sample[] {
  const items = listSampleItems(project);
  const itemsById = new Map(items.map((item) => [item.id, item]));
  const itemsByFiles = Map.groupBy(items, ({ params }) => JSON.stringify(params.lanes));
  return applyMoves(samples, new Map(project.getProperty('moves'))).map((sample) => {
    const candidates = itemsByFiles.get(JSON.stringify(sample.lanes)) ?? [];
    const item = sample.id
      ? itemsById.get(sample.id)
      : (candidates.find(({ name }) => name === sample.name) ??
        (candidates.length === 1 ? candidates[0] : undefined));
    return item ? { ...item.params, id: item.id, name: item.name } : sample;
  });
}

/** Returns `samples`, followed by the sample items `addedIds` that are not among them. */
export function appendSampleItems(project: Project, samples: Sample[], addedIds: string[]): Sample[] {
  const current = resolveSamples(project, samples);
  const newIds = new Set(addedIds).difference(new Set(current.map(({ id }) => id)));
  const added = listSampleItems(project).filter(({ id }) => newIds.has(id));
  const addedNames = new Set(added.map(({ name }) => name));
  // The job then decides by content whether a sample that was deleted and added again has the same reads.
  return [
    ...current.filter(({ name }) => !addedNames.has(name)),
    ...added.map(({ id, name, params }) => ({ ...params, id, name })),
  ];
}

/**
 * Returns the ids of the deleted samples among `samples` whose files now belong to another of them, as after a
 * merge. Keeping their results would count those reads twice.
 */
export function findSupersededIds(project: Project, samples: Sample[]): Set<string | undefined> {
  const itemIds = new Set(listSampleItems(project).map(({ id }) => id));
  const { current = [], deleted = [] } = Object.groupBy(samples, ({ id }) =>
    id && !itemIds.has(id) ? 'deleted' : 'current',
  );
  const currentFiles = new Set(current.flatMap(({ lanes }) => lanes.flat()));
  return new Set(
    deleted.filter(({ lanes }) => lanes.flat().some((file) => currentFiles.has(file))).map(({ id }) => id),
  );
}

/**
 * Throws if the classifier of a run was deleted. One that was rebuilt in its place is accepted only if the run
 * has a result, whose checksum the job then compares.
 */
export function assertClassifierAvailable(
  project: Project,
  { directory, params }: ProjectRun,
  uses: string[],
): void {
  const classifier = project.listItems().find((item) => item.directory === params.with);
  const isMissing = !containsDatabase(String(params.with), 'classifier');
  const isReplaced = classifier && uses.length > 0 && !uses.includes(classifier.id);
  if (isMissing || (isReplaced && listRunResults(directory).length === 0)) {
    throw new InputError(
      'The classifier of this run has been deleted. Start a new run with another classifier.',
    );
  }
}

/** Deletes results of the run `runId`, given by directory, and stops the run from expecting those samples. */
export async function removeRunSamples(
  project: Project,
  runId: string,
  resultDirectories: string[],
): Promise<void> {
  const run = listRuns(project).find(({ id }) => id === runId);
  if (!run) throw new InputError('This run is no longer in the project.');
  const records = readSampleRecords(run.directory);
  const results = listRunResults(run.directory);
  const removed = [...new Set([...records.keys(), ...results])].filter((directory) =>
    resultDirectories.includes(directory),
  );
  if (results.length && results.every((directory) => removed.includes(directory))) {
    throw new InputError('A run needs at least one result. Delete the run instead.');
  }
  const removedKeys = new Set(
    removed.map((directory) => records.get(directory)).map((record) => record?.id ?? record?.name),
  );
  const samples = getRequestedSamples(run.params).filter(({ id, name }) => !removedKeys.has(id ?? name));
  for (const directory of removed) await removeSampleFromRun(directory);
  project.updateJobParams(runId, { ...run.params, ...(samples.length > 0 && { samples }) });
}
