/** What a classification in a project does before and after its job. */

import type { Project, StoredJob } from './project.ts';
import { readSampleRecords, removeSampleFromRun } from '../classifier/sample-records.ts';
import { getRequestedSamples } from '../contract/data/files.ts';
import { findSupersededIds, resolveSamples, type ProjectRun } from './runs.ts';
import { writeRunNames } from './sample-names.ts';

/**
 * Returns the parameters of `run` with its samples as they are now, and a function to call once the job has
 * succeeded.
 */
export function prepareRunJob(
  project: Project,
  run: ProjectRun,
): { params: StoredJob['params']; finish(): Promise<void> } {
  const samples = resolveSamples(project, getRequestedSamples(run.params));
  project.updateJobParams(run.id, { ...run.params, samples });
  const supersededIds = findSupersededIds(project, samples);
  const params = { ...run.params, samples: samples.filter(({ id }) => !supersededIds.has(id)) };
  async function finish(): Promise<void> {
    for (const [directory, { id }] of readSampleRecords(run.directory)) {
      if (supersededIds.has(id)) await removeSampleFromRun(directory);
    }
    // A sample may have been renamed while the job was recording it.
    await writeRunNames(project, { ...run, params });
  }
  return { params, finish };
}
