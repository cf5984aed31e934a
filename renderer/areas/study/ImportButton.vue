<script setup lang="ts">
import { NButton } from 'naive-ui';
import { InputError } from '../../../worker/contract/common/failure.ts';
import { importJob } from '../../../worker/contract/jobs/import.ts';
import { chooseFiles } from '../../composables/files.ts';
import { runJob } from '../../composables/job.ts';

async function importReports(): Promise<void> {
  const files = await chooseFiles('Choose Kraken, Bracken, Centrifuge, Metabuli or MetaPhlAn reports');
  if (files.length === 0) return;
  const name = 'Imported reports';
  const { outcome } = await runJob(
    importJob,
    { files },
    { title: 'Import reports', outputItem: { kind: 'run', name } },
  );
  const errorMessages = outcome.flatMap(({ failure }) => failure?.message ?? []);
  if (errorMessages.length)
    throw new InputError(`The other reports were imported, but not these:\n${errorMessages.join('\n')}`);
}
</script>

<template>
  <NButton title="From Kraken, Bracken, Centrifuge, Metabuli or MetaPhlAn" @click="importReports"
    >Import reports…</NButton
  >
</template>
