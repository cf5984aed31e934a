<script setup lang="ts">
import type { ECElementEvent } from 'echarts/core';
import { NCard, NDataTable, NSelect, type DataTableColumn } from 'naive-ui';
import { computed, h, ref, shallowRef } from 'vue';
import { formatCount, formatPercent } from '../../../worker/contract/common/format.ts';
import {
  listConfusedPairs,
  toTaxonPair,
  type Breakdown,
  type TaxonPair,
} from '../../../worker/contract/data/scores.ts';
import type { Run } from '../../../worker/contract/data/validation.ts';
import {
  listZoomTargets,
  createConfusionFigure,
  type ConfusionView,
} from '../../../worker/figures/validation/confusion.ts';
import FigureCard from '../../components/FigureCard.vue';
import ChoiceButtons from '../../components/ChoiceButtons.vue';
import ReadsDialog from './ReadsDialog.vue';

const VALUE_TITLES = { shares: 'Fractions', counts: 'Counts' };

const { breakdown } = defineProps<{ breakdown: Breakdown; run: Run; directory: string }>();
const show = ref<ConfusionView['show']>('shares');
const blocks = computed(() => listZoomTargets(breakdown.taxa));
const groups = computed(() => blocks.value.map(({ name }, value) => ({ value, label: name })));
const block = ref<number | null>(null);
const range = computed(() => (block.value === null ? undefined : blocks.value[block.value].range));
const selectedPair = shallowRef<TaxonPair>();

const columns: DataTableColumn<TaxonPair>[] = [
  {
    title: 'True, and called',
    key: 'truth',
    render: ({ truth, called }) => [h('div', truth.name), h('div', { class: 'muted' }, `→ ${called?.name}`)],
  },
  {
    title: 'Reads',
    key: 'reads',
    align: 'right',
    render: ({ truth, reads }) => [
      h('div', formatCount(reads)),
      h('div', { class: 'muted' }, formatPercent(reads / truth.reads)),
    ],
  },
];
const pairs = computed(() => listConfusedPairs(breakdown));

function getRowProps(pair: TaxonPair) {
  const openPair = () => (selectedPair.value = pair);
  return {
    style: 'cursor: pointer',
    tabindex: 0,
    onClick: openPair,
    onKeyup: ({ key }: KeyboardEvent) => key === 'Enter' && openPair(),
  };
}

function onCellClick({ value }: ECElementEvent): void {
  selectedPair.value = toTaxonPair(breakdown, breakdown.confusion[(value as number[])[3]]);
}
</script>

<template>
  <div class="beside">
    <FigureCard
      :draw="(theme) => createConfusionFigure({ ...breakdown, rank: run.rank, show, range }, theme)"
      @pick="onCellClick"
    >
      <NSelect
        v-if="blocks.length"
        v-model:value="block"
        :options="groups"
        :consistent-menu-width="false"
        size="small"
        clearable
        filterable
        placeholder="Zoom to a group"
        aria-label="Zoom to a group"
        style="width: 170px"
      />
      <ChoiceButtons v-model="show" label="Show" :values="['shares', 'counts']" :titles="VALUE_TITLES" />
    </FigureCard>
    <NCard
      size="small"
      role="group"
      aria-label="Most confused pairs"
      content-class="stack"
      content-style="gap: 8px"
    >
      <h2>Most confused pairs</h2>
      <NDataTable
        v-if="pairs.length"
        size="small"
        :columns
        :data="pairs"
        :row-key="({ truth, called }) => `${truth.taxon} ${called?.taxon}`"
        :row-props="getRowProps"
        :pagination="{ pageSize: 10, simple: true }"
      />
      <p v-else>No read was misclassified.</p>
      <p class="small muted">
        Click a pair, or a cell of the matrix, for its reads. To zoom, drag the ends of the bars, or hold Ctrl
        and scroll.
      </p>
    </NCard>
  </div>
  <ReadsDialog
    v-if="selectedPair"
    :pair="selectedPair"
    :run="run.id"
    :directory
    @close="selectedPair = undefined"
  />
</template>

<style scoped>
.beside {
  display: grid;
  grid-template-columns: minmax(0, 1fr) 280px;
  gap: 16px;
  align-items: start;
}
</style>
