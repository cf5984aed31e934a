<script setup lang="ts">
import { NDataTable, type DataTableColumns } from 'naive-ui';
import { computed, h } from 'vue';
import { formatCount, formatPercent, divideOrZero } from '../../../worker/contract/common/format.ts';
import { createNumberColumn, getPagination, createTextColumn } from '../../components/columns.ts';
import StatList from '../../components/StatList.vue';
import { useRunStore } from '../../stores/run.ts';

const { taxon, lineage } = defineProps<{ taxon: number; lineage: string }>();
const run = useRunStore();

const rows = computed(() =>
  run.getCladeCounts(taxon).map((reads, index) => {
    const { directory, info } = run.results[index];
    return { key: directory, sample: info.sample, reads, fraction: divideOrZero(reads, info.reads) };
  }),
);
const maxFraction = computed(() => Math.max(...rows.value.map(({ fraction }) => fraction)));
const stats = computed(() => [
  { label: 'Reads in the run', value: formatCount(rows.value.reduce((sum, { reads }) => sum + reads, 0)) },
  {
    label: 'Samples with it',
    value: `${rows.value.filter(({ reads }) => reads).length} of ${rows.value.length}`,
  },
  { label: 'Highest relative abundance', value: formatPercent(maxFraction.value) },
]);

type Row = (typeof rows.value)[number];
const columns: DataTableColumns<Row> = [
  createTextColumn('Sample', (row) => row.sample),
  createNumberColumn('Reads', (row) => row.reads),
  createNumberColumn('Relative abundance', (row) => row.fraction, formatPercent),
  {
    key: 'bar',
    width: 220,
    render: ({ fraction }) =>
      h('div', {
        class: 'swatch',
        style: {
          width: `${100 * divideOrZero(fraction, maxFraction.value)}%`,
          background: run.colours(lineage),
        },
      }),
  },
];
</script>

<template>
  <StatList :stats />
  <NDataTable size="small" :columns :data="rows" :pagination="getPagination(rows, 100)" :bordered="false" />
</template>
