<script setup lang="ts">
import type { ECElementEvent } from 'echarts/core';
import { computed } from 'vue';
import { createSunburstFigure } from '../../../worker/figures/study/sunburst.ts';
import FigureCard from '../../components/FigureCard.vue';
import { useRunStore } from '../../stores/run.ts';
import TaxonTree from './TaxonTree.vue';

const run = useRunStore();
const data = computed(() => {
  const { taxonomy, total: counts, rank, selectedResults } = run;
  const subject = selectedResults.length === 1 ? selectedResults[0].info.sample : 'all samples';
  return taxonomy && counts && { subject, taxonomy, counts, rank };
});

function showTaxon({ data }: ECElementEvent): void {
  run.taxon = (data as { taxon: number }).taxon || undefined;
}
</script>

<template>
  <div v-if="data" class="halves">
    <TaxonTree v-bind="data" :colours="run.colours" @pick="run.taxon = $event" />
    <FigureCard :draw="(theme) => createSunburstFigure(data!, run.colours, theme)" @pick="showTaxon" />
  </div>
</template>

<style scoped>
.halves {
  display: grid;
  flex: 1;
  grid-template-columns: minmax(0, 5fr) minmax(0, 4fr);
  gap: 16px;
}

@media (width < 1180px) {
  .halves {
    grid-template: 440px auto / minmax(0, 1fr);
  }
}
</style>
