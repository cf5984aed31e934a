<script setup lang="ts">
/** The most abundant rows of the study's table, so that the figures equal those of the report. */
import { computed } from 'vue';
import { formatPercent } from '../../../worker/contract/common/format.ts';
import { formatRank } from '../../../worker/contract/data/statistics.ts';
import { abridgedQuery } from '../../../worker/contract/queries/study.ts';
import FailureAlert from '../../components/FailureAlert.vue';
import { useQuery } from '../../composables/query.ts';
import { useRunStore } from '../../stores/run.ts';
import { useStudyStore } from '../study/store.ts';

const MAX_LISTED_TAXA = 5;

const run = useRunStore();
const study = useStudyStore();
const { data: table, failure } = useQuery(abridgedQuery, () => study.request);
const rows = computed(() =>
  (table.value?.rows ?? [])
    .filter(({ kind, pooled }) => (kind === 'taxon' || kind === 'unresolved') && !pooled)
    .sort((a, b) => b.meanFraction - a.meanFraction)
    .slice(0, MAX_LISTED_TAXA),
);
</script>

<template>
  <FailureAlert :failure />
  <table v-if="table && rows.length" class="findings" aria-label="Most abundant taxa">
    <thead>
      <tr class="small muted">
        <th>Most abundant, by {{ formatRank(table.rank) }}</th>
        <th :title="`Of ${table.denominator}`">Mean abundance</th>
        <th>Samples</th>
      </tr>
    </thead>
    <tbody>
      <tr v-for="{ label, lineage, meanFraction, counts } in rows" :key="lineage">
        <td>
          <a href="#" @click.prevent="run.showLineage(lineage)">{{ label }}</a>
        </td>
        <td class="number">{{ formatPercent(meanFraction) }}</td>
        <td class="number">{{ counts.filter(Boolean).length }} of {{ counts.length }}</td>
      </tr>
    </tbody>
  </table>
  <p v-else-if="table" class="muted">No read is classified.</p>
</template>
