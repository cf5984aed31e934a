<script setup lang="ts">
import { GitCompareArrows } from '@lucide/vue';
import { NButton, NCard, NDataTable, NSpin } from 'naive-ui';
import { computed, ref } from 'vue';
import { formatCount, pluralize } from '../../../worker/contract/common/format.ts';
import { runsQuery } from '../../../worker/contract/queries/study.ts';
import type { Cell } from '../../../worker/figures/common/figure.ts';
import {
  createConflictTable,
  createRunComparisonFigure,
  formatAgreementFractions,
  type RunNames,
} from '../../../worker/figures/study/run-comparison.ts';
import EmptyState from '../../components/EmptyState.vue';
import FailureAlert from '../../components/FailureAlert.vue';
import FigureCard from '../../components/FigureCard.vue';
import StatList from '../../components/StatList.vue';
import { saveTable } from '../../composables/files.ts';
import { useQuery } from '../../composables/query.ts';
import { useProjectStore } from '../../stores/project.ts';
import { useRunStore } from '../../stores/run.ts';
import LabelledSelect from '../../components/LabelledSelect.vue';
import { useStudyStore } from './store.ts';

const project = useProjectStore();
const run = useRunStore();
const study = useStudyStore();
const otherRuns = computed(() => project.runs.filter(({ id }) => id !== run.id));
const otherId = ref(otherRuns.value.at(-1)?.id);
const otherRun = computed(
  () => otherRuns.value.find(({ id }) => id === otherId.value) ?? otherRuns.value.at(-1),
);
const sample = ref<string>();
const {
  data: outcome,
  failure,
  loading,
} = useQuery(
  runsQuery,
  () =>
    study.request &&
    otherRun.value && { ...study.request, other: otherRun.value.directory, sample: sample.value },
  { keepPrevious: true },
);
const data = computed(() => (typeof outcome.value === 'string' ? undefined : outcome.value));
const names = computed((): RunNames => [run.item!.name, otherRun.value?.name ?? '']);
const conflicts = computed(() => (data.value ? createConflictTable(data.value, names.value) : []));
const columns = computed(() => [
  ...names.value.map((title, key) => ({ key, title })),
  {
    key: 2,
    title: 'Reads',
    align: 'right' as const,
    width: 110,
    render: (row: Cell[]) => formatCount(Number(row[2])),
  },
]);
</script>

<template>
  <EmptyState
    v-if="!otherRun"
    :icon="GitCompareArrows"
    title="There is only one run"
    text="Classify the same samples with another classifier, such as CoMeta after PC-mer, to see where the two disagree."
  />
  <template v-else>
    <div class="row" style="gap: 16px">
      <LabelledSelect
        v-model="otherId"
        label="Against"
        :options="otherRuns.map(({ id, name }) => ({ value: id, label: name }))"
        inline
        :width="300"
      />
      <LabelledSelect
        v-model="sample"
        label="Sample"
        :options="study.samples"
        none="All"
        inline
        :width="230"
      />
      <span class="grow small muted">The other run keeps its default threshold.</span>
      <NSpin v-if="loading" :size="16" />
    </div>
    <FailureAlert :failure />
    <p v-if="typeof outcome === 'string'">{{ outcome }}</p>
    <template v-else-if="data">
      <NCard size="small" content-class="stack" content-style="gap: 8px">
        <StatList v-if="data.byRead.samples" :stats="formatAgreementFractions(data, names)" />
        <p class="small muted">
          Read by read, down to {{ data.rank }}, in the {{ pluralize(data.byRead.samples, 'sample') }} where
          both runs read the same files.
          <template v-if="data.unmatched.length">In one run only: {{ data.unmatched.join(', ') }}.</template>
        </p>
      </NCard>
      <FigureCard :draw="() => createRunComparisonFigure(data!, names)" />
      <NCard v-if="data.byRead.conflicts.length" size="small" title="Most frequent conflicts">
        <template #header-extra
          ><NButton size="small" @click="saveTable('Conflicts', conflicts)">Save as TSV…</NButton></template
        >
        <NDataTable
          :columns
          :data="conflicts.slice(1)"
          :row-key="(row: Cell[]) => row.join()"
          :pagination="{ pageSize: 10 }"
          size="small"
        />
      </NCard>
    </template>
  </template>
</template>
