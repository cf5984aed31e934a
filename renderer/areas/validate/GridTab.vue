<script setup lang="ts">
import { NButton, NCard, NDataTable, type DataTableColumn } from 'naive-ui';
import { computed, ref } from 'vue';
import { METRIC_TITLES } from '../../../worker/contract/data/scores.ts';
import {
  formatApproachTitle,
  listRelevantMetrics,
  type Run,
} from '../../../worker/contract/data/validation.ts';
import {
  createScoreByKFigure,
  createPrecisionSensitivityFigure,
  hasSeveralKmerLengths,
} from '../../../worker/figures/validation/curves.ts';
import { createRunTable } from '../../../worker/figures/validation/tables.ts';
import { createNumberColumn, getPagination, createTextColumn } from '../../components/columns.ts';
import FigureCard from '../../components/FigureCard.vue';
import { saveTable } from '../../composables/files.ts';
import ChoiceButtons from '../../components/ChoiceButtons.vue';
import { createMeasureColumns } from './columns.ts';

const PLOTTED_MEASURES = ['accuracy', 'precision', 'f1'] as const;
const SERIES_TITLES = { k: 'A line for each k', cutoff: 'A line for each cut-off' };
const STEP_TITLES = { encode: 'Encode (s)', train: 'Train (s)', test: 'Test (s)' };
const PAGE_SIZE = 20;

const { runs, run } = defineProps<{ runs: Run[]; run: Run }>();
const emit = defineEmits<{ choose: [id: string] }>();
const measure = ref<(typeof PLOTTED_MEASURES)[number]>('accuracy');
const seriesKey = ref<keyof typeof SERIES_TITLES>('k');
const rank = computed(() => run.rank);
const runsAtRank = computed(() => runs.filter((candidate) => candidate.rank === rank.value));
const cometaRuns = computed(() => runsAtRank.value.filter(({ method }) => method === 'cometa'));

const columns = computed((): DataTableColumn<Run>[] => [
  createTextColumn<Run>('Method', formatApproachTitle),
  createNumberColumn('k', ({ k }) => k ?? undefined),
  createTextColumn('Rank', ({ rank }) => rank),
  ...createMeasureColumns(listRelevantMetrics(runs)),
  ...(['encode', 'train', 'test'] as const).map((step) =>
    createNumberColumn<Run>(
      STEP_TITLES[step],
      ({ seconds }) => seconds?.[step] || undefined,
      (value) => value.toFixed(value < 0.1 ? 3 : 2),
    ),
  ),
]);
const getRowProps = ({ id }: Run) => ({
  class: { chosen: id === run.id },
  onClick: () => emit('choose', id),
});
</script>

<template>
  <FigureCard
    v-if="hasSeveralKmerLengths(runsAtRank)"
    :draw="() => createScoreByKFigure(runsAtRank, measure)"
    @pick="emit('choose', $event.name)"
  >
    <ChoiceButtons v-model="measure" label="Measure" :values="PLOTTED_MEASURES" :titles="METRIC_TITLES" />
  </FigureCard>
  <FigureCard
    v-if="cometaRuns.length > 1"
    :draw="() => createPrecisionSensitivityFigure(cometaRuns, seriesKey)"
    @pick="emit('choose', $event.name)"
  >
    <ChoiceButtons v-model="seriesKey" label="Lines" :values="['k', 'cutoff']" :titles="SERIES_TITLES" />
  </FigureCard>
  <NCard size="small" content-class="stack" content-style="gap: 8px">
    <div class="row">
      <h2 class="grow">All configurations</h2>
      <NButton size="small" @click="saveTable('Validation', createRunTable(runs))">Save as TSV…</NButton>
    </div>
    <NDataTable
      size="small"
      :columns
      :data="runs"
      :row-key="({ id }) => id"
      :row-props="getRowProps"
      :pagination="getPagination(runs, PAGE_SIZE)"
    />
    <p class="small muted">
      ± is the standard deviation between folds. Encoding is of all reads, once; training and testing are of
      one fold.
    </p>
  </NCard>
</template>

<style scoped>
:deep(td) {
  cursor: pointer;
}

:deep(td:not(:first-child)) {
  white-space: nowrap;
}

:deep(.chosen td) {
  background: var(--tint) !important;
}
</style>
