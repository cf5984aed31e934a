<script setup lang="ts">
/** NDataTable visits every cell of its data at each redraw, so it is given one page, already sorted. */
import {
  NButton,
  NCard,
  NDataTable,
  NPagination,
  NTag,
  type DataTableColumn,
  type DataTableSortState,
} from 'naive-ui';
import { computed, h, ref, shallowRef, watch } from 'vue';
import { formatCount, formatPercent, divideOrZero } from '../../../worker/contract/common/format.ts';
import { tablePageQuery } from '../../../worker/contract/queries/study.ts';
import { UNCLASSIFIED, type TableRow } from '../../../worker/contract/data/study.ts';
import { getGroupName } from '../../../worker/figures/common/sample-groups.ts';
import ActionMenu from '../../components/ActionMenu.vue';
import ChoiceButtons from '../../components/ChoiceButtons.vue';
import FailureAlert from '../../components/FailureAlert.vue';
import FormDialog from '../../components/FormDialog.vue';
import SearchBox from '../../components/SearchBox.vue';
import { useQuery } from '../../composables/query.ts';
import { useExport } from './exporting.ts';
import ExportStatus from './ExportStatus.vue';
import ReadBrowser from './ReadBrowser.vue';
import { useStudyStore } from './store.ts';

const ROW_HEIGHT = 32;
const PAGE_SIZE = 100;
const TITLES = { counts: 'Counts', shares: 'Relative abundance' };

const study = useStudyStore();
const exporter = useExport();
const values = ref<keyof typeof TITLES>('counts');
const search = ref('');
const page = ref(1);
const sorting = shallowRef<DataTableSortState | null>(null);
const openedCell = shallowRef<{ row: TableRow; sample: string }>();

const getSampleKey = (name: string) => `sample ${name}`;

const { data, failure } = useQuery(
  tablePageQuery,
  () => {
    const { columnKey, order } = sorting.value ?? {};
    const sortBy = order ? study.samples.find((name) => getSampleKey(name) === columnKey) : undefined;
    const view = {
      search: search.value,
      sortBy,
      rising: order === 'ascend',
      offset: (page.value - 1) * PAGE_SIZE,
      limit: PAGE_SIZE,
    };
    return study.request && { ...study.request, view };
  },
  { keepPrevious: true },
);
const table = computed(() => data.value!);
watch([search, sorting, () => JSON.stringify(study.settings)], () => (page.value = 1), { flush: 'sync' });

function renderNameCell({ label, lineage, kind, contaminant, flag }: TableRow) {
  return h('div', { class: 'row', title: lineage.replaceAll(';', ' › ') }, [
    h('span', { class: ['clip', kind !== 'taxon' && 'muted'] }, label),
    flag && h(NTag, { size: 'tiny', type: 'warning', bordered: false, title: flag }, () => 'flagged'),
    contaminant && h(NTag, { size: 'tiny', type: 'warning', bordered: false }, () => 'contaminant?'),
  ]);
}

function renderCountCell(row: TableRow, column: number) {
  const [count, { name, total }] = [row.counts[column], table.value.samples[column]];
  if (values.value === 'shares' && !row.isInDenominator) return '–';
  const text = values.value === 'counts' ? formatCount(count) : formatPercent(divideOrZero(count, total), 2);
  // A pooled excluded row is not a taxon, so it has no reads to browse.
  if (!count || (row.kind === 'excluded' && !row.lineage)) return h('span', { class: 'muted' }, text);
  return h('button', { class: 'count', onClick: () => (openedCell.value = { row, sample: name }) }, text);
}

const columns = computed(() => {
  const hasControls = table.value.samples.some((sample) => sample.control);
  const numericColumn = { align: 'right', className: 'number', width: 112 } as const;
  const list: (DataTableColumn<TableRow> | false)[] = [
    { key: 'taxon', title: 'Taxon', fixed: 'left', width: 270, render: renderNameCell },
    hasControls && {
      ...numericColumn,
      key: 'controls',
      title: 'In controls',
      fixed: 'left',
      render: (row) => formatCount(row.controlReads),
    },
    ...table.value.samples.map((sample, column) => ({
      ...numericColumn,
      key: getSampleKey(sample.name),
      title: () => [
        h('div', { class: 'clip', style: 'max-width: 78px', title: sample.name }, sample.name),
        (table.value.groupBy || sample.control) &&
          h('div', { class: 'clip small muted' }, getGroupName(sample, table.value.groupBy)),
      ],
      render: (row: TableRow) => renderCountCell(row, column),
      sorter: true,
    })),
  ];
  return list.filter((column) => column !== false);
});

const saveActions = {
  'Save as TSV…': () => exporter.saveExport('table', { values: values.value }),
  'Save as CSV…': () => exporter.saveExport('table', { values: values.value, csv: true }),
  'Save as Excel workbook…': () => exporter.saveExport('xlsx'),
};
</script>

<template>
  <ExportStatus :exporter />
  <FailureAlert :failure />
  <NCard v-if="data" size="small" content-class="stack" content-style="gap: 10px">
    <div class="row">
      <SearchBox v-model="search" label="Find a taxon" style="width: 220px" />
      <ChoiceButtons v-model="values" label="Values" :values="['counts', 'shares']" :titles="TITLES" />
      <span class="grow small muted">
        {{
          values === 'shares'
            ? `Percent of ${table.denominator}.`
            : table.isCells
              ? 'Reads corrected for genome length.'
              : 'Each read is counted once.'
        }}
        Click a number to see its reads.
      </span>
      <NPagination
        v-if="table.found > PAGE_SIZE"
        v-model:page="page"
        :item-count="table.found"
        :page-size="PAGE_SIZE"
        simple
        size="small"
      />
      <ActionMenu label="Save table" :actions="saveActions"
        ><NButton size="small" aria-haspopup="menu">Save table</NButton></ActionMenu
      >
    </div>
    <NDataTable
      :columns
      :data="table.rows"
      :row-key="(row: TableRow) => row.lineage || row.label"
      :scroll-x="columns.reduce((width, column) => width + Number(column.width), 0)"
      :min-row-height="ROW_HEIGHT"
      :height-for-row="() => ROW_HEIGHT"
      :header-height="50"
      :theme-overrides="{ tdPaddingSmall: '4px 8px', thPaddingSmall: '2px 8px' }"
      size="small"
      max-height="calc(100vh - 345px)"
      :scrollbar-props="{ trigger: 'none' }"
      virtual-scroll
      virtual-scroll-x
      virtual-scroll-header
      @update:sorter="sorting = $event"
    />
  </NCard>
  <FormDialog
    v-if="openedCell"
    :title="`Reads of ${openedCell.row.label}`"
    :width="900"
    @close="openedCell = undefined"
  >
    <ReadBrowser
      :taxon="openedCell.row.lineage || UNCLASSIFIED"
      :first-sample="openedCell.sample"
      :exact="openedCell.row.kind === 'unresolved'"
    />
  </FormDialog>
</template>

<style scoped>
:deep(.count) {
  padding: 0;
  border: 0;
  background: none;
  color: inherit;
  font: inherit;
  cursor: pointer;
}

:deep(.count:hover) {
  color: var(--accent);
  text-decoration: underline;
}
</style>
