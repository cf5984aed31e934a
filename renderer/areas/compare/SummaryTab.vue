<script setup lang="ts">
import { NButton, NCard, NCheckbox, NTable } from 'naive-ui';
import { computed, ref } from 'vue';
import { compareJob } from '../../../worker/contract/jobs/compare.ts';
import { summariesQuery } from '../../../worker/contract/queries/comparison.ts';
import type { Comparison } from '../../../worker/contract/data/comparison.ts';
import { createComparisonTable, hasRoc, createRocFigure } from '../../../worker/figures/comparison/roc.ts';
import FailureAlert from '../../components/FailureAlert.vue';
import FigureCard from '../../components/FigureCard.vue';
import { saveTable } from '../../composables/files.ts';
import { useQuery } from '../../composables/query.ts';
import { useProjectStore } from '../../stores/project.ts';

const TITLE = 'AUC and correlation';

const { comparison, name, directory, rank } = defineProps<{
  name: string;
  comparison: Comparison;
  directory: string;
  rank: string | null;
}>();
const project = useProjectStore();
const otherComparisons = computed(() =>
  project.getExperiments(compareJob).filter((item) => item.directory !== directory),
);
const includeOthers = ref(false);
const { data: summaries, failure } = useQuery(summariesQuery, () =>
  includeOthers.value ? { directories: otherComparisons.value.map((item) => item.directory) } : undefined,
);

const table = computed(() =>
  createComparisonTable([
    { info: { ...comparison.info, name }, rank },
    ...(summaries.value ?? []).map((info, index) => ({
      info: { ...info, name: otherComparisons.value[index].name },
    })),
  ]),
);
</script>

<template>
  <div class="columns">
    <NCard size="small" content-class="stack" :class="{ wide: includeOthers }" style="min-width: 0">
      <div class="row">
        <h2 class="grow">{{ TITLE }}</h2>
        <NButton quaternary size="small" @click="saveTable(TITLE, table)">Save as TSV…</NButton>
      </div>
      <NCheckbox v-if="otherComparisons.length" v-model:checked="includeOthers" style="margin: -12px 0 -8px"
        >With my other comparisons</NCheckbox
      >
      <FailureAlert :failure />
      <div style="overflow-x: auto">
        <NTable size="small" :bordered="false" :aria-label="TITLE">
          <thead>
            <tr>
              <th v-for="(heading, column) in table[0]" :key="column">{{ heading }}</th>
            </tr>
          </thead>
          <tbody>
            <tr v-for="(row, index) in table.slice(1)" :key="index">
              <td v-for="(cell, column) in row" :key="column" :class="{ number: column > 1 }">
                {{ typeof cell === 'number' ? cell.toFixed(2) : cell }}
              </td>
            </tr>
          </tbody>
        </NTable>
      </div>
      <p class="small muted">
        AUC is the chance that two sequences of one taxon are nearer than two of different taxa. Over 90% is
        high, and 50% is chance.
      </p>
    </NCard>
    <FigureCard
      v-if="rank !== null && hasRoc(comparison, rank)"
      :draw="(theme) => createRocFigure(comparison, rank, theme)"
    />
    <p v-else-if="rank !== comparison.info.rank" class="muted">
      There is no ROC curve at the {{ rank }} rank. It needs both pairs that share a {{ rank }} and pairs that
      do not.
    </p>
  </div>
</template>

<style scoped>
/* With a column for each comparison, the table needs the whole row. */
.wide {
  grid-column: 1 / -1;
}

th {
  word-break: normal;
}

td {
  white-space: nowrap;
}

:is(th, td):nth-child(n + 3) {
  text-align: right;
  white-space: normal;
}
</style>
