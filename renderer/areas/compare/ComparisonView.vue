<script setup lang="ts">
import { NAlert, NButton, NSelect } from 'naive-ui';
import { computed, ref } from 'vue';
import type { Comparison, Measure } from '../../../worker/contract/data/comparison.ts';
import { formatCount } from '../../../worker/contract/common/format.ts';
import StatList from '../../components/StatList.vue';
import TabBar from '../../components/TabBar.vue';
import ExportDialog from './ExportDialog.vue';
import HeatmapTab from './HeatmapTab.vue';
import PairDialog from './PairDialog.vue';
import PcaTab from './PcaTab.vue';
import ScatterTab from './ScatterTab.vue';
import SequenceTab from './SequenceTab.vue';
import SummaryTab from './SummaryTab.vue';

const TABS = ['Summary', 'Against alignment', 'PCA', 'Heatmap and tree', 'One sequence'];

const { comparison } = defineProps<{ comparison: Comparison; name: string; directory: string }>();
const tab = ref(TABS[0]);
const rank = ref(comparison.info.rank);
const measure = ref<Measure>('pcmer');
const sequence = ref(0);
const pair = ref<[number, number]>();
const isExportDialogOpen = ref(false);

const stats = computed(() => {
  const { sequences, reversed, pairs, k, alignment } = comparison.info;
  return [
    {
      label: 'Sequences',
      value: formatCount(sequences),
      note: reversed ? `(${formatCount(reversed)} reverse-complemented)` : undefined,
    },
    { label: 'Pairs', value: formatCount(pairs) },
    {
      label: 'Aligned pairs',
      value: formatCount(alignment?.pairs ?? 0),
      note: alignment?.sampled ? 'a random sample' : undefined,
    },
    { label: 'k-mer length', value: `k = ${k}` },
  ];
});

function showSequence(sequenceIndex: number): void {
  [sequence.value, tab.value] = [sequenceIndex, 'One sequence'];
}
</script>

<template>
  <div class="row">
    <StatList :stats class="grow" />
    <template v-if="rank !== null">
      <span class="muted">Rank</span>
      <NSelect
        v-model:value="rank"
        :options="comparison.info.ranks.map((value) => ({ value, label: value }))"
        aria-label="Rank"
        style="width: 130px"
      />
    </template>
    <NButton @click="isExportDialogOpen = true">Export…</NButton>
  </div>
  <NAlert v-if="comparison.info.notes.length" type="info">
    <p v-for="note in comparison.info.notes" :key="note">{{ note }}</p>
  </NAlert>
  <TabBar v-model="tab" :tabs="TABS" />
  <SummaryTab v-if="tab === 'Summary'" :comparison :name :directory :rank />
  <ScatterTab v-else-if="tab === 'Against alignment'" :comparison @pair="pair = $event" />
  <PcaTab v-else-if="tab === 'PCA'" v-model:measure="measure" :comparison :rank @pick="showSequence" />
  <HeatmapTab
    v-else-if="tab === 'Heatmap and tree'"
    v-model:measure="measure"
    :comparison
    :rank
    @pick="showSequence"
  />
  <SequenceTab
    v-else
    v-model:measure="measure"
    v-model:sequence="sequence"
    :comparison
    :directory
    @pair="pair = $event"
  />
  <PairDialog v-if="pair" :comparison :directory :pair @close="pair = undefined" />
  <ExportDialog
    v-if="isExportDialogOpen"
    v-model:measure="measure"
    :info="comparison.info"
    :directory
    @close="isExportDialogOpen = false"
  />
</template>
