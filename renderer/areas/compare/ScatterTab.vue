<script setup lang="ts">
import { ChartScatter } from '@lucide/vue';
import type { Comparison, Measure } from '../../../worker/contract/data/comparison.ts';
import { ENCODINGS } from '../../../worker/contract/data/encoding.ts';
import { createDistanceScatter } from '../../../worker/figures/comparison/scatter.ts';
import EmptyState from '../../components/EmptyState.vue';
import FigureCard from '../../components/FigureCard.vue';

const { comparison } = defineProps<{ comparison: Comparison }>();
const emit = defineEmits<{ pair: [pair: [number, number]] }>();

function onPointClick(measure: Measure, pointIndex: number): void {
  const { a, b } = comparison.views[measure]!.scatter!.points[pointIndex];
  emit('pair', [b, a]);
}
</script>

<template>
  <template v-if="comparison.info.alignment">
    <p class="muted">
      The closer the points lie to the line, the better a distance stands in for alignment. Click a point to
      see that pair aligned.
    </p>
    <div class="columns">
      <FigureCard
        v-for="measure in ENCODINGS"
        :key="measure"
        :draw="(theme) => createDistanceScatter(comparison, measure, theme)"
        @pick="onPointClick(measure, $event.dataIndex)"
      />
    </div>
  </template>
  <EmptyState
    v-else
    :icon="ChartScatter"
    title="These sequences were not aligned"
    text="Start a new comparison with alignment on, to see how closely each distance follows Smith-Waterman."
  />
</template>
