<script setup lang="ts">
import { until } from '@vueuse/core';
import { NCheckbox, NFormItem, NInput } from 'naive-ui';
import { computed, ref, watch } from 'vue';
import { useRouter } from 'vue-router';
import { METHOD_TITLES } from '../../../worker/contract/jobs/build.ts';
import {
  classifyJob,
  classifySettings,
  type ClassifySettings,
} from '../../../worker/contract/jobs/classify.ts';
import { METHOD_OPTIONS } from '../../../worker/contract/data/methods.ts';
import { classifyForecastQuery } from '../../../worker/contract/queries/estimates.ts';
import { pluralize } from '../../../worker/contract/common/format.ts';
import type { SampleItem } from '../../../worker/contract/data/project.ts';
import { classifierQuery } from '../../../worker/contract/queries/results.ts';
import { readKindQuery } from '../../../worker/contract/queries/variants.ts';
import ForecastDialog from '../../components/ForecastDialog.vue';
import ItemSelect from '../../components/ItemSelect.vue';
import LabelledSelect from '../../components/LabelledSelect.vue';
import MoreSettings from '../../components/MoreSettings.vue';
import RankSelect from '../../components/RankSelect.vue';
import SchemaForm from '../../components/SchemaForm.vue';
import { useForecast } from '../../composables/forecast.ts';
import { launchJob } from '../../composables/job.ts';
import { useQuery } from '../../composables/query.ts';
import { LABELS, pickKeys, formatKey } from '../../settings.ts';
import { toSample, useProjectStore } from '../../stores/project.ts';
import { useRunStore } from '../../stores/run.ts';
import { canAddSamples, updateRun } from '../results/run-samples.ts';

const RANK_FIELDS = ['fromRank', 'toRank'] as const;
const HELP = {
  rule: 'As published, a method names nearly every read, even one of an organism that it has never seen.',
  ties: 'What to do where several groups match a read equally well.',
};

const props = defineProps<{ samples: SampleItem[]; using?: string }>();
const project = useProjectStore();
const router = useRouter();

const classifierId = ref(props.using ?? project.classifiers.at(-1)?.id);
const classifier = computed(() => project.classifiers.find(({ id }) => id === classifierId.value)!);
const info = computed(() => classifier.value.report.outcome);

const { data: storedClassifier } = useQuery(classifierQuery, () => ({
  directory: classifier.value.directory,
}));

const hostId = ref<string>();
const hostCandidates = computed(() =>
  project.classifiers.filter(
    ({ id, report }) =>
      id !== classifierId.value &&
      report.outcome.method === 'cometa' &&
      report.outcome.reference.kind === 'genomes',
  ),
);
const host = computed(() => hostCandidates.value.find(({ id }) => id === hostId.value));

const settings = ref<Partial<ClassifySettings>>({});
// Reset the rank range, because the new classifier may have different ranks.
watch(classifierId, () => (settings.value = { ...settings.value, fromRank: undefined, toRank: undefined }));
const readKind = useQuery(readKindQuery, () => ({ samples: props.samples.map(toSample) }));
const canDenoise = computed(
  () =>
    readKind.data.value === 'amplicons' &&
    settings.value.rule !== 'paper' &&
    settings.value.trim !== false &&
    !host.value,
);
const isDenoiseChecked = ref(true);
const shouldDenoise = computed(() => canDenoise.value && isDenoiseChecked.value);
const fields = computed(() => [
  'rule',
  'trim',
  'primers',
  ...Object.keys(METHOD_OPTIONS[info.value.method].classify),
  'seed',
]);
// A single file without qualities may contain ASVs, whose counts are in a separate table.
const mayBeAsvs = props.samples.length === 1 && props.samples[0].summary?.meanQuality === undefined;

const totalBases = props.samples.reduce((sum, { summary }) => sum + (summary?.bases ?? 0), 0);
// The time for a count table depends on its number of samples, which is not known until the job reads it.
const forecast = useForecast(classifyForecastQuery, () =>
  totalBases && info.value.method === 'cometa' && !settings.value.counts
    ? {
        classifier: classifier.value.directory,
        hostClassifier: host.value?.directory,
        bases: totalBases,
        samples: props.samples.length,
        denoise: shouldDenoise.value,
      }
    : undefined,
);

/** The run that the samples join, if not a new one. */
const targetRunId = ref<string>();
const runOptions = computed(() =>
  project.runs.filter(canAddSamples).map(({ id, name }) => ({ value: id, label: name })),
);

const subject =
  props.samples.length === 1 ? props.samples[0].name : pluralize(props.samples.length, 'sample');
const name = ref('');
const suggestedName = computed(() => `${subject}, ${METHOD_TITLES[info.value.method]}`);

async function startClassification(): Promise<void> {
  if (targetRunId.value) {
    updateRun(
      targetRunId.value,
      props.samples.map(({ id }) => id),
    );
    useRunStore().id = targetRunId.value;
    return void (await router.push('/results'));
  }
  await until(readKind.loading).toBe(false);
  const { id, directory } = classifier.value;
  const params = {
    ...pickKeys(settings.value, ['counts', ...fields.value]),
    denoise: shouldDenoise.value,
    with: directory,
    hostClassifier: host.value?.directory,
    samples: props.samples.map(toSample),
  };
  const uses = [id, ...(host.value ? [host.value.id] : []), ...props.samples.map((sample) => sample.id)];
  await launchJob(classifyJob, params, {
    title: `Classify ${subject} with ${classifier.value.name}`,
    outputItem: { kind: 'run', name: name.value.trim() || suggestedName.value, uses },
  });
  await router.push('/results');
}
</script>

<template>
  <ForecastDialog :title="`Classify ${subject}`" action="Classify" :forecast :submit="startClassification">
    <div v-if="runOptions.length" class="row">
      <LabelledSelect
        v-model="targetRunId"
        label="Add to"
        :options="runOptions"
        none="A new run"
        :width="320"
      />
    </div>
    <p v-if="targetRunId" class="muted">
      The run’s own classifier and settings are used. Samples that it has already classified are kept as they
      are.
    </p>
    <div v-if="!targetRunId" class="fields">
      <NFormItem label="Classifier" :feedback="info.summary">
        <ItemSelect v-model="classifierId" :items="project.classifiers" label="Classifier" />
      </NFormItem>
      <NFormItem label="Name of this run" feedback="The threshold can be moved afterwards.">
        <NInput v-model:value="name" :placeholder="suggestedName" :input-props="{ 'aria-label': 'Name' }" />
      </NFormItem>
    </div>
    <div v-if="hostCandidates.length && !targetRunId" class="row" style="margin-bottom: 12px">
      <LabelledSelect
        v-model="hostId"
        label="Remove host reads with"
        :options="hostCandidates.map(({ id, name }) => ({ value: id, label: name }))"
        none="No host classifier"
        :width="320"
      />
    </div>
    <SchemaForm
      v-if="mayBeAsvs && !targetRunId"
      v-model="settings"
      :schema="classifySettings"
      :fields="['counts']"
      :labels="LABELS"
    />
    <div v-if="canDenoise && !targetRunId">
      <NCheckbox v-model:checked="isDenoiseChecked">Find sequence variants (ASVs)</NCheckbox>
      <p class="small muted">
        These are amplicon reads. Denoising corrects their errors and removes chimeras, which diversity
        estimates need.
      </p>
    </div>
    <MoreSettings v-if="!targetRunId">
      <SchemaForm v-model="settings" :schema="classifySettings" :fields :labels="LABELS" :help="HELP">
        <template v-for="key in RANK_FIELDS" :key #[key]
          ><RankSelect
            v-model="settings[key]"
            :ranks="storedClassifier?.taxonomy.rankOrder"
            :label="formatKey(key)"
        /></template>
      </SchemaForm>
    </MoreSettings>
  </ForecastDialog>
</template>
