<script setup lang="ts">
import type { ECElementEvent } from 'echarts/core';
import { NSlider } from 'naive-ui';
import { computed, reactive, ref } from 'vue';
import { MEASURE_TITLES, type Comparison, type Measure } from '../../../worker/contract/data/comparison.ts';
import { ENCODINGS } from '../../../worker/contract/data/encoding.ts';
import {
  DEFAULT_VIEWPOINT,
  createPcaFigure,
  createPcaGroups,
} from '../../../worker/figures/comparison/pca.ts';
import type { Theme } from '../../../worker/figures/common/theme.ts';
import FigureCard from '../../components/FigureCard.vue';
import ChoiceButtons from '../../components/ChoiceButtons.vue';
import { useAvailableMeasure } from './measure.ts';

const VIEWS = { flat: '2D', spatial: '3D' };
const DEGREES_PER_PIXEL = 0.5;

const { comparison, rank } = defineProps<{ comparison: Comparison; rank: string | null }>();
const emit = defineEmits<{ pick: [sequence: number] }>();
const selectedMeasure = defineModel<Measure>('measure', { required: true });
const measure = useAvailableMeasure(selectedMeasure, () => ENCODINGS);
const view = ref<keyof typeof VIEWS>('flat');
const viewpoint = reactive({ ...DEFAULT_VIEWPOINT });
const isThreeDimensional = computed(() => view.value === 'spatial');

const drawFigure = (theme: Theme) =>
  createPcaFigure(
    comparison,
    { measure: measure.value, rank, viewpoint: isThreeDimensional.value ? viewpoint : undefined },
    theme,
  );

function onPointerMove({ buttons, target, movementX, movementY }: PointerEvent): void {
  if (!isThreeDimensional.value || buttons !== 1 || !(target instanceof HTMLCanvasElement)) return;
  viewpoint.azimuth = (viewpoint.azimuth - movementX * DEGREES_PER_PIXEL + 360) % 360;
  viewpoint.elevation = Math.max(-90, Math.min(90, viewpoint.elevation + movementY * DEGREES_PER_PIXEL));
}

function onPointClick({ seriesIndex, dataIndex }: ECElementEvent): void {
  emit('pick', createPcaGroups(comparison, rank)[seriesIndex!].sequences[dataIndex]);
}
</script>

<template>
  <div class="row">
    <ChoiceButtons v-model="measure" label="Encoding" :values="ENCODINGS" :titles="MEASURE_TITLES" />
    <ChoiceButtons v-model="view" label="View" :values="['flat', 'spatial']" :titles="VIEWS" />
    <template v-if="isThreeDimensional">
      <span class="grow muted" style="text-align: right">Drag the plot, or turn</span>
      <NSlider
        v-model:value="viewpoint.azimuth"
        :max="360"
        :step="5"
        :tooltip="false"
        aria-label="Turn"
        style="width: 130px"
      />
      <span class="muted">and tilt</span>
      <NSlider
        v-model:value="viewpoint.elevation"
        :min="-90"
        :max="90"
        :step="5"
        :tooltip="false"
        aria-label="Tilt"
        style="width: 130px"
      />
    </template>
  </div>
  <FigureCard :draw="drawFigure" @pick="onPointClick" @pointermove="onPointerMove" />
</template>
