<script setup lang="ts">
import { NAlert, NPagination } from 'naive-ui';
import { computed, ref, watch } from 'vue';
import { formatLowBreadthWarning, taxonReadsQuery } from '../../../worker/contract/queries/cometa.ts';
import { formatCount, formatPercent, divideOrZero } from '../../../worker/contract/common/format.ts';
import { createMatchRateFigure } from '../../../worker/figures/classifier/cometa.ts';
import type { PanelProps } from '../../area.ts';
import FailureAlert from '../../components/FailureAlert.vue';
import FigureCard from '../../components/FigureCard.vue';
import StatList from '../../components/StatList.vue';
import { useQuery } from '../../composables/query.ts';
import { useRunStore } from '../../stores/run.ts';
import LabelledSelect from '../../components/LabelledSelect.vue';
import { useEvidence } from './evidence.ts';
import MatchedBases from './MatchedBases.vue';

const PAGE_SIZE = 8;

const { taxon } = defineProps<PanelProps['taxon']>();
const run = useRunStore();
const { sample, samples, request, reads, rows, failure } = useEvidence(() => taxon);
const page = ref(1);
watch([sample, () => taxon, () => run.threshold], () => (page.value = 1));
const { data: taxonReads, failure: readsFailure } = useQuery(
  taxonReadsQuery,
  () =>
    request.value && {
      ...request.value,
      taxon,
      confidence: run.threshold,
      offset: (page.value - 1) * PAGE_SIZE,
      limit: PAGE_SIZE,
    },
  { keepPrevious: true },
);

const evidence = computed(() => rows.value?.find((row) => row.taxon === taxon));
const warning = computed(
  () => run.taxonomy && evidence.value && formatLowBreadthWarning(run.taxonomy, [evidence.value]),
);
const stats = computed(() => {
  const { observedKmers = 0, kmers = 0, observedUniqueKmers = 0, uniqueKmers = 0 } = evidence.value ?? {};
  const createStat = (label: string, observedCount: number, totalCount: number) => ({
    label,
    value: formatCount(observedCount),
    note: totalCount
      ? `${formatPercent(divideOrZero(observedCount, totalCount), 2)} of ${formatCount(totalCount)}`
      : undefined,
  });
  return [
    { label: 'Reads', value: formatCount(reads.value?.[taxon] ?? 0) },
    createStat('Distinct k-mers observed', observedKmers, kmers),
    createStat('Of those that no other taxon has', observedUniqueKmers, uniqueKmers),
  ];
});
</script>

<template>
  <div v-if="samples.length > 1" class="row">
    <LabelledSelect v-model="sample" label="Sample" :options="samples" inline :width="260" />
  </div>
  <FailureAlert :failure="failure ?? readsFailure" />
  <NAlert v-if="warning" type="warning">{{ warning }}</NAlert>
  <StatList v-if="evidence" :stats />
  <template v-if="taxonReads?.records">
    <FigureCard :draw="(theme) => createMatchRateFigure(taxonReads!.rates, theme)" />
    <div class="row">
      <h3 class="grow">Matched bases, for the best guess and the runner-up</h3>
      <NPagination
        v-model:page="page"
        :item-count="taxonReads.records"
        :page-size="PAGE_SIZE"
        simple
        size="small"
      />
    </div>
    <MatchedBases v-for="read in taxonReads.page" :key="read.record" :read />
  </template>
</template>
