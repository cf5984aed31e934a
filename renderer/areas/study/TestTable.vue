<script setup lang="ts">
import { NButton, NCard, NDataTable } from 'naive-ui';
import { computed } from 'vue';
import type { TestResults } from '../../../worker/contract/data/statistics.ts';
import type { Cell } from '../../../worker/figures/common/figure.ts';
import { createTestCells, createTestSummaryCells } from '../../../worker/figures/study/tables.ts';
import { saveTable } from '../../composables/files.ts';

const PAGE_SIZE = 16;

const { results } = defineProps<{ results: TestResults }>();
const cells = computed(() => createTestSummaryCells(results.tests));
const columns = computed(() => cells.value[0].map((title, key) => ({ key, title: String(title) })));
</script>

<template>
  <NCard
    v-if="results.tests.length"
    size="small"
    title="Tests"
    role="region"
    aria-label="Tests"
    content-class="stack"
  >
    <template #header-extra>
      <NButton size="small" @click="saveTable('Tests', createTestCells(results.tests))">Save as TSV…</NButton>
    </template>
    <NDataTable
      :columns
      :data="cells.slice(1)"
      :row-key="(row: Cell[]) => row.join()"
      :pagination="{ pageSize: PAGE_SIZE }"
      :paginate-single-page="false"
      size="small"
    />
    <p class="small muted">{{ results.methods }}</p>
  </NCard>
</template>
