<script setup lang="ts">
/** Warns if any of `paths` does not exist, and offers to relocate it. */
import { useEventListener } from '@vueuse/core';
import { NAlert, NButton } from 'naive-ui';
import { computed, ref } from 'vue';
import { pluralize } from '../../worker/contract/common/format.ts';
import { locateJob, missingQuery } from '../../worker/contract/jobs/locate.ts';
import { invokeCommand } from '../bridge.ts';
import { chooseDirectories } from '../composables/files.ts';
import { useJob } from '../composables/job.ts';
import { useQuery } from '../composables/query.ts';
import { useProjectStore } from '../stores/project.ts';
import JobStatus from './JobStatus.vue';

const { paths, knownLost } = defineProps<{
  paths?: string[];
  /** Replaces `paths` for missing files that the renderer has no permission to query. */
  knownLost?: string[];
}>();
const { data, refresh } = useQuery(missingQuery, () => paths && { paths }, { keepPrevious: true });
const missingPaths = computed(() => knownLost ?? data.value);
useEventListener(window, 'focus', refresh);

const project = useProjectStore();
const job = useJob(locateJob);
const searchedDirectory = ref<string>();
const mismatchedPaths = computed(() => job.report.value?.outcome.different ?? []);

async function locateFiles(): Promise<void> {
  const [directory] = await chooseDirectories('Where the files are now', { many: false });
  if (!directory) return;
  searchedDirectory.value = undefined;
  const runs = project.runs.map((run) => run.directory);
  const report = await job.start({ lost: missingPaths.value ?? [], directory, runs, moved: project.moves });
  if (!report) return;
  await invokeCommand('recordMoves', { moves: report.outcome.moves });
  searchedDirectory.value = directory;
}
</script>

<template>
  <NAlert
    v-if="missingPaths?.length"
    type="warning"
    :title="`${pluralize(missingPaths.length, 'file')} cannot be found`"
  >
    <div v-if="!job.running.value" class="row">
      <p class="grow" style="overflow-wrap: anywhere">
        <template v-if="mismatchedPaths.length">
          {{ mismatchedPaths[0] }} has the right name, but is not the file that was classified: its checksum
          differs. To use it, add it as a new sample.
        </template>
        <template v-else-if="searchedDirectory"
          >{{ missingPaths[0] }} was not found in {{ searchedDirectory }}.</template
        >
        <template v-else
          >{{ missingPaths[0] }} has moved, or its drive is not connected. Results are not affected.</template
        >
      </p>
      <NButton size="small" @click="locateFiles">Locate…</NButton>
    </div>
    <JobStatus :job />
  </NAlert>
</template>
