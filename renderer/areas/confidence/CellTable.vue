<script setup lang="ts">
/** A table of formatted cells, header first. */
import { NDataTable } from 'naive-ui';
import { computed } from 'vue';
import type { Cell } from '../../../worker/figures/common/figure.ts';

const { table } = defineProps<{ table: Cell[][] }>();

const PAGINATION = { pageSize: 10 };
const isNumber = (cell: Cell) => typeof cell === 'number' || /%$|^–$/.test(cell);

const rows = computed(() => table.slice(1).map((cells, key) => ({ ...cells, key })));
const columns = computed(() =>
  table[0].map((title, key) => ({
    key,
    title: String(title),
    align: table.slice(1).every((cells) => isNumber(cells[key])) ? ('right' as const) : undefined,
  })),
);
</script>

<template>
  <NDataTable
    size="small"
    :columns
    :data="rows"
    :pagination="rows.length > PAGINATION.pageSize && PAGINATION"
  />
</template>
