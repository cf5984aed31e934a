<script setup lang="ts">
/** Draws a figure in the current theme, and saves it or its data. The slot holds its controls. */
import { Download } from '@lucide/vue';
import { useElementSize } from '@vueuse/core';
import type { ECElementEvent } from 'echarts/core';
import { NButton, NCard } from 'naive-ui';
import { computed, ref, useTemplateRef } from 'vue';
import VChart from 'vue-echarts';
import type { FigureFactory } from '../../worker/figures/common/figure.ts';
import { createChartTheme } from '../../worker/figures/common/theme.ts';
import { layOutForScreen } from '../../worker/figures/layout/plot.ts';
import { saveTable } from '../composables/files.ts';
import { theme } from '../theme.ts';
import ActionMenu from './ActionMenu.vue';
import './charts.ts';
import SaveFigureDialog from './SaveFigureDialog.vue';

const { draw } = defineProps<{ draw: FigureFactory }>();
defineEmits<{ pick: [event: ECElementEvent] }>();

const frame = useTemplateRef('frame');
const figure = computed(() => draw(theme.value));
const { width } = useElementSize(frame);
const plot = computed(() =>
  width.value ? layOutForScreen(figure.value, width.value, theme.value) : undefined,
);
const isSaving = ref(false);
const currentChartTheme = computed(() => createChartTheme(theme.value));
const UPDATE_OPTIONS = { notMerge: true };

const saveActions = {
  'Save figure…': () => void (isSaving.value = true),
  'Save its data as TSV…': () => saveTable(figure.value.title, figure.value.table),
};
</script>

<template>
  <NCard size="small" role="figure" :aria-label="figure.title" style="min-width: 0">
    <div class="row">
      <h2 class="grow clip">{{ figure.title }}</h2>
      <slot />
      <ActionMenu label="Save" :actions="saveActions">
        <NButton quaternary size="small" aria-haspopup="menu">
          <template #icon><Download :size="15" /></template>Save
        </NButton>
      </ActionMenu>
    </div>
    <div ref="frame" :style="{ height: `${(plot ?? figure).height}px` }">
      <VChart
        v-if="plot"
        :key="String(theme.dark)"
        :option="plot.option"
        :theme="currentChartTheme"
        :update-options="UPDATE_OPTIONS"
        autoresize
        @click="$emit('pick', $event)"
      />
    </div>
    <p v-if="figure.caption" class="small muted">{{ figure.caption }}</p>
    <SaveFigureDialog v-if="isSaving" :draw @close="isSaving = false" />
  </NCard>
</template>
