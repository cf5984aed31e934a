<script setup lang="ts">
/** Read count, length and quality for each sample, and the reasons for unclassified reads. */
import { NButton, NCard, NDataTable } from 'naive-ui';
import { computed } from 'vue';
import { formatCount, formatPercent, divideOrZero } from '../../../worker/contract/common/format.ts';
import {
  UNCLASSIFIED_CAUSES,
  countUnclassifiedByCause,
  countClassifiedAtRank,
  type UnclassifiedCause,
} from '../../../worker/contract/queries/results.ts';
import { createNumberColumn, getPagination, createTextColumn } from '../../components/columns.ts';
import { saveTable } from '../../composables/files.ts';
import { useRunStore } from '../../stores/run.ts';

/** Shown only where a stage removed such reads. */
const REMOVAL_CAUSES: UnclassifiedCause[] = ['host', 'no-primer', 'low-quality', 'no-variant', 'chimera'];

const run = useRunStore();

const rows = computed(() =>
  run.selectedResults.map((result) => {
    const { directory, info, taxonomy } = result;
    const counts = run.getCounts(result);
    return {
      key: directory,
      info,
      classifiedCount: countClassifiedAtRank(taxonomy, counts, run.rank),
      unclassified: counts.unclassified,
      causes: countUnclassifiedByCause(info, counts.unclassified),
    };
  }),
);
type Row = (typeof rows.value)[number];
const sumRows = (getValue: (row: Row) => number) =>
  rows.value.reduce((total, row) => total + getValue(row), 0);

const causes = computed(() =>
  (Object.keys(UNCLASSIFIED_CAUSES) as UnclassifiedCause[]).filter(
    (cause) => !REMOVAL_CAUSES.includes(cause) || rows.value.some((row) => row.causes[cause]),
  ),
);

type Measure = [title: string, value: (row: Row) => number | undefined, format?: (value: number) => string];
const measures = computed((): Measure[] => [
  [rows.value.every(({ info }) => info.paired) ? 'Pairs' : 'Reads', ({ info }) => info.reads],
  ['Mean length', ({ info: { lengths } }) => lengths && divideOrZero(lengths.bases, lengths.sequences)],
  ['Shortest', ({ info }) => info.lengths?.shortest],
  ['Longest', ({ info }) => info.lengths?.longest],
  ['Mean quality', ({ info }) => info.meanQuality, (quality) => `Q${quality.toFixed(1)}`],
  [`Classified to ${run.rank}`, (row) => divideOrZero(row.classifiedCount, row.info.reads), formatPercent],
  ['Unclassified', (row) => divideOrZero(row.unclassified, row.info.reads), formatPercent],
]);
const columns = computed(() => [
  createTextColumn<Row>('Sample', ({ info }) => info.sample),
  ...measures.value.map((measure) => createNumberColumn(...measure)),
]);

const saveStatistics = () =>
  saveTable('Read statistics', [
    [
      'Sample',
      ...measures.value.map(([title]) => title),
      ...causes.value.map((cause) => UNCLASSIFIED_CAUSES[cause].title),
    ],
    ...rows.value.map((row) => [
      row.info.sample,
      ...measures.value.map(([, value]) => value(row) ?? ''),
      ...causes.value.map((cause) => row.causes[cause]),
    ]),
  ]);
</script>

<template>
  <NCard v-if="run.confidenceMetric?.measure !== 'none'" size="small" title="Why reads went unclassified">
    <dl>
      <div v-for="cause in causes" :key="cause">
        <dt>{{ UNCLASSIFIED_CAUSES[cause].title }}</dt>
        <dd class="number">
          <b>{{ formatCount(sumRows((row) => row.causes[cause])) }}</b>
          <span class="small muted">{{
            formatPercent(
              divideOrZero(
                sumRows((row) => row.causes[cause]),
                sumRows((row) => row.info.reads),
              ),
            )
          }}</span>
        </dd>
        <dd class="small muted">{{ UNCLASSIFIED_CAUSES[cause].help }}</dd>
      </div>
    </dl>
  </NCard>
  <NCard size="small" title="Reads in each sample">
    <template #header-extra
      ><NButton quaternary size="small" @click="saveStatistics">Save as TSV…</NButton></template
    >
    <NDataTable size="small" :columns :data="rows" :pagination="getPagination(rows, 100)" :bordered="false" />
  </NCard>
</template>

<style scoped>
dl {
  display: grid;
  grid-template-columns: repeat(5, 1fr);
  gap: 20px;
  margin: 0;
}

dd {
  margin: 0;
}

b {
  margin-right: 6px;
  font-size: 18px;
  font-weight: 600;
}
</style>
