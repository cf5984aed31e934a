<script setup lang="ts">
import { abridgedQuery } from '../../../worker/contract/queries/study.ts';
import { createCompositionFigure } from '../../../worker/figures/study/stacked-bars.ts';
import FailureAlert from '../../components/FailureAlert.vue';
import FigureCard from '../../components/FigureCard.vue';
import { useQuery } from '../../composables/query.ts';
import { useRunStore } from '../../stores/run.ts';

const run = useRunStore();
const { data: table, failure } = useQuery(
  abridgedQuery,
  () =>
    run.source && {
      ...run.source,
      only: run.sample && run.selectedResults[0].info.sample,
      rank: run.rank,
      abundance: run.abundance,
      confidence: run.threshold,
      keepOrganelles: true,
    },
  { keepPrevious: true },
);
</script>

<template>
  <FailureAlert :failure />
  <FigureCard
    v-if="table"
    :draw="(theme) => createCompositionFigure(table!, run.colours, theme)"
    @pick="run.showLineage($event.seriesId)"
  />
</template>
