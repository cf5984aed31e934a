<script setup lang="ts">
import { diversityQuery } from '../../../worker/contract/queries/study.ts';
import { createDiversityFigure, createRarefactionFigure } from '../../../worker/figures/study/diversity.ts';
import FailureAlert from '../../components/FailureAlert.vue';
import FigureCard from '../../components/FigureCard.vue';
import { useQuery } from '../../composables/query.ts';
import AnalysisNotes from './AnalysisNotes.vue';
import DesignControls from './DesignControls.vue';
import DiversityControls from './DiversityControls.vue';
import { useStudyStore } from './store.ts';
import TestTable from './TestTable.vue';

const study = useStudyStore();
const { data, failure, loading } = useQuery(diversityQuery, () => study.request, { keepPrevious: true });
</script>

<template>
  <DesignControls :loading><DiversityControls with-depth /></DesignControls>
  <FailureAlert :failure />
  <template v-if="data">
    <AnalysisNotes :notes="data.notes" />
    <div class="columns">
      <FigureCard
        v-for="index in data.indices"
        :key="index"
        :draw="(theme) => createDiversityFigure(data!, index, theme)"
      />
    </div>
    <TestTable :results="data" />
    <FigureCard :draw="(theme) => createRarefactionFigure(data!, theme)" />
  </template>
</template>
