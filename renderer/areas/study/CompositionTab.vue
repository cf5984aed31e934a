<script setup lang="ts">
/** The three views of the table of taxa and samples. */
import { NAlert } from 'naive-ui';
import { computed } from 'vue';
import { abridgedQuery } from '../../../worker/contract/queries/study.ts';
import { createCompositionFigure } from '../../../worker/figures/study/stacked-bars.ts';
import { createTaxonHeatmap } from '../../../worker/figures/study/taxon-heatmap.ts';
import FailureAlert from '../../components/FailureAlert.vue';
import FigureCard from '../../components/FigureCard.vue';
import { useQuery } from '../../composables/query.ts';
import { useRunStore } from '../../stores/run.ts';
import CountTable from './CountTable.vue';
import { useStudyStore } from './store.ts';

const MAX_LISTED_CONTAMINANTS = 6;

defineProps<{ view: string }>();
const run = useRunStore();
const study = useStudyStore();
const { data: table, failure } = useQuery(abridgedQuery, () => study.request, { keepPrevious: true });
const contaminants = computed(
  () => table.value?.rows.filter((row) => row.contaminant).map(({ label }) => label) ?? [],
);
</script>

<template>
  <FailureAlert :failure />
  <template v-if="table">
    <FigureCard
      v-if="view === 'Bars'"
      :draw="(theme) => createCompositionFigure(table!, run.colours, theme)"
      @pick="run.showLineage($event.seriesId)"
    />
    <FigureCard
      v-else-if="view === 'Heatmap'"
      :draw="(theme) => createTaxonHeatmap(table!, theme)"
      @pick="run.showLineage(table.rows[($event.value as number[])[1]].lineage)"
    />
    <CountTable v-else />
    <NAlert v-if="contaminants.length" type="warning">
      Likely contaminants, far more abundant in the controls than in the samples:
      {{ contaminants.slice(0, MAX_LISTED_CONTAMINANTS).join(', ')
      }}{{ contaminants.length > MAX_LISTED_CONTAMINANTS ? ' and others' : '' }}. Their reads are still
      counted.
    </NAlert>
  </template>
</template>
