<script setup lang="ts">
import { NAlert, NButton, NSelect } from 'naive-ui';
import { computed, ref } from 'vue';
import { METRIC_TITLES } from '../../../worker/contract/data/scores.ts';
import { breakdownQuery } from '../../../worker/contract/queries/validation.ts';
import {
  findBestRun,
  formatConfigurationTitle,
  listRelevantMetrics,
  type StoredValidation,
} from '../../../worker/contract/data/validation.ts';
import { formatWithDeviation } from '../../../worker/figures/validation/tables.ts';
import FailureAlert from '../../components/FailureAlert.vue';
import StatList from '../../components/StatList.vue';
import TabBar from '../../components/TabBar.vue';
import { useQuery } from '../../composables/query.ts';
import ConfusionTab from './ConfusionTab.vue';
import GridTab from './GridTab.vue';
import MemoryTab from './MemoryTab.vue';
import TaxaTab from './TaxaTab.vue';
import BuildConfigurationDialog from './BuildConfigurationDialog.vue';

const { validation, directory } = defineProps<{
  id: string;
  name: string;
  directory: string;
  uses: string[];
  finished: boolean;
  validation: StoredValidation;
}>();

const isCrossValidation = computed(() => validation.protocol.reads !== 'result');
const tabs = computed(() => [
  ...(isCrossValidation.value ? ['Grid'] : []),
  'Confusion matrix',
  'Per taxon',
  'Memory',
]);
const tab = ref(tabs.value[0]);
const isBuildDialogOpen = ref(false);

/** Defaults to the best configuration at the lowest rank until the user selects one. */
const selectedId = ref<string>();
const bestConfiguration = computed(() =>
  findBestRun(validation.runs.filter(({ rank }) => rank === validation.ranks.at(-1))),
);
const run = computed(
  () => validation.runs.find(({ id }) => id === selectedId.value) ?? bestConfiguration.value,
);
const options = computed(() =>
  validation.runs.map((candidate) => ({
    value: candidate.id,
    label: `${candidate === bestConfiguration.value && isCrossValidation.value ? 'Best: ' : ''}${formatConfigurationTitle(candidate)}`,
  })),
);
const stats = computed(() =>
  listRelevantMetrics(run.value ? [run.value] : []).map((measure) => ({
    label: METRIC_TITLES[measure],
    value: formatWithDeviation(run.value!, measure),
  })),
);
const { data: breakdown, failure } = useQuery(breakdownQuery, () =>
  run.value && tab.value !== 'Grid' ? { directory, run: run.value.id } : undefined,
);
</script>

<template>
  <NAlert :type="isCrossValidation && !validation.protocol.sourcesKeptTogether ? 'warning' : 'info'">
    <p>{{ validation.protocol.summary }}</p>
    <p v-for="note in validation.notes" :key="note" class="small muted">{{ note }}</p>
  </NAlert>
  <template v-if="run">
    <div class="row" style="flex-wrap: wrap; gap: 10px 28px">
      <NSelect
        :value="run.id"
        :options
        :consistent-menu-width="false"
        aria-label="Configuration"
        class="configuration"
        @update:value="selectedId = $event"
      />
      <NButton v-if="isCrossValidation" type="primary" secondary @click="isBuildDialogOpen = true"
        >Use this one…</NButton
      >
      <StatList :stats />
    </div>
    <TabBar v-model="tab" :tabs />
    <FailureAlert :failure />
    <GridTab v-if="tab === 'Grid'" :runs="validation.runs" :run @choose="selectedId = $event" />
    <MemoryTab
      v-else-if="tab === 'Memory'"
      :runs="validation.runs.filter(({ rank }) => rank === run!.rank)"
      :item="finished ? id : undefined"
    />
    <ConfusionTab v-else-if="breakdown && tab === 'Confusion matrix'" :breakdown :run :directory />
    <TaxaTab v-else-if="breakdown" :breakdown :run />
    <BuildConfigurationDialog
      v-if="isBuildDialogOpen"
      :run
      :reference="validation.params"
      :name
      :uses
      @close="isBuildDialogOpen = false"
    />
  </template>
</template>

<style scoped>
.configuration {
  flex: 1;
  min-width: 280px;
  margin-right: -18px;
}
</style>
