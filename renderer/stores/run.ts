import { defineStore } from 'pinia';
import { computed, ref, watch } from 'vue';
import { classifyJob, type SampleOutcome } from '../../worker/contract/jobs/classify.ts';
import type { Failure } from '../../worker/contract/common/failure.ts';
import { taxonColoursSchema } from '../../worker/contract/data/colours.ts';
import {
  countClassifiedReads,
  sumCladeCounts,
  sumCountsAtThreshold,
} from '../../worker/contract/data/result.ts';
import { runQuery, type SampleResult } from '../../worker/contract/queries/results.ts';
import { getDefaultRank } from '../../worker/contract/data/study.ts';
import { formatLineage, ROOT } from '../../worker/contract/data/taxonomy.ts';
import { VARIANT_RANK } from '../../worker/contract/data/variants.ts';
import { createTaxonColourScale, assignTaxonColours } from '../../worker/figures/common/taxon-colours.ts';
import { useDocument } from '../composables/document.ts';
import { useQuery } from '../composables/query.ts';
import { useProjectStore } from './project.ts';
import { useRunChoices } from '../composables/run-choices.ts';

/** The selected run, sample, rank and threshold, shared by every screen that displays a run. */
export const useRunStore = defineStore('run', () => {
  const project = useProjectStore();
  const selection = ref<{ run?: string; sample?: string }>({});

  const item = computed(
    () => project.runs.find(({ id }) => id === selection.value.run) ?? project.runs.at(-1),
  );
  const outcomes = computed(() =>
    item.value?.job === classifyJob.kind ? (item.value.report.outcome as SampleOutcome[]) : undefined,
  );
  const choices = useRunChoices(() => item.value?.id);
  /** The common parameters of queries about the run. `version` changes whenever its samples do. */
  const source = computed(() =>
    item.value && !outcomes.value?.every(({ failure }) => failure)
      ? { directory: item.value.directory, version: item.value.modified ?? item.value.created }
      : undefined,
  );
  const { data, failure, loading } = useQuery(runQuery, () => source.value);
  const taxonResults = computed(() => data.value?.results ?? []);
  const confidenceMetric = computed(() => taxonResults.value.at(0)?.info.confidenceMetric);
  const taxonRanks = computed(() => taxonResults.value.at(0)?.taxonomy.rankOrder ?? []);
  const ranks = computed(() =>
    taxonResults.value.length && taxonResults.value.every(({ info }) => info.variantCount !== undefined)
      ? [...taxonRanks.value, VARIANT_RANK]
      : taxonRanks.value,
  );

  const threshold = computed({
    get: () => choices.value.threshold ?? confidenceMetric.value?.threshold ?? 0,
    set: (value) => (choices.value = { threshold: value }),
  });
  const rank = computed({
    get: () => ranks.value.find((name) => name === choices.value.rank) ?? getDefaultRank(taxonRanks.value),
    set: (value) => (choices.value = { rank: value }),
  });
  // Where a variant is in the taxonomy depends on the threshold, so that rank has a query of its own.
  const { data: variantData } = useQuery(
    runQuery,
    () =>
      source.value && rank.value === VARIANT_RANK
        ? { ...source.value, rank: VARIANT_RANK, confidence: threshold.value }
        : undefined,
    { keepPrevious: true },
  );
  const results = computed(() => variantData.value?.results ?? taxonResults.value);
  const taxonomy = computed(() => results.value.at(0)?.taxonomy);
  /** Whether every sample has species verdicts, and so abundances of cells. */
  const hasProfiles = computed(
    () => results.value.length > 0 && results.value.every(({ profile }) => profile),
  );
  const abundance = computed({
    get: () => (hasProfiles.value && choices.value.abundance) || 'reads',
    set: (value) => (choices.value = { abundance: value }),
  });
  /** The result directory of the selected sample, or undefined for all samples. */
  const sample = computed({
    get: () => results.value.find(({ directory }) => directory === selection.value.sample)?.directory,
    set: (value) => (selection.value.sample = value),
  });
  const isSelected = ({ directory }: SampleResult) => !sample.value || directory === sample.value;
  const selectedResults = computed(() => results.value.filter(isSelected));
  const taxon = ref<number>();
  watch(taxonomy, () => (taxon.value = undefined), { flush: 'sync' });
  // Select a newly created run.
  watch(
    () => project.runs.at(-1)?.id,
    () => (selection.value.run = undefined),
  );

  const storedColours = useDocument('colours', taxonColoursSchema);
  const ownColours = computed(() =>
    taxonomy.value
      ? assignTaxonColours(storedColours.value, taxonomy.value, results.value)
      : storedColours.value,
  );
  watch(results, () => {
    if (ownColours.value.length > storedColours.value.length) storedColours.value = ownColours.value;
  });

  return {
    id: computed({ get: () => item.value?.id, set: (value) => (selection.value.run = value) }),
    item,
    results,
    failure,
    loading,
    taxonomy,
    confidenceMetric,
    threshold,
    ranks,
    rank,
    hasProfiles,
    abundance,
    choices,
    sample,
    source,
    /** One for each sample that could not be classified, or whose result cannot be read. */
    failures: computed(
      (): Failure[] =>
        data.value?.failures ??
        // A run with no result cannot be queried.
        (source.value ? [] : (outcomes.value ?? [])).flatMap(({ sample, failure }) =>
          failure ? { ...failure, message: `${sample}: ${failure.message}` } : [],
        ),
    ),
    /** The same samples, if the run has any result. */
    incompleteSamples: computed(() => data.value?.failures ?? []),
    /** The selected sample's result, or all results. */
    selectedResults,
    /** Counts of one result at the threshold. They are as long as the taxonomy, so they are not kept for every sample. */
    getCounts: (result: SampleResult) => sumCountsAtThreshold(result.taxonomy, [result], threshold.value),
    /** For each of `results`: its reads in the clade of `taxon` at the threshold. */
    getCladeCounts: (taxon: number) =>
      results.value.map(({ taxonomy, histogram }) =>
        taxon === ROOT
          ? countClassifiedReads(taxonomy, histogram, threshold.value)
          : sumCladeCounts(histogram, threshold.value, (other) => other === taxon),
      ),
    /** Counts at the threshold, summed over the selected samples. */
    total: computed(
      () => taxonomy.value && sumCountsAtThreshold(taxonomy.value, selectedResults.value, threshold.value),
    ),
    /** The taxon whose drawer is open; the root for the unclassified reads. */
    taxon,
    /** Opens the drawer of the taxon with this lineage, if there is one. */
    showLineage(lineage?: string): void {
      const currentTaxonomy = taxonomy.value;
      taxon.value = currentTaxonomy?.parents
        .keys()
        .find((other) => other !== ROOT && formatLineage(currentTaxonomy, other) === lineage);
    },
    /** The project's colour assignments, extended with this run's most abundant taxa. */
    ownColours,
    colours: computed(() => createTaxonColourScale(ownColours.value)),
  };
});
