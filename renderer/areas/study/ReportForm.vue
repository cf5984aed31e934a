<script setup lang="ts">
import { NButton, NCard, NCheckbox, NCheckboxGroup, NInput } from 'naive-ui';
import { REPORT_PART_TITLES } from '../../../worker/contract/jobs/export.ts';
import LabelledSelect from '../../components/LabelledSelect.vue';
import ExportStatus from './ExportStatus.vue';
import { useReportSettings } from './report-settings.ts';

const {
  exporter,
  title,
  sections,
  include,
  against,
  fullPaths,
  printing,
  experiments,
  otherRuns,
  name,
  options,
  printReport,
} = useReportSettings();
</script>

<template>
  <div class="row">
    <NInput v-model:value="title" placeholder="Title" :input-props="{ 'aria-label': 'Title' }" class="grow" />
    <NButton type="primary" :loading="printing" @click="printReport">Save as PDF…</NButton>
    <NButton @click="exporter.saveExport('report', options, name)">Save as HTML…</NButton>
  </div>
  <ExportStatus :exporter />
  <div class="columns">
    <NCard size="small" title="From this run" content-class="stack">
      <NCheckboxGroup v-model:value="sections" class="stack choices">
        <NCheckbox v-for="(label, value) in REPORT_PART_TITLES" :key="value" :value :label />
      </NCheckboxGroup>
      <p class="small muted">
        Every report also has a summary, a methods paragraph with citations, and the versions, checksums and
        commands that repeat the work.
      </p>
      <NCheckbox v-model:checked="fullPaths">Give full paths on this computer, not only file names</NCheckbox>
    </NCard>
    <NCard size="small" title="From the rest of the project" content-class="stack">
      <div v-if="otherRuns.length" class="row">
        <LabelledSelect
          v-model="against"
          label="Side by side with"
          :options="otherRuns"
          none="No other run"
          :width="320"
        />
      </div>
      <NCheckboxGroup v-if="experiments.length" v-model:value="include" class="stack choices">
        <NCheckbox v-for="item in experiments" :key="item.id" :value="item.directory" :label="item.name" />
      </NCheckboxGroup>
      <p v-else class="muted">Validations and comparisons appear here once you have made some.</p>
    </NCard>
  </div>
</template>

<style scoped>
.choices {
  gap: 8px;
}
</style>
