<script setup lang="ts">
import { NButton, NDataTable, NTag, type DataTableColumns } from 'naive-ui';
import { computed, h } from 'vue';
import type { TaxonEvidence } from '../../../worker/contract/queries/cometa.ts';
import { formatPercent, divideOrZero } from '../../../worker/contract/common/format.ts';
import { ROOT } from '../../../worker/contract/data/taxonomy.ts';
import { createNumberColumn, getPagination, createTextColumn } from '../../components/columns.ts';
import FailureAlert from '../../components/FailureAlert.vue';
import { useRunStore } from '../../stores/run.ts';
import { useEvidence } from './evidence.ts';

const run = useRunStore();
const { request, reads, rows, failure } = useEvidence(() => ROOT);
const getReadCount = ({ taxon }: TaxonEvidence) => reads.value?.[taxon] ?? 0;
const getTaxonName = ({ taxon }: TaxonEvidence) => run.taxonomy?.names[taxon] ?? '';
const visibleRows = computed(() =>
  (rows.value ?? [])
    .filter((row) => run.taxonomy?.ranks[row.taxon] === run.rank && getReadCount(row))
    .sort((a, b) => getReadCount(b) - getReadCount(a)),
);

const formatFraction = (fraction: number) => formatPercent(fraction, 2);
const columns: DataTableColumns<TaxonEvidence> = [
  {
    ...createTextColumn('Taxon', getTaxonName),
    render: (row) =>
      h('span', { class: 'row' }, [
        h(NButton, { text: true, type: 'primary', onClick: () => (run.taxon = row.taxon) }, () =>
          getTaxonName(row),
        ),
        row.lowCoverageBreadth && h(NTag, { type: 'warning', size: 'small' }, () => 'Narrow coverage'),
      ]),
  },
  createNumberColumn('Reads', getReadCount),
  createNumberColumn('Distinct k-mers observed', (row) => row.observedKmers),
  createNumberColumn(
    'Of all its k-mers',
    (row) => divideOrZero(row.observedKmers, row.kmers),
    formatFraction,
  ),
  createNumberColumn('Unique k-mers observed', (row) => row.observedUniqueKmers),
  createNumberColumn(
    'Of its unique k-mers',
    (row) => divideOrZero(row.observedUniqueKmers, row.uniqueKmers),
    formatFraction,
  ),
];
</script>

<template>
  <div class="stack">
    <FailureAlert :failure />
    <p class="muted">
      In <b>{{ request?.sample }}</b>. Reads of an organism that is really there fall all over its genome, so
      more reads bring more distinct k-mers. Its unique k-mers are those that no other taxon of the reference
      has.
    </p>
    <p v-if="rows?.length === 0 && reads?.[ROOT]" class="muted">
      This sample comes from a count table, so its k-mers were not counted.
    </p>
    <NDataTable
      v-else
      size="small"
      :columns
      :data="visibleRows"
      :row-key="(row: TaxonEvidence) => row.taxon"
      :pagination="getPagination(visibleRows, 12)"
    />
  </div>
</template>
