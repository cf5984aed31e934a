<script setup lang="ts">
/** Whether the groups of the study differ in composition, and in which taxa. */
import { computed } from 'vue';
import { formatTruncatedList, pluralize } from '../../../worker/contract/common/format.ts';
import {
  formatRank,
  formatTest,
  isSignificant,
  SIGNIFICANCE_LEVEL,
} from '../../../worker/contract/data/statistics.ts';
import { differentialQuery, ordinationQuery } from '../../../worker/contract/queries/study.ts';
import { useQuery } from '../../composables/query.ts';
import { useStudyStore } from '../study/store.ts';

const MAX_LISTED_TAXA = 4;

const study = useStudyStore();
const { data: ordination } = useQuery(ordinationQuery, () => study.request);
const { data: differential } = useQuery(differentialQuery, () => study.request);

const compositionText = computed(() => {
  if (!ordination.value) return undefined;
  const { tests, notes, groupBy } = ordination.value;
  const test = tests.find(({ method, term }) => method === 'PERMANOVA' && term === groupBy);
  if (!test) return notes.join(' ');
  const verdict =
    test.p <= SIGNIFICANCE_LEVEL ? 'Composition differs' : 'No difference in composition was detected';
  return `${verdict}. ${formatTest(test)}`;
});
const taxaText = computed(() => {
  const { contrast, rank = '' } = differential.value ?? {};
  if (!contrast) return undefined;
  const labels = contrast.effects.filter(isSignificant).map(({ label }) => label);
  const count = labels.length ? pluralize(labels.length, 'taxon differs', 'taxa differ') : 'no taxon differs';
  const examples = labels.length ? `: ${formatTruncatedList(labels, MAX_LISTED_TAXA)}` : '';
  return `${contrast.name}: ${count} at ${formatRank(rank)} rank (q ≤ ${SIGNIFICANCE_LEVEL})${examples}.`;
});
</script>

<template>
  <p v-if="compositionText">{{ compositionText }}</p>
  <p v-if="taxaText">{{ taxaText }} <RouterLink to="/study">Study&nbsp;›</RouterLink></p>
</template>
