import { computed } from 'vue';
import { classifyJob } from '../../../worker/contract/jobs/classify.ts';
import { isActive, type RunItem } from '../../../worker/contract/data/project.ts';
import { getRequestedSamples } from '../../../worker/contract/data/files.ts';
import { invokeCommand } from '../../bridge.ts';
import { showFailure } from '../../stores/failures.ts';
import { useProjectStore } from '../../stores/project.ts';
import { useRunStore } from '../../stores/run.ts';

/** Whether samples can join `run`: it was classified in this project, from reads and not from a count table. */
export const canAddSamples = ({ job, params }: RunItem) =>
  job === classifyJob.kind && !(params as { counts?: string }).counts;

/** Starts a job that adds sample items to a run, and classifies what has no result or has new reads. */
export function updateRun(id: string, addedSampleIds: string[] = []): void {
  const project = useProjectStore();
  invokeCommand('updateRun', { id, addedSampleIds }).catch((error) => {
    // A job that started shows its own failure.
    if (!project.jobs.some((job) => job.id === id && job.failure)) showFailure(error);
  });
}

/** Compares the selected run with the project's samples. */
export function useRunSamples() {
  const project = useProjectStore();
  const run = useRunStore();
  const isExtensible = computed(() => Boolean(run.item && canAddSamples(run.item)));
  const sampleIds = computed(() => new Set(getRequestedSamples(run.item?.params ?? {}).map(({ id }) => id)));
  return {
    isUpdating: computed(() => project.jobs.some((job) => job.id === run.id && isActive(job))),
    /** The project's samples that the run does not have. */
    absentSamples: computed(() =>
      isExtensible.value ? project.samples.filter(({ id }) => !sampleIds.value.has(id)) : [],
    ),
    /** The samples whose files are not the ones that their results were made from. */
    changedSamples: computed(() => {
      const classifiedPaths = new Map(
        run.results.map(({ info }) => [
          info.sample,
          info.lanes?.flat().map(({ path }) => project.moves[path] ?? path),
        ]),
      );
      return project.samples.filter(
        ({ id, name, params }) =>
          isExtensible.value &&
          sampleIds.value.has(id) &&
          classifiedPaths.has(name) &&
          String(classifiedPaths.get(name)) !== String(params.lanes),
      );
    }),
  };
}
