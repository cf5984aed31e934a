<script setup lang="ts">
/** A read as a bar for each of two groups, filled where that group's k-mers cover it. */
import { computed } from 'vue';
import type { GroupMatch, ReadEvidence } from '../../../worker/contract/queries/cometa.ts';
import { formatCount, formatPercent } from '../../../worker/contract/common/format.ts';

const { read } = defineProps<{ read: ReadEvidence }>();
const length = computed(() => read.lengths.reduce((sum, bases) => sum + bases));
const matches = computed(() => (read.runnerUp ? [read.guess, read.runnerUp] : [read.guess]));

/** Builds a single SVG path, because a contig may have thousands of spans. */
const buildSpanPath = ({ spans }: GroupMatch) =>
  spans.map(([start, end]) => `M${start} 0H${end}V1H${start}Z`).join('');
</script>

<template>
  <figure class="small">
    <figcaption class="clip">
      <b>{{ read.id }}</b>&ensp;<span class="muted"
        >{{ read.lengths.map(formatCount).join(' + ') }} bases</span
      >
    </figcaption>
    <template v-for="(match, place) in matches" :key="place">
      <span class="clip" :class="{ muted: place }" :title="`${match.name} (${match.rank})`">{{
        match.name
      }}</span>
      <svg
        :viewBox="`0 0 ${length} 1`"
        preserveAspectRatio="none"
        role="img"
        :aria-label="`${match.name} matches ${match.score} of ${length} bases`"
      >
        <path :d="buildSpanPath(match)" :fill="place ? 'var(--muted)' : 'var(--accent)'" />
        <path v-if="read.lengths.length > 1" class="joint" :d="`M${read.lengths[0]} 0V1`" />
      </svg>
      <span class="number">{{ formatPercent(match.score / length, 0) }}</span>
    </template>
  </figure>
</template>

<style scoped>
figure {
  display: grid;
  grid-template-columns: 190px minmax(0, 1fr) 40px;
  align-items: center;
  gap: 1px 10px;
  margin: 0;
}

figcaption {
  grid-column: 1 / -1;
}

svg {
  width: 100%;
  height: 10px;
  border-radius: 2px;
  background: var(--line);
}

.joint {
  stroke: var(--warning);
  stroke-width: 3px;
  vector-effect: non-scaling-stroke;
}

.number {
  text-align: right;
}
</style>
