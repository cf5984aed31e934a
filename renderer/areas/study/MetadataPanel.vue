<script setup lang="ts">
/** Imports metadata from a table or edits it in place. A cell is saved on blur. */
import { ChevronDown, X } from '@lucide/vue';
import { NAlert, NButton, NCheckbox, NInput, NPagination, NPopselect, NTable } from 'naive-ui';
import { computed, ref, shallowRef } from 'vue';
import { compareNatural } from '../../../worker/contract/common/names.ts';
import { toFailure, type Failure } from '../../../worker/contract/common/failure.ts';
import {
  findGroupingColumn,
  mergeMetadata,
  describeMismatches,
  removeColumn,
  setCell,
  type ColumnType,
  type IdColumnQuestion,
  type Metadata,
} from '../../../worker/contract/data/metadata.ts';
import { getColumnType, getPossibleTypes } from '../../../worker/contract/data/metadata-types.ts';
import { metadataQuery } from '../../../worker/contract/queries/study.ts';
import { executeQuery } from '../../bridge.ts';
import FailureAlert from '../../components/FailureAlert.vue';
import FormDialog from '../../components/FormDialog.vue';
import { chooseFiles, saveTable } from '../../composables/files.ts';
import { useProjectStore } from '../../stores/project.ts';
import IdColumnDialog from './IdColumnDialog.vue';
import { useStudyStore } from './store.ts';

const PAGE_SIZE = 100;
const TYPE_LABELS: Record<ColumnType, string> = {
  categorical: 'Categories',
  numeric: 'Numbers',
  date: 'Dates',
};

const project = useProjectStore();
const study = useStudyStore();
const page = ref(1);
const newColumn = ref('');
const mismatches = shallowRef<string[]>([]);
const failure = shallowRef<Failure>();
const question = shallowRef<IdColumnQuestion & { file: string }>();
const columnToRemove = ref<string>();

const samples = computed(() =>
  [...new Set([...project.samples.map(({ name }) => name), ...study.samples])].sort(compareNatural),
);
const values = computed(() => new Map(study.metadata.rows.map((row) => [row.sample, row.values])));
const getSampleValues = (sample: string) =>
  study.metadata.columns.map((_, column) => values.value.get(sample)?.[column] ?? '');
const applyMetadata = (update: Metadata) => (study.metadata = mergeMetadata(study.metadata, update));

async function importTable(file: string, idColumn?: string): Promise<void> {
  const outcome = await executeQuery(metadataQuery, { file, samples: samples.value, idColumn });
  if ('idColumns' in outcome) {
    question.value = { file, ...outcome };
    return;
  }
  applyMetadata(outcome);
  mismatches.value = describeMismatches(outcome);
  study.groupBy ??= findGroupingColumn(outcome);
}

async function readFile(): Promise<void> {
  const [file] = await chooseFiles('Choose a CSV, TSV or Excel table of your samples', { many: false });
  if (!file) return;
  [failure.value, mismatches.value] = [undefined, []];
  await importTable(file).catch((error: unknown) => (failure.value = toFailure(error)));
}

const columnTypes = computed(() =>
  study.metadata.columns.map((_, column) => ({
    value: getColumnType(study.metadata, column),
    options: getPossibleTypes(study.metadata, column).map((value) => ({ value, label: TYPE_LABELS[value] })),
  })),
);

const setColumnType = (column: string, type: ColumnType) =>
  applyMetadata({ columns: [], types: { [column]: type }, rows: [] });

function addColumn(): void {
  const name = newColumn.value.trim();
  if (!name) return;
  applyMetadata({ columns: [name], rows: [] });
  newColumn.value = '';
}

/** A lazy v-model, unlike a bound value, is not reset during typing when the previous cell is saved. */
const createCellModel = (sample: string, column: number) => ({
  get value() {
    return values.value.get(sample)?.[column] ?? '';
  },
  set value(text) {
    study.metadata = setCell(study.metadata, sample, column, text.trim());
  },
});

function setControl(sample: string, control: boolean): void {
  study.controls = control ? [...study.controls, sample] : study.controls.filter((name) => name !== sample);
}

const saveMetadata = () =>
  saveTable('metadata', [
    ['sample', ...study.metadata.columns],
    ...samples.value.map((sample) => [sample, ...getSampleValues(sample)]),
  ]);
</script>

<template>
  <div class="row">
    <NButton type="primary" :disabled="samples.length === 0" @click="readFile">Read a table…</NButton>
    <NButton :disabled="study.metadata.columns.length === 0" @click="saveMetadata">Save as TSV…</NButton>
    <span class="grow" />
    <NInput
      v-model:value="newColumn"
      placeholder="New column, such as Diet"
      :input-props="{ 'aria-label': 'New column' }"
      style="width: 220px"
      @keydown.enter.prevent="addColumn"
    />
    <NButton :disabled="!newColumn.trim()" @click="addColumn">Add column</NButton>
  </div>
  <FailureAlert :failure />
  <NAlert v-if="mismatches.length" type="warning" closable @close="mismatches = []">
    <p v-for="text in mismatches" :key="text">{{ text }}</p>
  </NAlert>
  <div class="sheet">
    <NTable size="small" :single-line="false">
      <thead>
        <tr>
          <th>Sample</th>
          <th title="A blank, whose reads show which taxa may be contaminants" style="width: 1%">
            Negative control
          </th>
          <th v-for="(column, columnIndex) in study.metadata.columns" :key="column">
            <div class="row">
              <span>{{ column }}</span>
              <span class="grow">
                <NPopselect
                  v-if="columnTypes[columnIndex].options.length > 1"
                  v-bind="columnTypes[columnIndex]"
                  trigger="click"
                  @update:value="setColumnType(column, $event)"
                >
                  <NButton quaternary size="tiny" :aria-label="`Type of ${column}`">
                    <span class="muted">{{ TYPE_LABELS[columnTypes[columnIndex].value] }}</span><ChevronDown
                      :size="12"
                    />
                  </NButton>
                </NPopselect>
              </span>
              <NButton text :aria-label="`Remove the column ${column}`" @click="columnToRemove = column"
                ><X :size="14"
              /></NButton>
            </div>
          </th>
        </tr>
      </thead>
      <tbody>
        <tr v-for="sample in samples.slice((page - 1) * PAGE_SIZE, page * PAGE_SIZE)" :key="sample">
          <td>{{ sample }}</td>
          <td>
            <NCheckbox
              :checked="study.controls.includes(sample)"
              :aria-label="`${sample} is a negative control`"
              @update:checked="setControl(sample, $event)"
            />
          </td>
          <td v-for="(column, columnIndex) in study.metadata.columns" :key="column" class="cell">
            <input
              v-model.lazy="createCellModel(sample, columnIndex).value"
              :aria-label="`${column} of ${sample}`"
              @keydown.enter.prevent="($event.target as HTMLElement).blur()"
            />
          </td>
        </tr>
      </tbody>
    </NTable>
  </div>
  <NPagination
    v-if="samples.length > PAGE_SIZE"
    v-model:page="page"
    :item-count="samples.length"
    :page-size="PAGE_SIZE"
  />
  <IdColumnDialog
    v-if="question"
    :columns="question.idColumns"
    :submit="(idColumn) => importTable(question!.file, idColumn)"
    @close="question = undefined"
  />
  <FormDialog
    v-if="columnToRemove !== undefined"
    :title="`Remove the column ${columnToRemove}?`"
    action="Remove"
    danger
    :submit="() => (study.metadata = removeColumn(study.metadata, columnToRemove!))"
    @close="columnToRemove = undefined"
  >
    <p>Its values are lost for every sample.</p>
  </FormDialog>
</template>

<style scoped>
.sheet {
  overflow-x: auto;
}

.sheet :is(th, td) {
  padding: 4px 10px;
  white-space: nowrap;
}

.sheet td.cell {
  padding: 0;
}

input {
  width: 100%;
  min-width: 110px;
  padding: 4px 10px;
  border: 0;
  background: none;
  color: inherit;
  font: inherit;
  outline-color: var(--accent);
}
</style>
