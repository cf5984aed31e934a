<script setup lang="ts">
import { NButton, NDataTable, type DataTableColumn } from 'naive-ui';
import { computed, ref } from 'vue';
import { formatCount, pluralize } from '../../../worker/contract/common/format.ts';
import type { TaxonPair } from '../../../worker/contract/data/scores.ts';
import { ROOT } from '../../../worker/contract/data/taxonomy.ts';
import { confusedReadsQuery } from '../../../worker/contract/queries/validation.ts';
import type { TestedRead } from '../../../worker/contract/data/validation.ts';
import { invokeCommand } from '../../bridge.ts';
import FailureAlert from '../../components/FailureAlert.vue';
import FormDialog from '../../components/FormDialog.vue';
import { useQuery } from '../../composables/query.ts';

const { pair, run, directory } = defineProps<{ pair: TaxonPair; run: string; directory: string }>();
defineEmits<{ close: [] }>();
const { data, failure, loading } = useQuery(confusedReadsQuery, () => ({
  directory,
  run,
  truth: pair.truth.taxon,
  called: pair.called?.taxon ?? ROOT,
}));
const reads = computed(() => data.value ?? []);
const hasSequences = computed(() => reads.value.some(({ sequence }) => sequence !== undefined));
const columns = computed((): DataTableColumn<TestedRead>[] => [
  { title: 'Read', key: 'id', width: 220 },
  ...(hasSequences.value ? [{ title: 'Sequence', key: 'sequence', className: 'bases' }] : []),
]);
const title = computed(
  () =>
    `${pluralize(pair.reads, 'read')} of ${pair.truth.name} ${pair.called ? `called ${pair.called.name}` : 'unclassified'}`,
);
const isCopied = ref(false);

async function copyReads(): Promise<void> {
  const lines = reads.value.map(({ id, sequence }) =>
    hasSequences.value ? `>${id}\n${sequence}\n` : `${id}\n`,
  );
  await invokeCommand('copy', { text: lines.join('') });
  isCopied.value = true;
}
</script>

<template>
  <FormDialog :title :width="860" @close="$emit('close')">
    <FailureAlert :failure />
    <NDataTable
      size="small"
      :columns
      :data="reads"
      :loading
      :row-key="(read) => reads.indexOf(read)"
      :pagination="{ pageSize: 6 }"
    />
    <template #footer>
      <NButton @click="copyReads">{{
        isCopied ? 'Copied' : hasSequences ? 'Copy as FASTA' : 'Copy the ids'
      }}</NButton>
      <span v-if="data && reads.length < pair.reads" class="muted"
        >The first {{ formatCount(reads.length) }} are listed.</span
      >
    </template>
  </FormDialog>
</template>

<style scoped>
:deep(td.bases) {
  font-family: monospace;
  font-size: 11px;
  line-height: 1.3;
  word-break: break-all;
}
</style>
