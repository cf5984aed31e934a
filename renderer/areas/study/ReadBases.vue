<script setup lang="ts">
import { NButton } from 'naive-ui';
import { basesQuery } from '../../../worker/contract/queries/study.ts';
import type { ReadRow } from '../../../worker/contract/data/study.ts';
import { invokeCommand } from '../../bridge.ts';
import FailureAlert from '../../components/FailureAlert.vue';
import { useQuery } from '../../composables/query.ts';
import { useStudyStore } from './store.ts';

const { sample, read } = defineProps<{ sample: string; read: ReadRow }>();
const study = useStudyStore();
const { data: mates, failure } = useQuery(
  basesQuery,
  () =>
    study.request && {
      directory: study.request.directory,
      sample,
      record: read.record,
      id: read.id,
      moved: study.moved,
    },
);

function copyAsFasta(sequences: string[]) {
  const records = sequences.map(
    (bases, mate) => `>${read.id}${sequences.length > 1 ? `/${mate + 1}` : ''}\n${bases}\n`,
  );
  return invokeCommand('copy', { text: records.join('') });
}
</script>

<template>
  <FailureAlert v-if="failure" :failure />
  <div v-else-if="mates">
    <p v-for="(bases, mate) in mates" :key="mate">{{ bases }}</p>
    <NButton size="tiny" @click="copyAsFasta(mates)">Copy as FASTA</NButton>
  </div>
  <span v-else class="muted">Finding the read in its file…</span>
</template>

<style scoped>
div p {
  max-height: 120px;
  margin-bottom: 8px;
  font: 12px monospace;
  overflow-wrap: anywhere;
  overflow-y: auto;
}
</style>
