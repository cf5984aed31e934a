<script setup lang="ts">
/** What a finished run found, what to check, and its report. */
import { NButton, NCard, NSpin } from 'naive-ui';
import { computed } from 'vue';
import {
  divideOrZero,
  formatCount,
  formatPercent,
  pluralize,
} from '../../../worker/contract/common/format.ts';
import { describeResultSource } from '../../../worker/contract/data/result.ts';
import { ROOT } from '../../../worker/contract/data/taxonomy.ts';
import { countClassifiedAtRank } from '../../../worker/contract/queries/results.ts';
import FailureAlert from '../../components/FailureAlert.vue';
import ItemSelect from '../../components/ItemSelect.vue';
import ScreenFrame from '../../components/ScreenFrame.vue';
import StatList from '../../components/StatList.vue';
import { useProjectStore } from '../../stores/project.ts';
import { useRunStore } from '../../stores/run.ts';
import CompositionPanel from '../results/CompositionPanel.vue';
import TaxonDrawer from '../results/TaxonDrawer.vue';
import ExportStatus from '../study/ExportStatus.vue';
import { useReportSettings } from '../study/report-settings.ts';
import { useStudyStore } from '../study/store.ts';
import GroupFindings from './GroupFindings.vue';
import RunConcerns from './RunConcerns.vue';
import SpeciesFindings from './SpeciesFindings.vue';
import TaxonFindings from './TaxonFindings.vue';
import { VARIANT_RANK } from '../../../worker/contract/data/variants.ts';
import { formatRank } from '../../../worker/contract/data/statistics.ts';
import { countSourceRows } from '../../../worker/contract/data/study.ts';
import { abridgedQuery } from '../../../worker/contract/queries/study.ts';
import { useQuery } from '../../composables/query.ts';

const project = useProjectStore();
const run = useRunStore();
const study = useStudyStore();
const { exporter, printing, printReport } = useReportSettings();
// The overview is of all samples, whichever one Results showed last.
run.sample = undefined;

const lead = computed(() => {
  const info = run.results.at(0)?.info;
  const classifier = project.classifiers.find(({ report }) => report.outcome.id === info?.classifier?.id);
  return (
    info && `${pluralize(run.results.length, 'sample')} · ${classifier?.name ?? describeResultSource(info)}`
  );
});
const { data: variants } = useQuery(abridgedQuery, () =>
  study.hasVariants && study.request ? { ...study.request, rank: VARIANT_RANK } : undefined,
);
const stats = computed(() => {
  if (!run.taxonomy || !run.total) return [];
  const { clade, unclassified } = run.total;
  const readCount = clade[ROOT] + unclassified;
  const variantCount =
    variants.value && countSourceRows(variants.value.rows.filter(({ kind }) => kind === 'taxon'));
  const formatFraction = (count: number) => formatPercent(divideOrZero(count, readCount));
  return [
    {
      label: run.results.every(({ info }) => info.paired) ? 'Read pairs' : 'Reads',
      value: formatCount(readCount),
    },
    { label: 'Classified', value: formatFraction(clade[ROOT]) },
    {
      label: `To ${formatRank(run.rank)}`,
      value: formatFraction(countClassifiedAtRank(run.taxonomy, run.total, run.rank)),
    },
    ...(variantCount ? [{ label: 'ASVs', value: formatCount(variantCount) }] : []),
  ];
});
</script>

<template>
  <ScreenFrame title="Overview" :lead>
    <template #actions>
      <ItemSelect
        v-if="project.runs.length > 1"
        v-model="run.id"
        :items="project.runs"
        label="Run"
        style="width: 240px"
      />
      <NButton @click="$router.push('/report')">Report options</NButton>
      <NButton type="primary" :loading="printing" :disabled="!run.results.length" @click="printReport"
        >Save report…</NButton
      >
    </template>
    <ExportStatus :exporter />
    <FailureAlert :failure="run.failure" title="These results cannot be read" />
    <NSpin v-if="run.loading" aria-label="Reading the results" style="margin-top: 20vh" />
    <div v-else class="columns">
      <NCard
        v-if="run.results.length"
        size="small"
        role="region"
        aria-label="What was found"
        content-class="stack"
        content-style="gap: 10px"
      >
        <h2>What was found</h2>
        <StatList :stats />
        <SpeciesFindings v-if="run.results.some(({ profile }) => profile)" />
        <TaxonFindings v-else />
        <GroupFindings v-if="study.groupBy" />
      </NCard>
      <RunConcerns />
    </div>
    <template v-if="run.results.length">
      <CompositionPanel />
      <TaxonDrawer />
    </template>
  </ScreenFrame>
</template>

<style scoped>
:deep(.findings) {
  border-collapse: collapse;

  :is(th, td) {
    padding: 2px 0 2px 10px;
    border-bottom: 1px solid var(--line);
    font-weight: 400;
    text-align: right;
  }

  :is(th, td):first-child {
    padding-left: 0;
    text-align: left;
  }
}
</style>
