import { computed, ref } from 'vue';
import { evidenceQuery } from '../../../worker/contract/queries/cometa.ts';
import { useQuery } from '../../composables/query.ts';
import { useRunStore } from '../../stores/run.ts';

/** The sample selected here or in Results; by default, the sample with the most reads of `taxon`. */
export function useSampleChoice(taxon: () => number) {
  const run = useRunStore();
  const selectedSample = ref<string>();
  const index = computed(() => {
    const selectedIndex = run.results.findIndex(
      ({ directory }) => directory === (selectedSample.value ?? run.sample),
    );
    const readCounts = run.getCladeCounts(taxon());
    return selectedIndex >= 0 ? selectedIndex : readCounts.indexOf(Math.max(...readCounts));
  });
  const result = computed(() => run.results.at(index.value));
  const request = computed(
    () => run.source && result.value && { ...run.source, sample: result.value.info.sample },
  );
  return {
    /** The result directory of the selected sample. */
    sample: computed({
      get: () => result.value?.directory,
      set: (directory) => (selectedSample.value = directory),
    }),
    samples: computed(() =>
      run.results.map(({ directory, info }) => ({ value: directory, label: info.sample })),
    ),
    reads: computed(() => result.value && run.getCounts(result.value).clade),
    result,
    request,
  };
}

export function useEvidence(taxon: () => number) {
  const choice = useSampleChoice(taxon);
  const { data: rows, failure } = useQuery(evidenceQuery, () => choice.request.value);
  return { ...choice, rows, failure };
}
