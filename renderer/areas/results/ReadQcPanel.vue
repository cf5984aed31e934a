<script setup lang="ts">
/** What preprocessing detected and cut, quality by position, lengths, and the reads left after each step. */
import { NAlert, NCard } from 'naive-ui';
import { computed } from 'vue';
import { describePreprocessing, summarizeReadQc } from '../../../worker/contract/data/read-qc.ts';
import { qualityProfilesQuery } from '../../../worker/contract/queries/results.ts';
import {
  createLengthFigure,
  createQualityFigure,
  listProfiledMates,
  listTrimColumns,
  STEP_COLUMNS,
} from '../../../worker/figures/study/read-qc.ts';
import FailureAlert from '../../components/FailureAlert.vue';
import FigureCard from '../../components/FigureCard.vue';
import { useQuery } from '../../composables/query.ts';
import { useRunStore } from '../../stores/run.ts';
import ReadQcTable from './ReadQcTable.vue';

const run = useRunStore();
const { data: qualityProfiles, failure, loading } = useQuery(qualityProfilesQuery, () => run.source);
// Outliers are judged against the whole run, even when one sample is shown.
const allSamples = computed(() =>
  summarizeReadQc(
    run.results.map(({ directory, info }) =>
      info.qc
        ? { ...info, qc: { ...info.qc, qualities: JSON.parse(qualityProfiles.value?.[directory] ?? '[]') } }
        : info,
    ),
  ),
);
const samples = computed(() => {
  const selectedNames = new Set(run.selectedResults.map(({ info }) => info.sample));
  return allSamples.value.filter(({ name }) => selectedNames.has(name));
});
const outliers = computed(() => samples.value.filter(({ flags }) => flags.length));
const denoised = computed(() => samples.value.filter(({ qc }) => qc.steps));
</script>

<template>
  <p v-if="samples.length === 0" class="muted">These reads were classified as they are, without trimming.</p>
  <template v-else-if="!loading">
    <FailureAlert :failure />
    <NAlert v-if="outliers.length" type="warning" title="Samples that stand out">
      <p v-for="{ name, flags } in outliers" :key="name">
        <b>{{ name }}</b>: {{ flags.join(', ') }}
      </p>
    </NAlert>
    <NCard size="small" title="What was detected">{{ describePreprocessing(samples).join(' ') }}</NCard>
    <div class="figures">
      <FigureCard
        v-for="mate in listProfiledMates(samples)"
        :key="mate"
        :draw="(theme) => createQualityFigure(samples, mate, theme)"
      />
      <FigureCard :draw="(theme) => createLengthFigure(samples, theme)" />
    </div>
    <ReadQcTable title="What was cut" :samples :columns="listTrimColumns(samples)" />
    <ReadQcTable
      v-if="denoised.length"
      title="Reads left after each step"
      :samples="denoised"
      :columns="STEP_COLUMNS"
    />
  </template>
</template>

<style scoped>
.figures {
  display: grid;
  grid-template-columns: 1fr 1fr;
  gap: 16px;
}

.figures > :last-child:nth-child(odd) {
  grid-column: span 2;
}
</style>
