<script setup lang="ts">
import { NButton, NCard } from 'naive-ui';
import { computed, ref } from 'vue';
import type { CaptionedTable } from '../../../worker/figures/classifier/report-card.ts';
import SearchBox from '../../components/SearchBox.vue';
import { saveTable } from '../../composables/files.ts';
import CellTable from './CellTable.vue';

const { listing } = defineProps<{ listing: CaptionedTable }>();

const search = ref('');
const matchingRows = computed(() => {
  const searchText = search.value.trim().toLowerCase();
  return listing.table.filter(
    (cells, row) => row === 0 || cells.join('\n').toLowerCase().includes(searchText),
  );
});
</script>

<template>
  <NCard size="small" content-class="stack" role="region" :aria-label="listing.title">
    <div class="row">
      <h2 class="grow">{{ listing.title }}</h2>
      <template v-if="listing.table.length > 1">
        <SearchBox v-model="search" label="Search" style="width: 180px" />
        <NButton size="small" @click="saveTable(listing.title, listing.table)">Save as TSV…</NButton>
      </template>
    </div>
    <p class="small muted">{{ listing.caption }}</p>
    <CellTable v-if="listing.table.length > 1" :table="matchingRows" />
  </NCard>
</template>
