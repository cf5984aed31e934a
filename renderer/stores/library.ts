import { defineStore } from 'pinia';
import { computed } from 'vue';
import { libraryQuery } from '../../worker/contract/queries/library.ts';
import { useQuery } from '../composables/query.ts';
import { useAppStore } from './app.ts';
import { useProjectStore } from './project.ts';

/** The classifiers that all projects share, newest first. */
export const useLibraryStore = defineStore('library', () => {
  const app = useAppStore();
  const project = useProjectStore();
  const { data, failure } = useQuery(
    libraryQuery,
    () => (project.directory ? app.state.library : undefined),
    {
      keepPrevious: true,
    },
  );
  const entries = computed(() => data.value ?? []);
  return {
    failure,
    isLoaded: computed(() => Boolean(data.value ?? failure.value)),
    hasClassifier: (id: string) => entries.value.some(({ info }) => info.id === id),
    /** The entries that the open project does not have yet. */
    unusedEntries: computed(() =>
      entries.value.filter(
        ({ info }) => !project.classifiers.some(({ report }) => report.outcome.id === info.id),
      ),
    ),
    entries,
  };
});
