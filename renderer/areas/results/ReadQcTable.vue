<script setup lang="ts">
import { NButton, NCard, NDataTable, NTag, type DataTableColumns } from 'naive-ui';
import { computed, h } from 'vue';
import type { SampleQc } from '../../../worker/contract/data/read-qc.ts';
import { createQcCells, type QcColumn } from '../../../worker/figures/study/read-qc.ts';
import { createNumberColumn, createTextColumn, getPagination } from '../../components/columns.ts';
import { saveTable } from '../../composables/files.ts';

const { title, samples, columns } = defineProps<{
  title: string;
  samples: SampleQc[];
  columns: QcColumn[];
}>();

const renderName = ({ name, flags }: SampleQc) =>
  flags.length
    ? h('span', { class: 'row', title: flags.join(', ') }, [
        name,
        h(NTag, { type: 'warning', size: 'tiny', bordered: false }, () => 'stands out'),
      ])
    : name;
const tableColumns = computed((): DataTableColumns<SampleQc> => [
  { ...createTextColumn<SampleQc>('Sample', ({ name }) => name), render: renderName },
  ...columns.map((column) => createNumberColumn(column.title, column.getValue, column.format)),
]);
</script>

<template>
  <NCard size="small" :title role="region" :aria-label="title">
    <template #header-extra>
      <NButton quaternary size="small" @click="saveTable(title, createQcCells(samples, columns, false))">
        Save as TSV…
      </NButton>
    </template>
    <NDataTable
      size="small"
      :columns="tableColumns"
      :data="samples"
      :row-key="(sample: SampleQc) => sample.name"
      :pagination="getPagination(samples, 100)"
      :bordered="false"
    />
  </NCard>
</template>
