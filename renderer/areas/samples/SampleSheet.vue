<script setup lang="ts">
/** Edits which files make each sample. The caller creates `sheet` with `useSampleSheet`, and saves it. */
import { NAlert, NButton, NButtonGroup, NDataTable, NInput, type DataTableColumns } from 'naive-ui';
import { computed, h, ref } from 'vue';
import { formatCount, pluralize } from '../../../worker/contract/common/format.ts';
import { groupExclusions } from '../../../worker/contract/data/discovery.ts';
import JobStatus from '../../components/JobStatus.vue';
import { chooseFiles, getBaseName } from '../../composables/files.ts';
import { createSummaryColumns, renderFiles, type SampleRow } from './sample-columns.ts';
import { PREVIEW_READ_COUNT, type SampleSheetState } from './sample-sheet.ts';
import { addToExisting, applyEdit, SHEET_EDITS, type SheetRow } from './sheet-rows.ts';

type Row = SheetRow & SampleRow & { error?: string };

const { sheet } = defineProps<{ sheet: SampleSheetState }>();
const { rows, discovery } = sheet;
const selectedKeys = ref<string[]>([]);
const selectedRows = computed(() => {
  const keys = new Set(selectedKeys.value);
  return rows.value.filter(({ key }) => keys.has(key));
});
const tableRows = computed(() => rows.value.map((row): Row => ({ ...row, ...sheet.getPreview(row) })));
const ignoredFiles = computed(() =>
  groupExclusions({ excluded: [], ignored: discovery.value?.ignored ?? [] }),
);

function editRows(edit: Parameters<typeof applyEdit>[2]): void {
  rows.value = applyEdit(rows.value, new Set(selectedKeys.value), edit);
  selectedKeys.value = [];
}

function updateRow(key: string, update: (row: SheetRow) => SheetRow): void {
  rows.value = rows.value.map((row) => (row.key === key ? update(row) : row));
}

async function readSampleSheet(): Promise<void> {
  const [file] = await chooseFiles('A table with the columns sample, fastq_1 and fastq_2', { many: false });
  if (file) await sheet.findRows(file);
}

const renderName = (row: Row) =>
  h(NInput, {
    key: row.key,
    defaultValue: row.name,
    size: 'small',
    maxlength: 200,
    placeholder: 'Name',
    disabled: !row.isIncluded,
    status: sheet.hasNameError(row) ? 'error' : undefined,
    inputProps: { 'aria-label': `Name of ${getBaseName(row.lanes[0][0])}`, title: row.name },
    onChange: (name: string) => updateRow(row.key, (current) => ({ ...current, name: name.trim() })),
    onKeydown: (event: KeyboardEvent) => event.key === 'Enter' && event.preventDefault(),
  });

function renderStatus(row: Row) {
  const render = (className: string, ...children: (string | ReturnType<typeof h>)[]) =>
    h('div', { class: ['status', className] }, children);
  if (!row.isIncluded) return render('muted', row.note && !row.id ? `Left out. ${row.note}` : 'Left out');
  if (row.error)
    return render('error', `${sheet.isImport ? 'Left out, as it' : 'It'} cannot be read. ${row.error}`);
  if (!sheet.hasNameError(row)) return row.id && row.note && render('muted', row.note);
  const namesake = sheet.findNamesake(row);
  if (!namesake)
    return render(
      'error',
      row.name ? 'Another sample has this name. Rename or merge them.' : 'Enter a name.',
    );
  const onClick = () => updateRow(row.key, (current) => addToExisting(current, namesake));
  const button = h(
    NButton,
    { text: true, type: 'primary', size: 'tiny', onClick },
    () => 'add these files to it',
  );
  const canAdd = namesake.lanes[0].length === row.lanes[0].length;
  return render(
    'error',
    'The project has a sample of this name. Rename this one',
    ...(canAdd ? [', or ', button] : ['.']),
  );
}

const columns: DataTableColumns<Row> = [
  { type: 'selection' },
  { key: 'name', title: 'Sample', width: 230, render: renderName },
  { key: 'files', title: 'Files', render: (row) => [renderFiles(row), renderStatus(row)] },
  // Edits apply to rows in the order of the sheet, so it is not sortable.
  ...createSummaryColumns<Row>().map((column) => ({ ...column, sorter: undefined })),
];
</script>

<template>
  <div class="stack sample-sheet">
    <div v-if="rows.length || discovery" class="row">
      <NButtonGroup size="small">
        <NButton
          v-for="edit in SHEET_EDITS"
          :key="edit.label"
          :title="edit.help"
          :disabled="!edit.isApplicable(selectedRows)"
          @click="editRows(edit)"
        >
          {{ edit.label }}
        </NButton>
      </NButtonGroup>
      <span class="grow small muted">{{
        selectedRows.length ? `${selectedRows.length} selected` : 'Select rows to change them.'
      }}</span>
      <NButton v-if="sheet.isImport" size="small" @click="readSampleSheet">Read a sample sheet…</NButton>
      <NButton size="small" :disabled="!sheet.usedRows.value.length" @click="sheet.exportSheet"
        >Save as TSV…</NButton
      >
    </div>
    <JobStatus :job="sheet.findJob" />
    <NAlert v-if="discovery?.warnings.length" type="warning" :show-icon="false">
      <div class="scrolled">
        <p v-for="warning in discovery.warnings" :key="warning" class="small">{{ warning }}</p>
      </div>
    </NAlert>
    <NDataTable
      v-if="rows.length"
      v-model:checked-row-keys="selectedKeys"
      :columns
      :data="tableRows"
      size="small"
      table-layout="fixed"
      max-height="calc(94vh - 340px)"
      virtual-scroll
      :min-row-height="45"
    />
    <p v-else-if="discovery" class="muted">These files are already in the project.</p>
    <JobStatus :job="sheet.previewJob" />
    <p v-if="tableRows.some(({ summary }) => summary?.whole === false)" class="small muted">
      Where a count says “about”, only the first {{ formatCount(PREVIEW_READ_COUNT) }} reads or so were
      checked. Classification checks the rest.
    </p>
    <details v-if="discovery?.ignored.length" class="small muted">
      <summary>{{ pluralize(discovery.ignored.length, 'other file') }} not read</summary>
      <div class="scrolled">
        <p v-for="[reason, paths] in ignoredFiles" :key="reason">
          {{ paths.map(getBaseName).join(', ') }}: {{ reason }}
        </p>
      </div>
    </details>
  </div>
</template>

<style scoped>
.sample-sheet {
  gap: 8px;
}

.scrolled {
  max-height: 90px;
  overflow-y: auto;
  overflow-wrap: anywhere;
}

:deep(.status) {
  font-size: 12px;
  line-height: 1.3;
  font-style: italic;
  overflow-wrap: anywhere;
}

:deep(.status.error) {
  color: var(--danger);
}
</style>
