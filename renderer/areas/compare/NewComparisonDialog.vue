<script setup lang="ts">
import { NAlert, NFormItem, NSelect } from 'naive-ui';
import { computed, ref, watch } from 'vue';
import {
  COMPARE_LIMITS,
  compareJob,
  compareSchema,
  type CompareParams,
} from '../../../worker/contract/jobs/compare.ts';
import { cladesQuery } from '../../../worker/contract/queries/comparison.ts';
import { formatCount, formatDuration, pluralize } from '../../../worker/contract/common/format.ts';
import { parseParams } from '../../../worker/contract/jobs/job.ts';
import type { ReferenceParams } from '../../../worker/contract/data/reference.ts';
import FailureAlert from '../../components/FailureAlert.vue';
import FormDialog from '../../components/FormDialog.vue';
import MoreSettings from '../../components/MoreSettings.vue';
import PathList from '../../components/PathList.vue';
import SchemaForm from '../../components/SchemaForm.vue';
import { getFileStem } from '../../composables/files.ts';
import { launchJob } from '../../composables/job.ts';
import { useQuery } from '../../composables/query.ts';
import { useProjectStore } from '../../stores/project.ts';

const FILES_SOURCE = 'files';
const LABELS = {
  align: 'Alignment',
  gapOpen: 'Gap opening',
  gapExtend: 'Gap extension',
  pairs: 'Most pairs to align',
};

const { files } = defineProps<{ files: string[] }>();
const project = useProjectStore();

const source = ref(FILES_SOURCE);
const sources = computed(() => [
  { value: FILES_SOURCE, label: 'Sequence files' },
  ...project.references.map(({ id, name }) => ({ value: id, label: `Reference: ${name}` })),
]);
const paths = ref(files);
const labelPaths = ref<string[]>([]);
const reference = computed(() => project.references.find(({ id }) => id === source.value));
const input = computed<ReferenceParams | undefined>(
  () =>
    reference.value?.params ??
    (paths.value.length ? { reference: paths.value, taxonomy: labelPaths.value } : undefined),
);

const { data: clades, failure, loading } = useQuery(cladesQuery, () => input.value);
const lineage = ref('');
watch(clades, () => (lineage.value = ''));
const clade = computed(() => clades.value?.find((candidate) => candidate.lineage === lineage.value));
const cladeOptions = computed(() =>
  (clades.value ?? []).map(({ lineage, name, rank, sequences }) => ({
    value: lineage,
    label: lineage
      ? `${name} (${rank}, ${pluralize(sequences, 'sequence')})`
      : `All ${pluralize(sequences, 'sequence')}`,
  })),
);

const settings = ref<Partial<CompareParams>>({ align: true });

const validationError = computed(() => {
  const sequenceCount = clade.value?.sequences;
  if (sequenceCount === undefined) return undefined;
  if (sequenceCount < COMPARE_LIMITS.minSequences)
    return `A comparison needs at least ${COMPARE_LIMITS.minSequences} sequences.`;
  if (sequenceCount <= COMPARE_LIMITS.sequences) return undefined;
  return `The limit is ${pluralize(COMPARE_LIMITS.sequences, 'sequence')}. Choose a smaller clade.`;
});

const estimate = computed(() => {
  if (!clade.value || !settings.value.align) return undefined;
  const { pairs, sampled, secondsForAll } = clade.value.alignment;
  const allPairsText = `Aligning every pair takes about ${formatDuration(Math.max(1, secondsForAll))}.`;
  return sampled && !settings.value.pairs
    ? `${allPairsText} A random sample of ${formatCount(pairs)} pairs will be aligned instead.`
    : allPairsText;
});

function startComparison(): Promise<void> {
  const params = parseParams(compareSchema, {
    ...input.value,
    ...settings.value,
    clade: lineage.value || undefined,
    tables: false,
  });
  const name = lineage.value ? clade.value!.name : (reference.value?.name ?? getFileStem(paths.value[0]));
  const uses = reference.value ? [reference.value.id] : [];
  return launchJob(compareJob, params, {
    title: `Compare ${name}`,
    outputItem: { kind: 'experiment', name, uses },
  });
}
</script>

<template>
  <FormDialog
    title="New comparison"
    action="Compare"
    :width="640"
    :submit="startComparison"
    :disabled="!clade || Boolean(validationError)"
  >
    <NFormItem v-if="sources.length > 1" label="Compare from" :show-feedback="false">
      <NSelect v-model:value="source" :options="sources" aria-label="Compare from" />
    </NFormItem>
    <template v-if="!reference">
      <NFormItem label="Sequences" :show-feedback="false"
        ><PathList v-model="paths" label="Sequences"
      /></NFormItem>
      <NFormItem label="Labels" feedback="Optional: a table of taxa, if the headers have none.">
        <PathList v-model="labelPaths" label="Labels" />
      </NFormItem>
    </template>
    <NFormItem v-if="clades || loading" label="Clade" :show-feedback="false">
      <NSelect v-model:value="lineage" :options="cladeOptions" :loading filterable aria-label="Clade" />
    </NFormItem>
    <FailureAlert :failure />
    <SchemaForm v-model="settings" :schema="compareSchema" :fields="['k', 'align']" :labels="LABELS" />
    <MoreSettings v-if="settings.align">
      <SchemaForm
        v-model="settings"
        :schema="compareSchema"
        :fields="['match', 'mismatch', 'gapOpen', 'gapExtend', 'pairs', 'seed']"
        :labels="LABELS"
      />
    </MoreSettings>
    <NAlert v-if="validationError" type="warning">{{ validationError }}</NAlert>
    <p v-else-if="estimate" class="muted">{{ estimate }}</p>
  </FormDialog>
</template>
