<script setup lang="ts">
import { NButton } from 'naive-ui';
import { importResultsJob } from '../../../worker/contract/jobs/import-results.ts';
import { getPanels } from '../../areas.ts';
import { getBaseName, chooseDirectories } from '../../composables/files.ts';
import { launchJob } from '../../composables/job.ts';

async function importDirectories(): Promise<void> {
  const directories = await chooseDirectories('Result directories made by Metamer');
  if (directories.length === 0) return;
  const name = getBaseName(directories[0]);
  await launchJob(
    importResultsJob,
    { directories },
    { title: `Import ${name}`, outputItem: { kind: 'run', name } },
  );
}
</script>

<template>
  <NButton @click="importDirectories">Import a result directory…</NButton>
  <component :is="view" v-for="{ title, view } in getPanels('results-import', {})" :key="title" />
</template>
