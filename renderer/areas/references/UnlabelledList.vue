<script setup lang="ts">
import { NButton } from 'naive-ui';
import type { UnlabelledSummary } from '../../../worker/contract/data/reference.ts';
import { getBaseName, saveTable } from '../../composables/files.ts';

const { unlabelled } = defineProps<{ unlabelled: UnlabelledSummary }>();

const saveList = () =>
  saveTable('Unlabelled sequences', [
    ['File', 'Record', 'Id', 'Cause'],
    ...unlabelled.listed.map(({ file, record, id, cause }) => [file, record, id, cause]),
  ]);
</script>

<template>
  <ul class="small" tabindex="0" aria-label="Unlabelled sequences">
    <li v-for="{ file, record, id, cause } in unlabelled.listed" :key="`${file} ${record}`">
      <b>{{ id }}</b> <span class="muted">({{ getBaseName(file) }}, record {{ record }})</span>: {{ cause }}
    </li>
  </ul>
  <div class="row">
    <slot />
    <NButton size="small" @click="saveList">Save this list…</NButton>
  </div>
</template>

<style scoped>
ul {
  max-height: 82px;
  margin: 0 0 8px;
  padding: 0;
  overflow-y: auto;
}

b {
  font-weight: 600;
}
</style>
