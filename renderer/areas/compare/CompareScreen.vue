<script setup lang="ts">
import { GitCompareArrows } from '@lucide/vue';
import { NButton, NSpin } from 'naive-ui';
import { computed, ref, watch } from 'vue';
import { compareJob } from '../../../worker/contract/jobs/compare.ts';
import { comparisonQuery } from '../../../worker/contract/queries/comparison.ts';
import DropZone from '../../components/DropZone.vue';
import EmptyState from '../../components/EmptyState.vue';
import FailureAlert from '../../components/FailureAlert.vue';
import ItemMenu from '../../components/ItemMenu.vue';
import ItemSelect from '../../components/ItemSelect.vue';
import JobCard from '../../components/JobCard.vue';
import ScreenFrame from '../../components/ScreenFrame.vue';
import { useQuery } from '../../composables/query.ts';
import { useProjectStore } from '../../stores/project.ts';
import ComparisonView from './ComparisonView.vue';
import NewComparisonDialog from './NewComparisonDialog.vue';

const project = useProjectStore();
const unfinishedJobs = computed(() =>
  project.getUnfinishedJobs('experiment').filter(({ kind }) => kind === compareJob.kind),
);
const comparisons = computed(() => project.getExperiments(compareJob));
const selectedId = ref<string>();
const selected = computed(() => comparisons.value.find(({ id }) => id === selectedId.value));
watch(
  () => comparisons.value.length,
  () => (selectedId.value = comparisons.value.at(-1)?.id),
  { immediate: true },
);
const {
  data: comparison,
  failure,
  loading,
} = useQuery(comparisonQuery, () => selected.value && { directory: selected.value.directory });

/** The dialog's initial files; undefined while it is closed. */
const initialFiles = ref<string[]>();
</script>

<template>
  <ScreenFrame
    title="Compare"
    lead="How alike a set of sequences are, by PC-mer, FCGR, WalkIm and alignment."
  >
    <template v-if="selected" #actions>
      <ItemSelect v-model="selectedId" :items="comparisons" label="Comparison" style="width: 240px" />
      <ItemMenu :item="selected" />
      <NButton type="primary" @click="initialFiles = []">New comparison…</NButton>
    </template>
    <DropZone label="Drop sequences to compare them" @paths="initialFiles = $event">
      <JobCard v-for="job in unfinishedJobs" :key="job.id" :job />
      <FailureAlert :failure />
      <NSpin v-if="loading" />
      <ComparisonView
        v-else-if="selected && comparison"
        :comparison
        :name="selected.name"
        :directory="selected.directory"
      />
      <EmptyState
        v-else-if="!selected && !unfinishedJobs.length"
        :icon="GitCompareArrows"
        title="No comparisons yet"
        text="Drop a FASTA file here, or pick a clade from a reference. You get distances, trees and a PCA, and with labels, how well each measure tells the taxa apart."
      >
        <NButton type="primary" @click="initialFiles = []">New comparison…</NButton>
      </EmptyState>
    </DropZone>
    <NewComparisonDialog v-if="initialFiles" :files="initialFiles" @close="initialFiles = undefined" />
  </ScreenFrame>
</template>
