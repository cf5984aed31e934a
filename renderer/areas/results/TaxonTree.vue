<script setup lang="ts">
import { ArrowDown, ArrowUp, ChevronDown, ChevronRight } from '@lucide/vue';
import { useVirtualList } from '@vueuse/core';
import { NButton, NCard } from 'naive-ui';
import { computed, reactive, ref, watch } from 'vue';
import { formatCount, formatPercent, divideOrZero } from '../../../worker/contract/common/format.ts';
import { formatLineage, ROOT } from '../../../worker/contract/data/taxonomy.ts';
import type { TaxonColourScale } from '../../../worker/figures/common/taxon-colours.ts';
import type { SunburstData } from '../../../worker/figures/study/sunburst.ts';
import SearchBox from '../../components/SearchBox.vue';
import { saveTable } from '../../composables/files.ts';
import { theme } from '../../theme.ts';
import { buildTreeRows, type Column, type TreeView } from './tree-rows.ts';

const ROW_HEIGHT = 28;
/** Clades with at least this fraction of the reads are initially expanded. */
const MIN_EXPANDED_FRACTION = 0.05;
const COLUMNS: [Column, string, string][] = [
  ['name', 'Taxon', 'Sort by name'],
  ['direct', 'Stop here', 'Reads assigned to this taxon and no deeper'],
  ['clade', 'Reads', 'Reads assigned to this taxon or one within it'],
];

const { taxonomy, counts, rank, subject } = defineProps<SunburstData & { colours: TaxonColourScale }>();
defineEmits<{ pick: [taxon: number] }>();

const search = ref('');
const sort = ref<TreeView['sort']>({ column: 'clade', descending: true });
const expandedOverrides = reactive(new Map<number, boolean>());
watch([() => taxonomy, () => rank], () => expandedOverrides.clear());

const readCount = computed(() => counts.clade[ROOT] + counts.unclassified);
const toFraction = (count: number) => divideOrZero(count, readCount.value);
const isOpen = (taxon: number) =>
  expandedOverrides.get(taxon) ??
  (taxonomy.ranks[taxon] !== rank && toFraction(counts.clade[taxon]) >= MIN_EXPANDED_FRACTION);
const rows = computed(() =>
  buildTreeRows(taxonomy, counts, { search: search.value, sort: sort.value, isOpen }),
);
const { list, containerProps, wrapperProps, scrollTo } = useVirtualList(rows, { itemHeight: ROW_HEIGHT });
watch([search, sort], () => scrollTo(0));

function sortBy(column: Column): void {
  sort.value = {
    column,
    descending: column === sort.value.column ? !sort.value.descending : column !== 'name',
  };
}

function moveFocus(
  { currentTarget }: KeyboardEvent,
  sibling: 'nextElementSibling' | 'previousElementSibling',
) {
  ((currentTarget as HTMLElement)[sibling] as HTMLElement | null)?.focus();
}

function saveTaxa(): Promise<void> {
  const allRows = buildTreeRows(taxonomy, counts, { search: '', sort: sort.value, isOpen: () => true });
  return saveTable(`Taxa in ${subject}`, [
    ['Lineage', 'Rank', 'Reads', 'Reads that stop here'],
    ['Unclassified', '', counts.unclassified, counts.unclassified],
    ...allRows.map(({ taxon }) => [
      formatLineage(taxonomy, taxon),
      taxonomy.ranks[taxon],
      counts.clade[taxon],
      counts.direct[taxon],
    ]),
  ]);
}
</script>

<template>
  <NCard size="small" content-class="stack" content-style="gap: 6px">
    <div class="row">
      <SearchBox v-model="search" label="Search for a taxon" />
      <NButton quaternary size="small" @click="saveTaxa">Save as TSV…</NButton>
    </div>
    <div role="treegrid" aria-label="Taxa" class="tree number">
      <div role="row" class="line head muted">
        <span
          v-for="[column, label, help] in COLUMNS"
          :key="column"
          role="columnheader"
          :aria-sort="sort.column === column ? (sort.descending ? 'descending' : 'ascending') : undefined"
        >
          <button :title="help" @click="sortBy(column)">
            {{ label }}
            <component :is="sort.descending ? ArrowDown : ArrowUp" v-if="sort.column === column" :size="12" />
          </button>
        </span>
        <span role="columnheader" title="Relative abundance">% reads</span>
      </div>
      <div
        role="row"
        class="line head unclassified"
        tabindex="0"
        @click="$emit('pick', ROOT)"
        @keydown.enter="$emit('pick', ROOT)"
      >
        <span role="gridcell" class="name" style="padding-left: 20px">
          <i class="swatch" :style="{ background: theme.unclassified }" />Unclassified
        </span>
        <span role="gridcell" />
        <span role="gridcell">{{ formatCount(counts.unclassified) }}</span>
        <span role="gridcell">{{ formatPercent(toFraction(counts.unclassified)) }}</span>
      </div>
      <p v-if="!rows.length" class="muted none">No taxon with reads{{ search && ' has such a name' }}.</p>
      <div v-bind="containerProps" class="rows">
        <div v-bind="wrapperProps">
          <div
            v-for="({ data: { taxon, open } }, index) in list"
            :key="taxon"
            role="row"
            class="line taxon"
            :aria-level="taxonomy.depths[taxon]"
            :aria-expanded="open"
            :tabindex="index ? -1 : 0"
            @click="$emit('pick', taxon)"
            @keydown.enter="$emit('pick', taxon)"
            @keydown.right="expandedOverrides.set(taxon, true)"
            @keydown.left="expandedOverrides.set(taxon, false)"
            @keydown.down.prevent="moveFocus($event, 'nextElementSibling')"
            @keydown.up.prevent="moveFocus($event, 'previousElementSibling')"
          >
            <span
              role="gridcell"
              class="name"
              :style="{ paddingLeft: `${Math.min(taxonomy.depths[taxon] - 1, 12) * 12}px` }"
            >
              <span class="toggle muted" @click.stop="expandedOverrides.set(taxon, !open)">
                <component :is="open ? ChevronDown : ChevronRight" v-if="open !== undefined" :size="14" />
              </span>
              <i class="swatch" :style="{ background: colours(formatLineage(taxonomy, taxon)) }" />
              <span class="clip" :title="taxonomy.names[taxon]">{{ taxonomy.names[taxon] }}</span>
              <span class="rank muted clip">{{ taxonomy.ranks[taxon] }}</span>
            </span>
            <span role="gridcell" class="muted">{{ formatCount(counts.direct[taxon]) }}</span>
            <span role="gridcell">{{ formatCount(counts.clade[taxon]) }}</span>
            <span role="gridcell">{{ formatPercent(toFraction(counts.clade[taxon])) }}</span>
          </div>
        </div>
      </div>
    </div>
  </NCard>
</template>

<style scoped>
.tree {
  display: flex;
  flex: 1;
  flex-direction: column;
  font-size: 13px;
}

.rows {
  flex: 1 1 0;
  min-height: 200px;
  contain: size;
}

.rows,
.head {
  overflow: hidden;
  scrollbar-gutter: stable;
}

.line {
  display: grid;
  flex: none;
  grid-template-columns: minmax(0, 1fr) 78px 84px 62px;
  align-items: center;
  height: v-bind('`${ROW_HEIGHT}px`');
  padding-right: 4px;
  text-align: right;
  outline-offset: -2px;
}

.line > :first-child {
  text-align: left;
}

.head {
  border-bottom: 1px solid var(--line);
}

button {
  padding: 0;
  border: 0;
  background: none;
  color: inherit;
  font: inherit;
  cursor: pointer;
}

.unclassified {
  cursor: pointer;
}

.taxon {
  border-radius: 5px;
  cursor: pointer;
}

.taxon:hover,
.unclassified:hover {
  background: var(--hover);
}

.name {
  font-variant-numeric: normal;
  display: flex;
  align-items: center;
  gap: 6px;
}

.toggle {
  display: flex;
  flex: none;
  align-items: center;
  justify-content: center;
  width: 20px;
  height: 24px;
  margin-right: -6px;
}

.rank {
  flex: 1 1 0;
  font-size: 11px;
}

.none {
  padding: 24px;
  text-align: center;
}
</style>
