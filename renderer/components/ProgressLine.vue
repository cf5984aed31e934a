<script setup lang="ts">
import { NProgress } from 'naive-ui';
import { formatDuration, formatPercent } from '../../worker/contract/common/format.ts';
import type { JobProgress } from '../../worker/contract/jobs/job.ts';

defineProps<{ progress?: JobProgress; brief?: boolean }>();
</script>

<template>
  <div class="grow">
    <NProgress
      :percentage="Math.round(100 * (progress?.fraction ?? 0))"
      :show-indicator="false"
      :height="5"
      color="var(--accent)"
    />
    <p class="row small muted number">
      <span v-if="!brief" class="grow clip">
        {{ progress?.stage ?? 'Starting' }}
      </span>
      <span v-if="progress">
        {{ formatPercent(progress.fraction, 0) }}
        <template v-if="progress.secondsLeft !== undefined">
          · {{ formatDuration(Math.ceil(progress.secondsLeft)).replace('.0 s', ' s') }} left
        </template>
      </span>
    </p>
  </div>
</template>

<style scoped>
p {
  margin-top: 3px;
}
</style>
