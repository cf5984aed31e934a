<script lang="ts">
import { reactive } from 'vue';

/** Shared by all figures, since a manuscript's figures have one format and resolution. */
const settings = reactive({ format: 'pdf' as FigureFormat, widthMm: 180, dpi: 300, hasCaption: false });
</script>

<script setup lang="ts">
/** Lays a figure out for print at a chosen width, previews it, and saves it. */
import { computedAsync, refDebounced } from '@vueuse/core';
import { NButton, NCheckbox, NInputNumber } from 'naive-ui';
import { computed, toRef } from 'vue';
import { FIGURE_FORMATS, type FigureFormat } from '../../worker/contract/common/app.ts';
import { createAbortError } from '../../worker/contract/common/failure.ts';
import type { FigureFactory } from '../../worker/figures/common/figure.ts';
import { LIGHT } from '../../worker/figures/common/theme.ts';
import { invokeCommand } from '../bridge.ts';
import { chooseOutput } from '../composables/files.ts';
import ChoiceButtons from './ChoiceButtons.vue';
import { MIN_LEGIBLE_POINTS, rasterizeSvg, renderFigureFile, toImageUrl } from './figure-files.ts';
import FormDialog from './FormDialog.vue';

const { draw } = defineProps<{ draw: FigureFactory }>();

const FORMAT_TITLES = { pdf: 'PDF', svg: 'SVG', png: 'PNG' };
const WIDTH_PRESETS = { 'One column': 85, 'Two columns': 180 };

const figure = draw(LIGHT);
const debouncedWidthMm = refDebounced(toRef(settings, 'widthMm'), 250);
const preview = computedAsync(() => renderFigureFile(figure, debouncedWidthMm.value, settings.hasCaption));
const previewUrl = computed(() => preview.value && toImageUrl(preview.value.svg));

async function saveFigure(): Promise<void> {
  const { format, widthMm, dpi, hasCaption } = settings;
  const { svg, heightMm } = await renderFigureFile(figure, widthMm, hasCaption);
  const content = format === 'png' ? await rasterizeSvg(svg, widthMm, heightMm, dpi) : svg;
  const path = await chooseOutput(`${figure.title}.${format}`);
  if (!path) throw createAbortError();
  await invokeCommand('saveFigure', { path, format, content, widthMm, heightMm });
}
</script>

<template>
  <FormDialog title="Save figure" action="Save…" :submit="saveFigure" :width="820">
    <div class="row" style="flex-wrap: wrap">
      <ChoiceButtons
        v-model="settings.format"
        label="Format"
        :values="FIGURE_FORMATS"
        :titles="FORMAT_TITLES"
      />
      <NInputNumber
        :value="settings.widthMm"
        :min="50"
        :max="1000"
        :show-button="false"
        :input-props="{ 'aria-label': 'Width' }"
        size="small"
        style="width: 130px"
        @update:value="settings.widthMm = $event ?? settings.widthMm"
      >
        <template #prefix><span class="muted">Width</span></template>
        <template #suffix>mm</template>
      </NInputNumber>
      <NButton
        v-for="(widthMm, name) in WIDTH_PRESETS"
        :key="name"
        size="small"
        quaternary
        @click="settings.widthMm = widthMm"
        >{{ name }}</NButton
      >
      <NInputNumber
        v-if="settings.format === 'png'"
        :value="settings.dpi"
        :min="72"
        :max="1200"
        :show-button="false"
        :input-props="{ 'aria-label': 'Resolution' }"
        size="small"
        style="width: 90px"
        @update:value="settings.dpi = $event ?? settings.dpi"
      >
        <template #suffix>dpi</template>
      </NInputNumber>
      <NCheckbox v-model:checked="settings.hasCaption">Caption</NCheckbox>
    </div>
    <div class="preview">
      <img v-if="previewUrl" :src="previewUrl" :alt="`Preview of ${figure.title}`" />
    </div>
    <template #footer>
      <span v-if="preview" class="small muted">
        {{ debouncedWidthMm }} × {{ Math.round(preview.heightMm) }} mm. The smallest text is
        {{ preview.minPoints.toFixed(1) }} pt.
        <b v-if="preview.minPoints < MIN_LEGIBLE_POINTS"
          >Journals ask for {{ MIN_LEGIBLE_POINTS }} pt or more: use a greater width.</b
        >
      </span>
    </template>
  </FormDialog>
</template>

<style scoped>
.preview {
  height: 56vh;
  overflow: auto;
  background: #8883;
}
img {
  display: block;
  max-width: 100%;
  margin: 0 auto;
  background: white;
}
</style>
