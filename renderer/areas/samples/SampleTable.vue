<script setup lang="ts">
import { NButton, NCard, NDataTable, type DataTableColumns } from 'naive-ui';
import { computed, h, ref } from 'vue';
import { pluralize } from '../../../worker/contract/common/format.ts';
import type { SampleItem } from '../../../worker/contract/data/project.ts';
import { createTextColumn } from '../../components/columns.ts';
import DeleteItemsDialog from '../../components/DeleteItemsDialog.vue';
import ItemMenu from '../../components/ItemMenu.vue';
import { useProjectStore } from '../../stores/project.ts';
import ClassifyDialog from './ClassifyDialog.vue';
import SampleSheetDialog from './SampleSheetDialog.vue';
import { createSummaryColumns, renderFiles, type SampleRow } from './sample-columns.ts';

type Row = SampleRow & { key: string; item: SampleItem };

const project = useProjectStore();
const checkedIds = ref<string[]>([]);
const dialog = ref<'classify' | 'delete' | 'edit'>();

const rows = computed(() =>
  project.samples.map((item): Row => ({
    key: item.id,
    name: item.name,
    ...item.params,
    summary: item.summary,
    item,
  })),
);
const selectedSamples = computed(() => project.samples.filter(({ id }) => checkedIds.value.includes(id)));
const targetSamples = computed(() =>
  selectedSamples.value.length ? selectedSamples.value : project.samples,
);

const columns: DataTableColumns<Row> = [
  { type: 'selection' },
  { ...createTextColumn<Row>('Sample', ({ name }) => name), width: '20%', className: 'sample-name' },
  { key: 'files', title: 'Files', render: renderFiles },
  ...createSummaryColumns<Row>(),
  { key: 'menu', width: 46, render: ({ item }) => h(ItemMenu, { item }) },
];
</script>

<template>
  <NCard size="small" style="flex: 1" content-class="stack" content-style="gap: 8px">
    <div class="row">
      <span class="grow muted">
        {{ selectedSamples.length ? `${selectedSamples.length} of ` : ''
        }}{{ pluralize(rows.length, 'sample') }}
        {{ selectedSamples.length ? 'selected' : '' }}
      </span>
      <NButton v-if="selectedSamples.length" @click="dialog = 'delete'">Delete…</NButton>
      <NButton @click="dialog = 'edit'">Edit sample sheet…</NButton>
      <NButton v-if="project.classifiers.length" type="primary" @click="dialog = 'classify'">
        Classify {{ pluralize(targetSamples.length, 'sample') }}…
      </NButton>
      <NButton v-else type="primary" @click="$router.push('/classifiers')">Next: get a classifier</NButton>
    </div>
    <NDataTable
      v-model:checked-row-keys="checkedIds"
      :columns
      :data="rows"
      size="small"
      :bordered="false"
      table-layout="fixed"
      flex-height
      virtual-scroll
      :min-row-height="45"
      style="flex: 1; min-height: 240px"
    />
    <ClassifyDialog v-if="dialog === 'classify'" :samples="targetSamples" @close="dialog = undefined" />
    <SampleSheetDialog v-if="dialog === 'edit'" @close="dialog = undefined" />
    <DeleteItemsDialog
      v-if="dialog === 'delete' && selectedSamples.length"
      :items="selectedSamples"
      @close="dialog = undefined"
    />
  </NCard>
</template>

<style scoped>
:deep(.sample-name) {
  overflow-wrap: anywhere;
}
</style>
