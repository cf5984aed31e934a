<script setup lang="ts">
import { ChartScatter } from '@lucide/vue';
import { DISTANCE_TITLES, usesPresence } from '../../../worker/contract/data/statistics.ts';
import { ordinationQuery } from '../../../worker/contract/queries/study.ts';
import { createOrdinationFigure } from '../../../worker/figures/study/ordination.ts';
import EmptyState from '../../components/EmptyState.vue';
import FailureAlert from '../../components/FailureAlert.vue';
import FigureCard from '../../components/FigureCard.vue';
import LabelledSelect from '../../components/LabelledSelect.vue';
import { useQuery } from '../../composables/query.ts';
import AnalysisNotes from './AnalysisNotes.vue';
import DesignControls from './DesignControls.vue';
import DiversityControls from './DiversityControls.vue';
import { useStudyStore } from './store.ts';
import TestTable from './TestTable.vue';

const DISTANCE_OPTIONS = Object.entries(DISTANCE_TITLES).map(([value, label]) => ({ value, label }));

const study = useStudyStore();
const { data, failure, loading } = useQuery(ordinationQuery, () => study.request, { keepPrevious: true });
</script>

<template>
  <DesignControls :loading>
    <LabelledSelect v-model="study.distance" label="Distance" :options="DISTANCE_OPTIONS" :width="180" />
    <DiversityControls :with-depth="usesPresence(study.distance)" />
  </DesignControls>
  <FailureAlert :failure />
  <template v-if="data">
    <AnalysisNotes :notes="data.notes" />
    <FigureCard v-if="data.points.length > 2" :draw="(theme) => createOrdinationFigure(data!, theme)" />
    <EmptyState
      v-else
      :icon="ChartScatter"
      title="Too few samples"
      text="A PCoA needs three samples or more that have classified reads, are not controls and, if the samples are grouped, have a group."
    />
    <TestTable :results="data" />
  </template>
</template>
