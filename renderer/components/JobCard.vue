<script setup lang="ts">
import { CircleAlert, CircleCheck, CirclePause, Clock, LoaderCircle } from '@lucide/vue';
import { computedAsync } from '@vueuse/core';
import { NButton, NCard } from 'naive-ui';
import { computed, ref } from 'vue';
import { formatDuration } from '../../worker/contract/common/format.ts';
import { isActive, type JobRecord, type JobState } from '../../worker/contract/data/project.ts';
import { findJob } from '../../worker/contract/jobs/registry.ts';
import { invokeCommand } from '../bridge.ts';
import { restartJob } from '../composables/job.ts';
import { formatDate } from '../dates.ts';
import { useAppStore } from '../stores/app.ts';
import DeleteDialog from './DeleteDialog.vue';
import FailureAlert from './FailureAlert.vue';
import ProgressLine from './ProgressLine.vue';

const { job } = defineProps<{ job: JobRecord }>();
const app = useAppStore();
const definition = computedAsync(() => findJob(job.kind));

const isDiscardDialogOpen = ref(false);
// A job that was updating a finished run leaves that run in place.
const deletesOutput = computed(
  () => job.directory && !app.state.project?.items.some(({ id }) => id === job.id),
);
const discardJob = () => invokeCommand('dismissJob', { id: job.id });

const STATES = {
  queued: { label: 'Waiting', icon: Clock, colour: 'muted' },
  running: { label: 'Running', icon: LoaderCircle, colour: 'accent' },
  done: { label: 'Done', icon: CircleCheck, colour: 'success' },
  failed: { label: 'Failed', icon: CircleAlert, colour: 'danger' },
  cancelled: { label: 'Cancelled', icon: CirclePause, colour: 'muted' },
  interrupted: { label: 'Interrupted: Metamer closed before it ended', icon: CirclePause, colour: 'warning' },
} satisfies Record<JobState, object>;
</script>

<template>
  <NCard size="small" role="group" :aria-label="job.title" content-class="stack" content-style="gap: 10px">
    <div class="row">
      <component :is="STATES[job.state].icon" :size="20" :color="`var(--${STATES[job.state].colour})`" />
      <div class="grow">
        <h3 class="clip">{{ job.title }}</h3>
        <p class="small muted">
          {{ STATES[job.state].label }}
          <template v-if="job.seconds !== undefined">in {{ formatDuration(job.seconds) }}</template>
          · started {{ formatDate(job.created) }}
        </p>
      </div>
      <NButton v-if="isActive(job)" size="small" @click="invokeCommand('cancelJob', { id: job.id })"
        >Cancel</NButton
      >
      <template v-else-if="job.state !== 'done'">
        <NButton size="small" type="primary" secondary @click="restartJob(job.id)">
          {{ definition?.isResumable ? 'Resume' : 'Restart' }}
        </NButton>
        <NButton size="small" @click="deletesOutput ? (isDiscardDialogOpen = true) : discardJob()"
          >Discard</NButton
        >
      </template>
    </div>
    <ProgressLine v-if="job.state === 'running'" :progress="app.activity.get(job.id)?.progress" />
    <FailureAlert :failure="job.failure" />
    <p v-for="note in job.notes" :key="note" class="small muted">{{ note }}</p>
    <DeleteDialog
      v-if="isDiscardDialogOpen"
      title="Discard this job?"
      :remove="discardJob"
      @close="isDiscardDialogOpen = false"
    >
      <p>Any samples or folds that it had finished are deleted with it, and it can no longer be resumed.</p>
    </DeleteDialog>
  </NCard>
</template>
