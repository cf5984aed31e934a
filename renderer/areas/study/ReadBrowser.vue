<script setup lang="ts">
/** Paginates and exports the reads that make up a count. */
import { NButton, NDataTable, NPagination, type DataTableColumns } from 'naive-ui';
import { computed, h, ref, watch } from 'vue';
import { formatCount, formatPercent, pluralize } from '../../../worker/contract/common/format.ts';
import { CONFIDENCE_METRIC_TITLES } from '../../../worker/contract/data/result.ts';
import { lostFilesQuery, readsQuery } from '../../../worker/contract/queries/study.ts';
import {
  SELECTIONS,
  UNCLASSIFIED,
  type ReadSelection,
  type ReadRow,
} from '../../../worker/contract/data/study.ts';
import ActionMenu from '../../components/ActionMenu.vue';
import ChoiceButtons from '../../components/ChoiceButtons.vue';
import FailureAlert from '../../components/FailureAlert.vue';
import MissingFiles from '../../components/MissingFiles.vue';
import { useQuery } from '../../composables/query.ts';
import { useRunStore } from '../../stores/run.ts';
import { useExport } from './exporting.ts';
import ExportStatus from './ExportStatus.vue';
import LabelledSelect from '../../components/LabelledSelect.vue';
import ReadBases from './ReadBases.vue';
import { useStudyStore } from './store.ts';

const PAGE_SIZE = 10;
const TITLES = { clade: 'With descendants', exact: 'Without them', others: 'Everything else' };

const { taxon, firstSample, exact, withHost } = defineProps<{
  /** A lineage, or `UNCLASSIFIED`. */
  taxon: string;
  firstSample: string;
  exact?: boolean;
  /** Counts as the tree in Results does, which has every rank and does not set the host apart. */
  withHost?: boolean;
}>();
const run = useRunStore();
const study = useStudyStore();
const exporter = useExport();
const sample = ref(firstSample);
const select = ref<ReadSelection['select']>(exact ? 'exact' : 'clade');
const page = ref(1);
watch([sample, select, () => run.threshold], () => (page.value = 1));

const result = computed(() => run.results.find(({ info }) => info.sample === sample.value));
const { data: missingFiles } = useQuery(
  lostFilesQuery,
  () => study.request && { directory: study.request.directory, sample: sample.value, moves: study.moves },
);
const readSelection = computed(() => ({
  taxon,
  select: select.value,
  exclude: withHost ? [] : study.exclude,
  keepOrganelles: withHost || study.keepOrganelles,
  rank: (withHost && run.taxonomy?.rankOrder.at(-1)) || run.rank,
}));
const { data, failure } = useQuery(
  readsQuery,
  () =>
    study.request && result.value?.info.lanes
      ? {
          ...study.request,
          ...readSelection.value,
          sample: sample.value,
          offset: (page.value - 1) * PAGE_SIZE,
          limit: PAGE_SIZE,
        }
      : undefined,
  { keepPrevious: true },
);

const columns = computed((): DataTableColumns<ReadRow> => [
  { type: 'expand', renderExpand: (read) => h(ReadBases, { sample: sample.value, read }) },
  // Read ids differ in their suffix, so the prefix is truncated.
  {
    key: 'id',
    title: 'Read',
    render: ({ id }) =>
      h('div', { class: 'clip', title: id, style: 'direction: rtl; text-align: left' }, h('bdi', id)),
  },
  ...(data.value?.reads === data.value?.records ? [] : [{ key: 'reads', title: 'Copies', width: 76 }]),
  { key: 'length', title: 'Bases', align: 'right', width: 70 },
  { key: 'name', title: 'Assigned to', ellipsis: true, width: '22%', render: renderAssignment },
  {
    key: 'confidence',
    title: CONFIDENCE_METRIC_TITLES[result.value?.info.confidenceMetric.measure ?? 'none'],
    align: 'right',
    width: 110,
    render: ({ name, confidence }) => (name ? formatPercent(confidence, 0) : ''),
  },
]);

function renderAssignment({ name, prediction, stoppedBy }: ReadRow) {
  const stopReason = stoppedBy.replace('-', ' ');
  const title = prediction === name ? stopReason : `Best prediction: ${prediction} (${stopReason})`;
  return h('span', { title, class: !name && 'muted' }, name || stopReason);
}

const fileStem = computed(() => `${select.value === 'others' ? 'not ' : ''}${taxon.split(';').at(-1)} reads`);
const saveActions = {
  'Of this sample…': () =>
    exporter.saveExport('sequences', { ...readSelection.value, samples: [sample.value] }, fileStem.value),
  'Of every sample…': () => exporter.saveExport('sequences', readSelection.value, fileStem.value),
};
</script>

<template>
  <div class="row" style="flex-wrap: wrap">
    <LabelledSelect v-model="sample" label="Sample" :options="study.samples" inline :width="210" />
    <ChoiceButtons
      v-if="taxon !== UNCLASSIFIED"
      v-model="select"
      label="Which reads"
      :values="SELECTIONS"
      :titles="TITLES"
    />
  </div>
  <p v-if="result?.info.imported" class="muted">
    This sample was imported from a report, which lists no reads.
  </p>
  <MissingFiles :known-lost="missingFiles ?? []" />
  <FailureAlert :failure />
  <ExportStatus :exporter />
  <template v-if="data">
    <div class="row">
      <h3 class="grow">
        {{ pluralize(data.reads, result?.info.paired ? 'read pair' : 'read') }}
        <template v-if="data.reads !== data.records">in {{ formatCount(data.records) }} sequences</template>
      </h3>
      <NPagination
        v-model:page="page"
        :item-count="data.records"
        :page-size="PAGE_SIZE"
        simple
        size="small"
      />
      <ActionMenu label="Save reads" :actions="saveActions"
        ><NButton size="small" aria-haspopup="menu">Save reads</NButton></ActionMenu
      >
    </div>
    <NDataTable
      :key="sample"
      :columns
      :data="data.rows"
      :row-key="(row: ReadRow) => row.record"
      :theme-overrides="{ tdPaddingSmall: '4px 8px' }"
      size="small"
    />
  </template>
</template>
