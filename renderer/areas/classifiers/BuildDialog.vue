<script setup lang="ts">
import { NFormItem, NInput } from 'naive-ui';
import { computed, ref, watch } from 'vue';
import { useRouter } from 'vue-router';
import {
  buildJob,
  buildSchema,
  METHOD_TITLES,
  RECOMMENDED_METHOD,
  type BuildParams,
} from '../../../worker/contract/jobs/build.ts';
import { buildForecastQuery } from '../../../worker/contract/queries/estimates.ts';
import type { ClassifierItem } from '../../../worker/contract/data/project.ts';
import ForecastDialog from '../../components/ForecastDialog.vue';
import ItemSelect from '../../components/ItemSelect.vue';
import MoreSettings from '../../components/MoreSettings.vue';
import RankSelect from '../../components/RankSelect.vue';
import SchemaForm from '../../components/SchemaForm.vue';
import { useForecast } from '../../composables/forecast.ts';
import { launchJob } from '../../composables/job.ts';
import { LABELS, pickKeys } from '../../settings.ts';
import { useProjectStore } from '../../stores/project.ts';
import { getBuildFields, getNextVersionName } from './build-settings.ts';
import MethodChoice from './MethodChoice.vue';
import PrimerChoice from './PrimerChoice.vue';

const HELP = { k: 'The default suits the method and the reference.' };

/**
 * `source`: the id of the preselected reference. `previous`: the classifier of which this builds a new
 * version.
 */
const props = defineProps<{ source?: string; previous?: ClassifierItem }>();
const project = useProjectStore();
const router = useRouter();
const previousInfo = props.previous?.report.outcome;

const referenceId = ref(props.source ?? props.previous?.uses[0]);
const reference = computed(
  () => project.references.find(({ id }) => id === referenceId.value) ?? project.references.at(-1)!,
);
const recommended = computed(
  () => reference.value.summary && RECOMMENDED_METHOD[reference.value.summary.kind],
);
const selectedMethod = ref(previousInfo?.method);
const method = computed(() => selectedMethod.value ?? recommended.value ?? 'pcmer');

// Each method keeps its own settings, since a k that suits one is wrong for the other.
const settings = ref<Record<string, Partial<BuildParams>>>({
  pcmer: {},
  cometa: {},
  ...(previousInfo && { [previousInfo.method]: { ...previousInfo.params } }),
});
// Another reference may not have this rank.
watch(referenceId, () => delete settings.value.pcmer.rank);
const fields = computed(() => getBuildFields(method.value, reference.value.summary?.kind));

const forecast = useForecast(buildForecastQuery, () => {
  const { summary } = reference.value;
  return summary && method.value === 'cometa'
    ? {
        bases: summary.bases,
        k: settings.value.cometa.k,
        calibrates: summary.kind === 'marker-genes' && settings.value.cometa.calibrate !== false,
      }
    : undefined;
});

const name = ref('');
const suggestedName = computed(() =>
  props.previous
    ? getNextVersionName(
        props.previous.name.replace(METHOD_TITLES[previousInfo!.method], METHOD_TITLES[method.value]),
        project.classifiers.map((item) => item.name),
      )
    : `${reference.value.name}, ${METHOD_TITLES[method.value]}`,
);

async function submitBuild(): Promise<void> {
  const params = {
    ...pickKeys(settings.value[method.value], fields.value),
    ...reference.value.params,
    method: method.value,
  };
  const outputItem = {
    kind: 'classifier' as const,
    name: name.value.trim() || suggestedName.value,
    uses: [reference.value.id],
  };
  await launchJob(buildJob, params, { title: `Build ${outputItem.name}`, outputItem });
  await router.push('/classifiers');
}
</script>

<template>
  <ForecastDialog
    :title="previous ? 'Build a new version' : 'Build a classifier'"
    action="Build"
    :forecast
    :submit="submitBuild"
  >
    <p v-if="previous" class="muted">
      The reference’s files are read as they are now. “{{ previous.name }}” stays, and so do the results made
      with it.
    </p>
    <div class="fields">
      <NFormItem label="Reference" :show-feedback="false">
        <ItemSelect
          :model-value="reference.id"
          :items="project.references"
          label="Reference"
          @update:model-value="referenceId = $event"
        />
      </NFormItem>
      <NFormItem label="Name" :show-feedback="false">
        <NInput v-model:value="name" :placeholder="suggestedName" :input-props="{ 'aria-label': 'Name' }" />
      </NFormItem>
    </div>
    <MethodChoice :model-value="method" :recommended @update:model-value="selectedMethod = $event" />
    <MoreSettings>
      <SchemaForm v-model="settings[method]" :schema="buildSchema" :fields :labels="LABELS" :help="HELP">
        <template #primers><PrimerChoice v-model="settings[method].primers" /></template>
        <template #rank
          ><RankSelect
            v-model="settings[method].rank"
            :ranks="reference.summary?.ranks.map(({ rank }) => rank)"
            label="Deepest rank"
        /></template>
      </SchemaForm>
    </MoreSettings>
  </ForecastDialog>
</template>
