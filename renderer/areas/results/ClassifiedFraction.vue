<script setup lang="ts">
/** The fractions of reads classified at the selected rank, only at higher ranks, and not at all. */
import { computed } from 'vue';
import { formatPercent, pluralize, divideOrZero } from '../../../worker/contract/common/format.ts';
import { countClassifiedAtRank } from '../../../worker/contract/queries/results.ts';
import { Reason } from '../../../worker/contract/data/reason.ts';
import { ROOT } from '../../../worker/contract/data/taxonomy.ts';
import { sum } from '../../../worker/contract/common/numbers.ts';
import { countRemovedReads } from '../../../worker/contract/data/variants.ts';
import { useRunStore } from '../../stores/run.ts';
import { theme } from '../../theme.ts';

const run = useRunStore();

const segments = computed(() => {
  if (!run.taxonomy || !run.total) return [];
  const { clade, unclassified } = run.total;
  const classifiedCount = countClassifiedAtRank(run.taxonomy, run.total, run.rank);
  const removedCount = sum(run.selectedResults.map(({ info }) => countRemovedReads(info)));
  const hostCount = sum(run.selectedResults.map(({ info }) => info.unclassifiedByReason[Reason.host] ?? 0));
  return [
    { label: `to ${run.rank}`, reads: classifiedCount, colour: theme.value.accent },
    { label: 'higher only', reads: clade[ROOT] - classifiedCount, colour: theme.value.unresolved },
    {
      label: 'unclassified',
      reads: unclassified - removedCount - hostCount,
      colour: theme.value.unclassified,
    },
    ...(hostCount ? [{ label: 'host', reads: hostCount, colour: theme.value.other }] : []),
    ...(removedCount ? [{ label: 'removed', reads: removedCount, colour: theme.value.other }] : []),
  ]
    .filter(({ label }) => label !== 'higher only' || run.rank !== run.taxonomy!.rankOrder[0])
    .map((segment) => ({ ...segment, fraction: divideOrZero(segment.reads, clade[ROOT] + unclassified) }));
});
</script>

<template>
  <div class="fraction small" role="status" aria-label="Classified reads">
    <div class="row legend">
      <span
        v-for="{ label, reads, fraction, colour } in segments"
        :key="label"
        :title="pluralize(reads, 'read')"
      >
        <i class="swatch" :style="{ background: colour }" />
        <b class="number">{{ formatPercent(fraction) }}</b> <span class="muted">{{ label }}</span>
      </span>
    </div>
    <div class="bar">
      <i
        v-for="{ label, fraction, colour } in segments"
        :key="label"
        :style="{ flex: fraction, background: colour }"
      />
    </div>
  </div>
</template>

<style scoped>
.fraction {
  flex: 1 0 390px;
  padding-left: 16px;
  border-left: 1px solid var(--line);
}

@media (width < 1180px) {
  .fraction {
    padding: 0;
    border: 0;
  }
}

.legend {
  justify-content: space-between;
  flex-wrap: wrap;
  gap: 0 10px;
  white-space: nowrap;
}

.swatch {
  margin-right: 5px;
}

b {
  font-weight: 600;
}

.bar {
  display: flex;
  height: 12px;
  margin: 10px 0 8px;
  overflow: hidden;
  border-radius: 4px;
}
</style>
