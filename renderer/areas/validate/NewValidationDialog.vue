<script setup lang="ts">
import { watchDebounced } from '@vueuse/core';
import { NAlert, NButton, NFormItem, NSelect } from 'naive-ui';
import { computed, ref, shallowRef, watch } from 'vue';
import { METHOD_TITLES } from '../../../worker/contract/jobs/build.ts';
import { ENCODING_TITLES } from '../../../worker/contract/data/encoding.ts';
import { pluralize } from '../../../worker/contract/common/format.ts';
import { parseParams } from '../../../worker/contract/jobs/job.ts';
import { LEARNERS } from '../../../worker/contract/data/learners.ts';
import { MODEL_TITLES } from '../../../worker/contract/data/pcmer.ts';
import { PRIMER_PRESETS } from '../../../worker/contract/data/primers.ts';
import { getDefaultRank } from '../../../worker/contract/data/study.ts';
import {
  NO_GROUPING,
  DEFAULT_K,
  validateJob,
  validateSchema,
  type ValidateParams,
} from '../../../worker/contract/jobs/validate.ts';
import { validationPlanJob, type ValidationPlan } from '../../../worker/contract/jobs/validation-plan.ts';
import FailureAlert from '../../components/FailureAlert.vue';
import FormDialog from '../../components/FormDialog.vue';
import ItemSelect from '../../components/ItemSelect.vue';
import MoreSettings from '../../components/MoreSettings.vue';
import SchemaForm from '../../components/SchemaForm.vue';
import { launchJob, useJob, type JobOptions } from '../../composables/job.ts';
import { useProjectStore } from '../../stores/project.ts';
import PrimerChoice from '../classifiers/PrimerChoice.vue';

type Settings = Partial<ValidateParams>;

const PRESETS: Record<string, Settings> = {
  'Which k?': { method: ['pcmer'], encoding: ['pcmer'], model: ['lr'], k: [6, 8, 10, 12] },
  'Which learner?': { method: ['pcmer'], encoding: ['pcmer'], model: [...LEARNERS], k: [8] },
  'Which encoding?': {
    method: ['pcmer'],
    encoding: ['pcmer', 'fcgr', 'walkim'],
    model: ['lr'],
    k: [4, 6, 8],
  },
  'Which CoMeta cut-off?': { method: ['cometa'], cometaK: [18, 24, 30], matchCutoff: [0, 20, 40, 60, 80] },
};
const LABELS = {
  ...METHOD_TITLES,
  ...ENCODING_TITLES,
  ...MODEL_TITLES,
  method: 'Methods',
  encoding: 'Encodings',
  model: 'Learners',
  k: 'k-mer lengths',
  cometaK: 'CoMeta’s k-mer lengths',
  matchCutoff: 'CoMeta’s cut-offs (%)',
  rank: 'Ranks',
  reads: 'Reads to test',
  groupBy: 'Keep together by',
  readCount: 'Number of reads',
  auto: 'Automatic',
  given: 'The sequences as they are',
  shotgun: 'Simulated shotgun reads',
  amplicon: 'Simulated amplicon reads',
};
const HELP = {
  k: 'The PC-mer paper tries 3 to 12.',
  cometaK: 'The CoMeta paper does best from 21 to 30.',
  reads: 'Automatic takes reads as they are, and simulates them from genes and genomes.',
};
const PLAN_DEBOUNCE_MS = 300;

const project = useProjectStore();
const referenceId = ref(project.references.at(-1)?.id);
const reference = computed(() => project.references.find(({ id }) => id === referenceId.value));
const settings = ref<Settings>({
  ...PRESETS['Which k?'],
  cometaK: [DEFAULT_K.cometa],
  primers: PRIMER_PRESETS[0].primers,
});

const gridFields = computed(() => {
  const methods = settings.value.method ?? ['pcmer'];
  const pcmer = methods.includes('pcmer') ? ['encoding', 'k', 'model'] : [];
  const cometa = methods.includes('cometa') ? ['cometaK', 'matchCutoff'] : [];
  const primers = settings.value.reads === 'amplicon' ? ['primers'] : [];
  const grouping = lastPlan.value?.columns.length ? ['groupBy'] : [];
  return ['method', ...pcmer, ...cometa, 'rank', 'reads', ...primers, ...grouping];
});
const advancedFields = computed(() => {
  const simulation =
    lastPlan.value?.grid?.protocol.reads === 'given' ? [] : ['readLength', 'errorRate', 'readCount'];
  return ['folds', 'strand', ...simulation, 'seed'];
});
const params = computed(() => ({
  ...reference.value!.params,
  ...settings.value,
  primers: settings.value.reads === 'amplicon' ? settings.value.primers : undefined,
}));

const plan = useJob(validationPlanJob);
/** The most recent plan for this reference, retained while the next is computed. */
const lastPlan = shallowRef<ValidationPlan>();
watch(referenceId, () => {
  lastPlan.value = undefined;
  settings.value = { ...settings.value, rank: undefined, groupBy: undefined };
});

async function updatePlan(): Promise<void> {
  const outcome = reference.value && (await plan.start(params.value))?.outcome;
  if (!outcome) return;
  if (!lastPlan.value && outcome.sourceColumn)
    settings.value = { ...settings.value, groupBy: outcome.sourceColumn };
  lastPlan.value = outcome;
}
watchDebounced([referenceId, settings], updatePlan, { debounce: PLAN_DEBOUNCE_MS, immediate: true });
// Invalidate the plan, so that submission waits for one that matches the current form.
watch([referenceId, settings], () => {
  plan.cancel();
  plan.report.value = undefined;
});
const currentPlan = computed(() => plan.report.value?.outcome);

const toOptions = (values: string[] = []) => values.map((value) => ({ value, label: value }));
const updateSettings = (changes: Settings) => (settings.value = { ...settings.value, ...changes });

function startValidation(): Promise<void> {
  const { id, name } = reference.value!;
  const outputItem = { kind: 'experiment', name, uses: [id] } satisfies JobOptions['outputItem'];
  return launchJob(validateJob, parseParams(validateSchema, params.value), {
    title: `Validate ${name}`,
    outputItem,
  });
}
</script>

<template>
  <FormDialog
    title="New validation"
    action="Validate"
    :width="900"
    :submit="startValidation"
    :disabled="!currentPlan?.grid"
  >
    <NAlert v-if="!reference" type="info">
      Add your labelled sequences, be they genes, genomes or reads, in
      <RouterLink to="/references">References</RouterLink> first.
    </NAlert>
    <template v-else>
      <div class="row">
        <NFormItem label="Labelled sequences" :show-feedback="false" style="width: 250px">
          <ItemSelect v-model="referenceId" :items="project.references" label="Labelled sequences" />
        </NFormItem>
        <NFormItem label="Fill in the grid for a question" :show-feedback="false" class="grow">
          <div class="row" style="gap: 6px">
            <NButton
              v-for="(preset, question) in PRESETS"
              :key="question"
              size="small"
              @click="updateSettings(preset)"
              >{{ question }}</NButton
            >
          </div>
        </NFormItem>
      </div>
      <SchemaForm
        v-model="settings"
        :schema="validateSchema"
        :fields="gridFields"
        :labels="LABELS"
        :help="HELP"
      >
        <template #rank>
          <NSelect
            :value="settings.rank ?? (lastPlan ? [getDefaultRank(lastPlan.ranks)] : [])"
            :options="toOptions(lastPlan?.ranks)"
            multiple
            aria-label="Ranks"
            @update:value="(ranks: string[]) => updateSettings({ rank: ranks.length ? ranks : undefined })"
          />
        </template>
        <template #primers>
          <PrimerChoice
            :model-value="settings.primers"
            @update:model-value="updateSettings({ primers: $event })"
          />
        </template>
        <template #groupBy>
          <NSelect
            :value="settings.groupBy === NO_GROUPING ? null : (settings.groupBy ?? null)"
            :options="toOptions(lastPlan?.columns)"
            clearable
            placeholder="No column"
            aria-label="Keep together by"
            @update:value="updateSettings({ groupBy: $event ?? NO_GROUPING })"
          />
        </template>
      </SchemaForm>
      <MoreSettings>
        <SchemaForm v-model="settings" :schema="validateSchema" :fields="advancedFields" :labels="LABELS" />
      </MoreSettings>
      <FailureAlert :failure="plan.failure.value" />
      <NAlert v-if="currentPlan?.errorMessage" type="error">{{ currentPlan.errorMessage }}</NAlert>
      <NAlert v-else-if="plan.report.value?.notes.length" type="warning">
        <p v-for="note in plan.report.value.notes" :key="note">{{ note }}</p>
      </NAlert>
    </template>
    <template v-if="reference && !plan.failure.value && !currentPlan?.errorMessage" #footer>
      <p class="small muted" role="status">
        <template v-if="currentPlan?.grid"
          ><b>{{ pluralize(currentPlan.grid.configurationCount, 'configuration') }}.</b>
          {{ currentPlan.grid.protocol.summary }}</template
        >
        <template v-else>Checking the sequences…</template>
      </p>
    </template>
  </FormDialog>
</template>
