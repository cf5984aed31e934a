<script setup lang="ts">
import { computed } from 'vue';
import { formatCount } from '../../../worker/contract/common/format.ts';
import StatList from '../../components/StatList.vue';

/** NCBI's tree has dozens of ranks, most of them nearly empty. */
const MAX_RANKS = 8;

const { summary } = defineProps<{
  summary: { sequences: number; ranks: { rank: string; taxa: number }[] };
}>();

const stats = computed(() => {
  const largestRanks = summary.ranks.toSorted((a, b) => b.taxa - a.taxa).slice(0, MAX_RANKS);
  return [
    { label: 'Sequences', value: formatCount(summary.sequences) },
    ...summary.ranks
      .filter((rank) => largestRanks.includes(rank))
      .map(({ rank, taxa }) => ({ label: rank, value: formatCount(taxa) })),
  ];
});
</script>

<template>
  <StatList :stats />
</template>
