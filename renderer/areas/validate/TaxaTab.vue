<script setup lang="ts">
import { NButton, NCard, NDataTable, type DataTableColumn } from 'naive-ui';
import { computed, ref } from 'vue';
import type { Breakdown, TaxonScores } from '../../../worker/contract/data/scores.ts';
import type { Run } from '../../../worker/contract/data/validation.ts';
import { createTaxonScoreTable } from '../../../worker/figures/validation/tables.ts';
import { createNumberColumn, createTextColumn } from '../../components/columns.ts';
import SearchBox from '../../components/SearchBox.vue';
import { saveTable } from '../../composables/files.ts';
import { createMeasureColumns } from './columns.ts';

const COLUMNS: DataTableColumn<TaxonScores>[] = [
  createTextColumn('Taxon', ({ name }) => name),
  createTextColumn('Within', ({ lineage }) => lineage.split(';').at(-2) ?? ''),
  createNumberColumn('Reads', ({ reads }) => reads),
  ...createMeasureColumns(['accuracy', 'precision', 'recall', 'f1']),
];

const { breakdown } = defineProps<{ breakdown: Breakdown; run: Run }>();
const search = ref('');
const rows = computed(() =>
  breakdown.taxa
    .filter(({ lineage }) => lineage.toLowerCase().includes(search.value.trim().toLowerCase()))
    .sort((a, b) => a.f1 - b.f1),
);
</script>

<template>
  <NCard size="small" content-class="stack" content-style="gap: 8px">
    <div class="row">
      <h2 class="grow">Each taxon, weakest first</h2>
      <SearchBox v-model="search" label="Find a taxon" style="width: 220px" />
      <NButton
        size="small"
        @click="saveTable('Scores per taxon', createTaxonScoreTable([{ ...run, ...breakdown }]))"
        >Save as TSV…</NButton
      >
    </div>
    <NDataTable
      size="small"
      :columns="COLUMNS"
      :data="rows"
      :row-key="({ taxon }) => taxon"
      :pagination="{ pageSize: 15 }"
    />
    <p class="small muted">
      Recall: the fraction of a taxon’s reads that were assigned to it. Precision: the fraction of the reads
      assigned to it that truly belong to it. F1 is high only if both are. Accuracy also counts true
      negatives, so it is high for any rare taxon.
    </p>
  </NCard>
</template>
