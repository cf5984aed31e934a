<script setup lang="ts">
import { ChartColumnStacked, FolderInput } from '@lucide/vue';
import { NButton, NCard, NPopover, NSpin } from 'naive-ui';
import { computed, ref } from 'vue';
import { exampleJob } from '../../../worker/contract/jobs/example.ts';
import { pluralize } from '../../../worker/contract/common/format.ts';
import { isActive } from '../../../worker/contract/data/project.ts';
import { describeResultSource } from '../../../worker/contract/data/result.ts';
import { getPanels } from '../../areas.ts';
import EmptyState from '../../components/EmptyState.vue';
import FailureAlert from '../../components/FailureAlert.vue';
import ItemMenu from '../../components/ItemMenu.vue';
import ItemSelect from '../../components/ItemSelect.vue';
import JobCard from '../../components/JobCard.vue';
import PanelTabs from '../../components/PanelTabs.vue';
import RunControls from '../../components/RunControls.vue';
import ScreenFrame from '../../components/ScreenFrame.vue';
import { useProjectStore } from '../../stores/project.ts';
import { useRunStore } from '../../stores/run.ts';
import ImportButtons from './ImportButtons.vue';
import ClassifiedFraction from './ClassifiedFraction.vue';
import RunSamplesDialog from './RunSamplesDialog.vue';
import RunWarnings from './RunWarnings.vue';
import TaxonDrawer from './TaxonDrawer.vue';

const project = useProjectStore();
const run = useRunStore();
const isEditingSamples = ref(false);
const runActions = computed(() =>
  run.results.length ? { 'Add or remove samples…': () => (isEditingSamples.value = true) } : undefined,
);

// Preload the first tab's module in parallel with the run query.
void getPanels('results', {}).at(0)?.component();

// Until a run exists, its prerequisite jobs are shown too.
const unfinishedJobs = computed(() => [
  ...(run.item ? [] : project.jobs.filter(({ kind, state }) => kind === exampleJob.kind && state !== 'done')),
  ...(run.item ? [] : project.getUnfinishedJobs('classifier')),
  ...project.getUnfinishedJobs('run'),
]);
const lead = computed(() => {
  const [first] = run.results;
  return first && `${pluralize(run.results.length, 'sample')} · ${describeResultSource(first.info)}`;
});
</script>

<template>
  <ScreenFrame title="Results" :lead>
    <template v-if="run.item" #actions>
      <ItemSelect v-model="run.id" :items="project.runs" label="Run" style="width: 280px" />
      <template v-if="run.results.length">
        <component :is="view" v-for="{ title, view } in getPanels('results-action', {})" :key="title" />
      </template>
      <NPopover trigger="click" placement="bottom-end" display-directive="show">
        <template #trigger>
          <NButton>
            <template #icon><FolderInput :size="16" /></template>Import
          </NButton>
        </template>
        <div class="stack" style="gap: 8px; padding: 6px 0"><ImportButtons /></div>
      </NPopover>
      <ItemMenu :item="run.item" :actions="runActions" />
    </template>

    <JobCard v-for="job in unfinishedJobs" :key="job.id" :job />
    <EmptyState
      v-if="!run.item && unfinishedJobs.some(isActive)"
      :icon="ChartColumnStacked"
      title="Results will appear here"
      text="You can look around in the meantime: the work goes on whichever screen is open."
    />
    <EmptyState
      v-else-if="!run.item"
      :icon="ChartColumnStacked"
      title="No results yet"
      text="Classify your samples to see what is in each of them, or bring in results that were made elsewhere."
    >
      <NButton type="primary" @click="$router.push('/samples')">Go to Samples</NButton>
      <ImportButtons />
    </EmptyState>
    <FailureAlert :failure="run.failure" title="These results cannot be read" />
    <NSpin v-if="run.loading" aria-label="Reading the results" style="margin-top: 20vh" />
    <RunWarnings />
    <RunSamplesDialog v-if="isEditingSamples" @close="isEditingSamples = false" />

    <template v-if="run.results.length">
      <NCard size="small" class="pinned" content-style="padding: 8px 16px 10px">
        <RunControls with-sample with-rank><ClassifiedFraction /></RunControls>
      </NCard>
      <PanelTabs location="results" :context="{}" />
      <TaxonDrawer />
    </template>
  </ScreenFrame>
</template>

<style scoped>
.pinned {
  position: sticky;
  top: 0;
  z-index: 5;
  margin-block: -4px;
}
</style>
