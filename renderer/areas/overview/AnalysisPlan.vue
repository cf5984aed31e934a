<script setup lang="ts">
/** One page with the proposed steps and the sample sheet of the dropped files. */
import { NAlert, NButton, NCard, NCheckbox, NSelect, NTag } from 'naive-ui';
import { computed, ref, shallowRef, useTemplateRef, watch } from 'vue';
import { useRouter } from 'vue-router';
import { formatCount } from '../../../worker/contract/common/format.ts';
import { findGroupingColumn, mergeMetadata, NO_METADATA } from '../../../worker/contract/data/metadata.ts';
import {
  describeReadType,
  planAnalysisJob,
  type AnalysisPlan,
} from '../../../worker/contract/jobs/plan-analysis.ts';
import { metadataQuery } from '../../../worker/contract/queries/study.ts';
import { executeQuery } from '../../bridge.ts';
import FailureAlert from '../../components/FailureAlert.vue';
import JobStatus from '../../components/JobStatus.vue';
import ScreenFrame from '../../components/ScreenFrame.vue';
import { chooseDirectories, chooseFiles, formatFileList, getBaseName } from '../../composables/files.ts';
import { useJob } from '../../composables/job.ts';
import { useLibraryStore } from '../../stores/library.ts';
import { fetchItems, useProjectStore } from '../../stores/project.ts';
import AddReferenceDialog from '../references/AddReferenceDialog.vue';
import { useStudyStore } from '../study/store.ts';
import { addDroppedReference, getDefaultSourceKey, listClassifierSources } from './classifier-sources.ts';
import PlanSamples from './PlanSamples.vue';
import PlanStep from './PlanStep.vue';
import { useAnalysisStore } from './store.ts';

const MAX_LISTED_PATHS = 8;

const project = useProjectStore();
const library = useLibraryStore();
const study = useStudyStore();
const analysis = useAnalysisStore();
const router = useRouter();
const sheet = useTemplateRef<InstanceType<typeof PlanSamples>>('sheet');

const job = useJob(planAnalysisJob);
/** The last plan stays while the next is made, so that edits to the sample sheet survive a further drop. */
const plan = shallowRef<AnalysisPlan>();
const selectedSourceKey = ref<string>();
watch(
  () => library.isLoaded && JSON.stringify(analysis.inputs),
  async () => {
    if (!library.isLoaded || !analysis.inputs.paths.length) return;
    const classifiers = [...project.classifiers.toReversed(), ...library.unusedEntries].map(
      ({ directory }) => directory,
    );
    const report = await job.start({ ...analysis.inputs, classifiers });
    if (report) [plan.value, selectedSourceKey.value] = [report.outcome, undefined];
  },
  { immediate: true },
);

const readType = computed(() => plan.value?.readType);
const lead = computed(() => {
  if (!readType.value) return undefined;
  const gene = plan.value!.fitsStarter ? ' of the 16S rRNA gene' : '';
  return `Recognised ${describeReadType(readType.value)}${gene}, about ${formatCount(readType.value.medianLength)} bases long.`;
});
const sources = computed(() => (plan.value ? listClassifierSources(plan.value) : []));
const source = computed(() => {
  const key = selectedSourceKey.value ?? (plan.value && getDefaultSourceKey(plan.value));
  return sources.value.find((candidate) => candidate.key === key);
});
const sourceHint = computed(() => {
  if (plan.value?.reference?.refusal && !source.value)
    return 'The reference database has missing or unusable labels. Drop its label table, or choose “Check its labels…”.';
  if (!readType.value) return undefined;
  const expectedKind = readType.value.isAmplicon ? 'marker-genes' : 'genomes';
  if (source.value && (source.value.kind ?? expectedKind) === expectedKind) return undefined;
  return readType.value.isAmplicon
    ? 'These amplicons need a reference database of their gene, such as SILVA, UNITE, PR2 or MIDORI. Drop one here.'
    : 'Shotgun reads need a reference of genomes, such as an NCBI Datasets download. Drop one here.';
});
const hostSources = computed(() =>
  sources.value.filter((candidate) => candidate.canBeHost && candidate !== source.value),
);
const hostKey = ref<string | null>(null);
const isReferenceDialogOpen = ref(false);
const shouldDenoise = ref(true);

const metadata = computed(() =>
  (plan.value?.metadata ?? []).reduce((merged, table) => mergeMetadata(merged, table), NO_METADATA),
);
const selectedGroupBy = ref<string | null>();
const groupBy = computed(() =>
  selectedGroupBy.value === undefined
    ? findGroupingColumn(metadata.value)
    : (selectedGroupBy.value ?? undefined),
);

const isSaving = ref(false);
const hasSamples = computed(() =>
  !sheet.value || sheet.value.isEmpty ? project.samples.length > 0 : sheet.value.canSave,
);
const isReady = computed(() => plan.value && hasSamples.value && !job.running.value && !isSaving.value);

/** Adds the samples, then matches the metadata to the names that they have by now. */
async function saveInputs(): Promise<void> {
  isSaving.value = true;
  try {
    if (sheet.value?.canSave) await sheet.value.save();
    const samples = (await fetchItems('sample')).map(({ name }) => name);
    for (const { file } of plan.value!.metadata) {
      const table = await executeQuery(metadataQuery, { file, samples });
      if ('rows' in table) study.metadata = mergeMetadata(study.metadata, table);
    }
    if (plan.value!.metadata.length) study.groupBy = groupBy.value;
  } finally {
    isSaving.value = false;
  }
}

async function runAnalysis(): Promise<void> {
  const selectedSource = source.value!;
  const denoise = Boolean(readType.value?.canDenoise && shouldDenoise.value);
  const host = hostSources.value.find(({ key }) => key === hostKey.value);
  await saveInputs();
  await analysis.startRun(selectedSource, { denoise, host });
}

async function continueManually(): Promise<void> {
  await saveInputs();
  await addDroppedReference(plan.value!);
  analysis.discardPlan();
  await router.push('/samples');
}

const addMetadata = async () =>
  analysis.addPaths(await chooseFiles('A CSV, TSV or Excel table of your samples'));
const addReference = async () =>
  analysis.addPaths(await chooseFiles('A reference database, with its label table if it has one'), {
    isReference: true,
  });
const addDirectories = async () => analysis.addPaths(await chooseDirectories('Reads or a reference'));
</script>

<template>
  <ScreenFrame title="New analysis" :lead>
    <template #actions>
      <NButton quaternary @click="analysis.discardPlan()">Discard</NButton>
      <NButton :disabled="!isReady" title="Set up each step on its own screen" @click="continueManually">
        Only add the files
      </NButton>
      <NButton type="primary" :disabled="!isReady || !source" @click="runAnalysis">Run the analysis</NButton>
    </template>
    <div role="group" aria-label="Inputs" class="row" style="flex-wrap: wrap; gap: 6px; margin-block: -6px">
      <NTag
        v-for="path in analysis.inputs.paths.toReversed().slice(0, MAX_LISTED_PATHS)"
        :key="path"
        :title="path"
        size="small"
        closable
        @close="analysis.removePath(path)"
        >{{ getBaseName(path) }}</NTag
      >
      <span v-if="analysis.inputs.paths.length > MAX_LISTED_PATHS" class="small muted"
        >and {{ analysis.inputs.paths.length - MAX_LISTED_PATHS }} more</span
      >
    </div>
    <JobStatus :job />
    <FailureAlert :failure="analysis.failure" />
    <NAlert v-for="note in job.report.value?.notes" :key="note" type="warning">{{ note }}</NAlert>
    <template v-if="plan">
      <NCard size="small" role="list" aria-label="Steps" content-class="stack" content-style="gap: 12px">
        <PlanStep title="Trim">
          {{ readType?.isAmplicon ? 'Primers, tags and adapters' : 'Adapters and poly-G tails' }} are detected
          and cut.
        </PlanStep>
        <PlanStep v-if="readType?.canDenoise" title="Denoise">
          <NCheckbox v-model:checked="shouldDenoise"
            >Infer sequence variants (ASVs), and remove chimeras</NCheckbox
          >
        </PlanStep>
        <PlanStep v-if="readType && !readType.isAmplicon" title="Remove host">
          <NSelect
            v-if="hostSources.length"
            v-model:value="hostKey"
            :options="hostSources.map(({ key, label }) => ({ value: key, label }))"
            size="small"
            clearable
            placeholder="No host"
            aria-label="Host classifier"
            style="max-width: 380px"
          />
          <span v-else class="muted"
            >Optional: needs a classifier of the host’s genome, built once on Classifiers.</span
          >
        </PlanStep>
        <PlanStep title="Classify">
          <div class="row">
            <NSelect
              :value="source?.key ?? null"
              :options="sources.map(({ key, label }) => ({ value: key, label }))"
              size="small"
              placeholder="Choose a classifier"
              aria-label="Classifier"
              style="max-width: 380px"
              @update:value="selectedSourceKey = $event"
            />
            <NButton size="small" @click="addReference"> Add a reference… </NButton>
            <NButton v-if="plan.reference" size="small" @click="isReferenceDialogOpen = true"
              >Check its labels…</NButton
            >
          </div>
          <p v-if="source" class="small muted">{{ source.description }}</p>
          <p v-if="sourceHint" role="alert" style="color: var(--warning)">{{ sourceHint }}</p>
        </PlanStep>
        <PlanStep v-if="readType && !readType.isAmplicon" title="Find species">
          Each species gets a verdict and an abundance from all of its reads together.
        </PlanStep>
        <PlanStep title="Compare groups">
          <div class="row">
            <NSelect
              v-if="metadata.columns.length"
              :value="groupBy ?? null"
              :options="metadata.columns.map((value) => ({ value, label: value }))"
              size="small"
              clearable
              placeholder="No groups"
              aria-label="Group by"
              style="max-width: 380px"
              @update:value="selectedGroupBy = $event"
            />
            <span v-else class="muted">Optional: needs a table with a row for each sample.</span>
            <NButton size="small" @click="addMetadata">Add metadata…</NButton>
          </div>
          <p v-if="plan.metadata.length" class="small muted">
            From {{ formatFileList(plan.metadata.map(({ file }) => file)) }}, for
            {{ metadata.rows.length }} of the samples.
          </p>
        </PlanStep>
      </NCard>
      <NCard size="small" title="Sample sheet" content-class="stack">
        <template #header-extra>
          <NButton quaternary size="small" @click="addDirectories">Add a directory…</NButton>
        </template>
        <PlanSamples
          v-if="plan.readPaths.length"
          ref="sheet"
          :key="plan.readPaths.join()"
          :paths="plan.readPaths"
        />
        <p v-else class="muted">
          {{
            project.samples.length
              ? 'The project’s samples will be analysed.'
              : 'Drop the directory of your reads here.'
          }}
        </p>
      </NCard>
      <AddReferenceDialog
        v-if="isReferenceDialogOpen"
        :paths="plan.referencePaths"
        @close="isReferenceDialogOpen = false"
      />
    </template>
  </ScreenFrame>
</template>
