import { defineStore } from 'pinia';
import { computed } from 'vue';
import type { Sample } from '../../worker/contract/data/files.ts';
import type { Job } from '../../worker/contract/jobs/job.ts';
import type {
  ClassifierItem,
  Item,
  OutputItemSpec,
  JobOutputItem,
  ReferenceItem,
  RunItem,
  SampleItem,
} from '../../worker/contract/data/project.ts';
import type * as z from 'zod';
import { useAppStore } from './app.ts';
import { invokeCommand } from '../bridge.ts';

/** The contents of the open project. Item lists are ordered oldest first. */
export const useProjectStore = defineStore('project', () => {
  const app = useAppStore();
  const items = computed(() => app.state.project?.items ?? []);
  const jobs = computed(() => app.state.project?.jobs ?? []);
  const filterByKind = <Kind extends Item>(kind: Item['kind']) =>
    computed(() => items.value.filter((item) => item.kind === kind) as Kind[]);
  const experiments = filterByKind<JobOutputItem>('experiment');

  return {
    name: computed(() => app.state.project?.name ?? ''),
    directory: computed(() => app.state.project?.directory ?? ''),
    jobs,
    items,
    references: filterByKind<ReferenceItem>('reference'),
    samples: filterByKind<SampleItem>('sample'),
    classifiers: filterByKind<ClassifierItem>('classifier'),
    runs: filterByKind<RunItem>('run'),
    /** The experiments that `job` created. `useReport` loads the outcome of one. */
    getExperiments: <Schema extends z.ZodType>(job: Job<Schema>) =>
      experiments.value.filter((item) => item.job === job.kind) as JobOutputItem<z.input<Schema>>[],
    /** Unfinished jobs whose output is an item of this `kind`, oldest first. */
    getUnfinishedJobs: (kind: OutputItemSpec['kind']) =>
      jobs.value.filter(({ outputItem, state }) => outputItem?.kind === kind && state !== 'done').reverse(),
    item: (id: string) => items.value.find((item) => item.id === id),
    /** Maps a path recorded in a result to the file's relocated path. */
    moves: computed(() => app.state.project?.moves ?? {}),
  };
});

export const toSample = ({ id, name, params }: SampleItem): Sample => ({ ...params, id, name });

/** Reads items from the main process. The store may receive a command's changes only after its reply. */
export async function fetchItems<KindItem extends Item>(kind: Item['kind']): Promise<KindItem[]> {
  const { project } = await invokeCommand('state', {});
  return (project?.items ?? []).filter((item) => item.kind === kind) as KindItem[];
}
