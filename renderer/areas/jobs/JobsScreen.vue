<script setup lang="ts">
import { Activity } from '@lucide/vue';
import { NButton } from 'naive-ui';
import { computed } from 'vue';
import { invokeCommand } from '../../bridge.ts';
import EmptyState from '../../components/EmptyState.vue';
import JobCard from '../../components/JobCard.vue';
import ScreenFrame from '../../components/ScreenFrame.vue';
import { useProjectStore } from '../../stores/project.ts';

const project = useProjectStore();
const finishedJobs = computed(() => project.jobs.filter(({ state }) => state === 'done'));

async function clearFinishedJobs(): Promise<void> {
  for (const { id } of finishedJobs.value) await invokeCommand('dismissJob', { id });
}
</script>

<template>
  <ScreenFrame title="Jobs" lead="Long work runs here, one job at a time, while you carry on.">
    <template #actions>
      <NButton v-if="finishedJobs.length" @click="clearFinishedJobs">Clear finished jobs</NButton>
    </template>
    <JobCard v-for="job in project.jobs" :key="job.id" :job />
    <EmptyState
      v-if="!project.jobs.length"
      :icon="Activity"
      title="No jobs"
      text="When you build a classifier or classify samples, you can follow, cancel and restart the work here."
    />
  </ScreenFrame>
</template>
