<script setup lang="ts">
import { NButton, NCard, NDataTable, type DataTableColumns } from 'naive-ui';
import { computed, ref, watchEffect } from 'vue';
import {
  groupsQuery,
  estimateSeparateListBytes,
  getIndexSize,
} from '../../../worker/contract/queries/cometa.ts';
import { formatBytes, formatCount } from '../../../worker/contract/common/format.ts';
import { getDefaultRank } from '../../../worker/contract/data/study.ts';
import { formatLineage, ROOT } from '../../../worker/contract/data/taxonomy.ts';
import type { PanelProps } from '../../area.ts';
import { createNumberColumn, getPagination, createTextColumn } from '../../components/columns.ts';
import FailureAlert from '../../components/FailureAlert.vue';
import StatList from '../../components/StatList.vue';
import { saveTable } from '../../composables/files.ts';
import { useQuery } from '../../composables/query.ts';
import LabelledSelect from '../../components/LabelledSelect.vue';
import SizeCard from './SizeCard.vue';

const { directory, info, taxonomy } = defineProps<PanelProps['classifier']>();
const { data: counts, failure } = useQuery(groupsQuery, () => ({ directory }));
const rank = ref<string>();
watchEffect(() => (rank.value = getDefaultRank(taxonomy.rankOrder)));

const size = computed(() => counts.value && getIndexSize(counts.value, info.k, info.bytes));
const rows = computed(() => {
  if (!counts.value) return [];
  const { totalKmers, uniqueKmers } = counts.value;
  return [...totalKmers.keys()]
    .filter((taxon) => taxon !== ROOT && taxonomy.ranks[taxon] === rank.value)
    .map((taxon) => ({
      key: taxon,
      kmers: totalKmers[taxon],
      uniqueKmers: uniqueKmers[taxon],
      bytes: Math.round((info.bytes * totalKmers[taxon]) / totalKmers[ROOT]),
      separate: estimateSeparateListBytes(totalKmers[taxon], info.k),
    }))
    .sort((a, b) => b.kmers - a.kmers);
});

type Row = (typeof rows.value)[number];
const COLUMN_TITLES = [
  'Group',
  'Distinct k-mers',
  'In no other group',
  'Bytes in the index',
  'Bytes as its own list',
];
const columns: DataTableColumns<Row> = [
  createTextColumn(COLUMN_TITLES[0], (row) => taxonomy.names[row.key]),
  createNumberColumn(COLUMN_TITLES[1], (row) => row.kmers),
  createNumberColumn(COLUMN_TITLES[2], (row) => row.uniqueKmers),
  createNumberColumn(COLUMN_TITLES[3], (row) => row.bytes, formatBytes),
  createNumberColumn(COLUMN_TITLES[4], (row) => row.separate, formatBytes),
];

function saveGroupTable() {
  const cells = rows.value.map(({ key, kmers, uniqueKmers, bytes, separate }) => [
    formatLineage(taxonomy, key),
    kmers,
    uniqueKmers,
    bytes,
    separate,
  ]);
  return saveTable('Groups', [COLUMN_TITLES, ...cells]);
}
</script>

<template>
  <div class="stack">
    <FailureAlert :failure />
    <template v-if="size">
      <StatList
        :stats="[
          { label: `Distinct ${info.k}-mers`, value: formatCount(size.kmers) },
          { label: 'On disk', value: formatBytes(size.bytes) },
          { label: 'Bytes for each', value: (size.bytes / size.kmers).toFixed(2) },
        ]"
      />
      <NCard size="small" title="Groups" role="region" aria-label="Groups">
        <template #header-extra>
          <div class="row">
            <LabelledSelect
              v-model="rank"
              label="Rank"
              :options="taxonomy.rankOrder"
              inline
              style="width: 170px"
            />
            <NButton size="small" @click="saveGroupTable">Save as TSV…</NButton>
          </div>
        </template>
        <NDataTable
          size="small"
          :columns
          :data="rows"
          :bordered="false"
          :pagination="getPagination(rows, 10)"
        />
        <p class="small muted" style="margin-top: 8px">
          A group’s bytes in the index are its k-mers at the average size. Where groups share k-mers, these
          add up to more than the whole.
        </p>
      </NCard>
      <SizeCard :key="directory" :directory :info :size />
    </template>
  </div>
</template>
