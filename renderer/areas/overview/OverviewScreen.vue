<script setup lang="ts">
import { Compass } from '@lucide/vue';
import { NButton } from 'naive-ui';
import { computed } from 'vue';
import { isActive } from '../../../worker/contract/data/project.ts';
import DropZone from '../../components/DropZone.vue';
import EmptyState from '../../components/EmptyState.vue';
import JobCard from '../../components/JobCard.vue';
import ScreenFrame from '../../components/ScreenFrame.vue';
import { chooseDirectories } from '../../composables/files.ts';
import { useProjectStore } from '../../stores/project.ts';
import AnalysisPlan from './AnalysisPlan.vue';
import RunOverview from './RunOverview.vue';
import { useAnalysisStore } from './store.ts';

const project = useProjectStore();
const analysis = useAnalysisStore();
const runJobs = computed(() => project.getUnfinishedJobs('run'));
const isWorking = computed(() => analysis.isStarting || runJobs.value.some(isActive));
const jobs = computed(() => [...project.getUnfinishedJobs('classifier').filter(isActive), ...runJobs.value]);

async function chooseRunDirectory(): Promise<void> {
  analysis.addPaths(await chooseDirectories('The directory of a sequencing run'));
}
</script>

<template>
  <DropZone label="Drop reads, metadata or a reference" style="min-height: 100%" @paths="analysis.addPaths">
    <AnalysisPlan v-if="analysis.inputs.paths.length && !analysis.isStarting" />
    <RunOverview v-else-if="project.runs.length && !isWorking" />
    <ScreenFrame v-else title="Overview">
      <JobCard v-for="job in jobs" :key="job.id" :job />
      <EmptyState
        v-if="isWorking"
        :icon="Compass"
        title="The analysis is running"
        text="Its findings will appear here. It continues whichever screen is open."
      />
      <EmptyState
        v-else
        :icon="Compass"
        title="Drop a run directory here"
        text="Add a metadata table or a reference database if you have one. Metamer recognises the reads and proposes the steps."
      >
        <NButton type="primary" @click="chooseRunDirectory">Choose a directory…</NButton>
      </EmptyState>
    </ScreenFrame>
  </DropZone>
</template>
