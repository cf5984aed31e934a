<script setup lang="ts">
import { NButton } from 'naive-ui';
import { computed, ref } from 'vue';
import {
  listComparisonFiles,
  MEASURE_TITLES,
  listMeasures,
  type ComparisonFile,
  type ComparisonInfo,
  type Measure,
} from '../../../worker/contract/data/comparison.ts';
import { exportComparisonJob } from '../../../worker/contract/jobs/export-comparison.ts';
import FormDialog from '../../components/FormDialog.vue';
import JobStatus from '../../components/JobStatus.vue';
import SavedAlert from '../../components/SavedAlert.vue';
import { getBaseName, chooseOutput, type SavedOutput } from '../../composables/files.ts';
import { useJob } from '../../composables/job.ts';
import ChoiceButtons from '../../components/ChoiceButtons.vue';

const { info, directory } = defineProps<{ info: ComparisonInfo; directory: string }>();
const measure = defineModel<Measure>('measure', { required: true });
const files = computed(() => listComparisonFiles(info).filter((file) => file.measure === measure.value));
const job = useJob(exportComparisonJob);
const saved = ref<SavedOutput>();

async function saveFile({ measure, format, name }: ComparisonFile): Promise<void> {
  const out = await chooseOutput(`${info.name}-${name}`);
  if (!out) return;
  saved.value = undefined;
  if (
    await job.start({ comparison: directory, measure, format, out }, { title: `Export ${getBaseName(out)}` })
  )
    saved.value = { path: out };
}
</script>

<template>
  <FormDialog title="Export">
    <ChoiceButtons
      v-model="measure"
      label="Measure to export"
      :values="listMeasures(info)"
      :titles="MEASURE_TITLES"
    />
    <NButton v-for="file in files" :key="file.name" :disabled="job.running.value" @click="saveFile(file)"
      >{{ file.title }}…</NButton
    >
    <JobStatus :job />
    <SavedAlert v-model="saved" />
  </FormDialog>
</template>
