<script setup lang="ts">
import { computed, ref } from 'vue';
import {
  listCompleteMeasures,
  MEASURE_TITLES,
  TREE_METHODS,
  TREE_TITLES,
  type Comparison,
  type Measure,
  type TreeMethod,
} from '../../../worker/contract/data/comparison.ts';
import { createDistanceHeatmap } from '../../../worker/figures/comparison/heatmap.ts';
import FigureCard from '../../components/FigureCard.vue';
import ChoiceButtons from '../../components/ChoiceButtons.vue';
import { useAvailableMeasure } from './measure.ts';

const { comparison } = defineProps<{ comparison: Comparison; rank: string | null }>();
const emit = defineEmits<{ pick: [sequence: number] }>();
const selectedMeasure = defineModel<Measure>('measure', { required: true });
const availableMeasures = computed(() => listCompleteMeasures(comparison.info));
const measure = useAvailableMeasure(selectedMeasure, () => availableMeasures.value);
const method = ref<TreeMethod>('upgma');

function onCellClick(cellIndex: number): void {
  const { rows } = comparison.views[measure.value]!.heatmaps![method.value];
  emit('pick', rows[Math.floor(cellIndex / rows.length)].sequence);
}
</script>

<template>
  <div class="row">
    <ChoiceButtons v-model="measure" label="Measure" :values="availableMeasures" :titles="MEASURE_TITLES" />
    <ChoiceButtons v-model="method" label="Tree" :values="TREE_METHODS" :titles="TREE_TITLES" />
    <span class="muted">Click a row to see its nearest sequences.</span>
  </div>
  <FigureCard
    :draw="(theme) => createDistanceHeatmap(comparison, { measure, method, rank }, theme)"
    @pick="onCellClick($event.dataIndex)"
  />
</template>
