<script setup lang="ts">
/** The progress of a job from `useJob` while it runs, and its failure if it fails. */
import { NButton } from 'naive-ui';
import type { JobHandle } from '../composables/job.ts';
import FailureAlert from './FailureAlert.vue';
import ProgressLine from './ProgressLine.vue';

defineProps<{ job: JobHandle }>();
</script>

<template>
  <div v-if="job.running.value" class="row">
    <ProgressLine :progress="job.progress.value" />
    <NButton size="small" @click="job.cancel()">Stop</NButton>
  </div>
  <FailureAlert v-else :failure="job.failure.value" />
</template>
