<script setup lang="ts">
/**
 * Previews how the files were parsed, and lets the user correct the labelling before they are added as a
 * reference.
 */
import { NAlert, NButton, NFormItem, NInput, NSelect } from 'naive-ui';
import { computed, ref, shallowRef, watch } from 'vue';
import { METHOD_TITLES, RECOMMENDED_METHOD } from '../../../worker/contract/jobs/build.ts';
import { formatCount, pluralize } from '../../../worker/contract/common/format.ts';
import { inspectJob, type ReferencePreview } from '../../../worker/contract/jobs/inspect.ts';
import { GROUPINGS, type ReferenceParams } from '../../../worker/contract/data/reference.ts';
import { STARTER } from '../../../worker/contract/data/starter.ts';
import { invokeCommand } from '../../bridge.ts';
import PropertyList from '../../components/PropertyList.vue';
import FormDialog from '../../components/FormDialog.vue';
import JobStatus from '../../components/JobStatus.vue';
import PathList from '../../components/PathList.vue';
import { getFileStem } from '../../composables/files.ts';
import { useJob } from '../../composables/job.ts';
import { useAppStore } from '../../stores/app.ts';
import RankNames from './RankNames.vue';
import ReferenceStats from './ReferenceStats.vue';
import UnlabelledList from './UnlabelledList.vue';

const { paths } = defineProps<{ paths: string[] }>();
const isStarter = paths.includes(useAppStore().state.starterFile);

const name = ref(isStarter ? STARTER.name : getFileStem(paths[0]));
const files = ref(paths);
const tables = ref<string[]>([]);
const labelOptions = ref<Pick<ReferenceParams, 'ranks' | 'labelBy' | 'skipUnlabelled'>>({});

/** The user confirmed that unlabelled headers are lineages. Most are descriptions. */
const usesHeaderWords = ref(false);
const job = useJob(inspectJob);
/** The last successful preview, displayed while the next one is computed. */
const preview = shallowRef<ReferencePreview>();
watch(
  [files, tables, labelOptions],
  async () => {
    const params = {
      files: files.value,
      taxonomy: tables.value,
      ...labelOptions.value,
      as: 'reference' as const,
    };
    const outcome = (await job.start(params))?.outcome;
    if (outcome?.as === 'reference') preview.value = outcome;
    else if (job.failure.value) preview.value = undefined;
  },
  { immediate: true, deep: true },
);
// Rank names entered for one labelling do not apply to another.
watch([tables, () => labelOptions.value.labelBy], () => delete labelOptions.value.ranks);

const isReady = computed(() => Boolean(job.report.value && !preview.value?.refusal && name.value.trim()));
const formatGroupingTitle = (grouping: string) => `One group for each ${grouping}`;
const labellings = computed(() => [
  { value: '', label: 'Their lineages' },
  ...GROUPINGS.map((value) => ({ value, label: formatGroupingTitle(value) })),
  ...(preview.value?.columns ?? []).map((value) => ({ value, label: `The column “${value}”` })),
]);
const properties = computed(() => {
  const { format, dialects, kind, lengths, examples, firstHeader } = preview.value!;
  const lineage = examples.find((example) => example.lineage.length)?.lineage;
  return {
    Format: [format, ...dialects].join(' · '),
    Content:
      `${kind === 'genomes' ? 'Genomes' : 'Marker genes'} of ${formatCount(lengths.shortest)} to ` +
      `${formatCount(lengths.longest)} bases, which suit ${METHOD_TITLES[RECOMMENDED_METHOD[kind]]}`,
    'For example': lineage?.map(([, taxon]) => taxon).join(' › '),
    'First header': lineage ? undefined : firstHeader,
  };
});

function addReference(): Promise<string> {
  const { reference, taxonomy } = preview.value!;
  const params = { reference, taxonomy, ...labelOptions.value };
  return invokeCommand('addReference', { name: name.value, params, summary: preview.value });
}
</script>

<template>
  <FormDialog title="Add a reference" action="Add" :width="780" :disabled="!isReady" :submit="addReference">
    <div class="pair">
      <NFormItem label="Name" :show-feedback="false">
        <NInput v-model:value="name" placeholder="" :input-props="{ 'aria-label': 'Name' }" />
      </NFormItem>
      <NFormItem v-if="!isStarter" label="Group the sequences by" :show-feedback="false">
        <NSelect
          :value="labelOptions.labelBy ?? ''"
          :options="labellings"
          aria-label="Group the sequences by"
          @update:value="labelOptions.labelBy = $event || undefined"
        />
      </NFormItem>
      <template v-if="!isStarter">
        <NFormItem label="Files" :show-feedback="false"
          ><PathList v-model="files" label="Sequence files"
        /></NFormItem>
        <NFormItem label="Label tables or NCBI taxonomy, if not among them" :show-feedback="false">
          <PathList v-model="tables" label="Label tables" />
        </NFormItem>
      </template>
    </div>
    <NAlert v-if="isStarter" type="info">{{ STARTER.description }}</NAlert>
    <JobStatus :job />

    <section v-if="preview" class="stack preview" aria-label="What Metamer understood">
      <ReferenceStats :summary="preview" />
      <PropertyList :properties class="small" />
      <div v-if="labelOptions.labelBy" :key="labelOptions.labelBy" class="row">
        <span class="small muted">In results, call each group a</span>
        <NInput
          size="small"
          :placeholder="`${labelOptions.labelBy}, or a word such as species`"
          :input-props="{ 'aria-label': 'Rank of the groups' }"
          style="width: 280px"
          @change="labelOptions.ranks = $event.trim() ? [$event.trim()] : undefined"
          @keydown.enter.prevent="($event.target as HTMLElement).blur()"
        />
      </div>
      <RankNames
        v-else-if="preview.levels.length && (preview.ranks.length || usesHeaderWords)"
        :preview
        @name="labelOptions.ranks = $event"
      />
    </section>

    <template v-if="preview && !job.running.value">
      <NAlert
        v-if="preview.unlabelled.count && preview.ranks.length"
        :type="labelOptions.skipUnlabelled ? 'info' : 'warning'"
        :title="`${pluralize(preview.unlabelled.count, 'sequence')} with no usable label${labelOptions.skipUnlabelled ? ' will be left out' : ''}`"
      >
        <UnlabelledList :unlabelled="preview.unlabelled">
          <NButton
            v-if="!labelOptions.skipUnlabelled"
            size="small"
            type="primary"
            @click="labelOptions.skipUnlabelled = true"
          >
            Leave them out
          </NButton>
        </UnlabelledList>
      </NAlert>
      <NAlert
        v-if="preview.refusal && (labelOptions.skipUnlabelled || !preview.unlabelled.count)"
        type="error"
      >
        {{ preview.refusal }}
      </NAlert>
      <NAlert v-else-if="!preview.ranks.length" type="warning" title="These sequences have no labels">
        Add a table that labels them, or make groups. Reads that two groups share stay unclassified, so keep
        the strains of a species in one file or directory.
        <div class="row" style="margin-top: 8px">
          <NButton v-for="value in GROUPINGS" :key="value" size="small" @click="labelOptions.labelBy = value">
            {{ formatGroupingTitle(value) }}
          </NButton>
        </div>
        <NButton
          v-if="preview.levels.length && !usesHeaderWords"
          text
          type="primary"
          size="small"
          style="margin-top: 10px"
          @click="usesHeaderWords = true"
        >
          Or use the words of their headers as taxa…
        </NButton>
      </NAlert>
      <p v-for="note in job.report.value?.notes" :key="note" class="small muted">{{ note }}</p>
    </template>
  </FormDialog>
</template>

<style scoped>
.pair {
  display: grid;
  grid-template-columns: repeat(auto-fit, minmax(300px, 1fr));
  gap: 12px 20px;
  align-items: start;
}

.preview {
  gap: 10px;
  padding: 12px 16px;
  border-radius: 8px;
  background: var(--page);
}
</style>
