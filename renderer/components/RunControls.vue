<script setup lang="ts">
/** Controls for `useRunStore`: the threshold, and optionally the run, sample and rank. */
import { NButton, NSelect, NSlider } from 'naive-ui';
import { computed } from 'vue';
import { CONFIDENCE_METRIC_TITLES } from '../../worker/contract/data/result.ts';
import { useProjectStore } from '../stores/project.ts';
import { useRunStore } from '../stores/run.ts';
import ItemSelect from './ItemSelect.vue';

defineProps<{ withRun?: boolean; withSample?: boolean; withRank?: boolean }>();

const HELP = {
  probability:
    'A read is classified to the deepest rank whose probability of being correct is at least this.',
  'match-rate':
    'A read is classified to the deepest rank at which this much of it matches. This is not a probability.',
};

const ABUNDANCE_OPTIONS = [
  { value: 'reads', label: 'Reads' },
  { value: 'cells', label: 'Cells' },
];

const project = useProjectStore();
const run = useRunStore();
const thresholdPercent = computed({
  get: () => Math.round(run.threshold * 100),
  set: (value) => (run.threshold = value / 100),
});
const sampleOptions = computed(() => [
  { value: '', label: `All samples (${run.results.length})` },
  ...run.results.map(({ directory, info }) => ({ value: directory, label: info.sample })),
]);
</script>

<template>
  <div class="row controls">
    <div v-if="withRun" class="control">
      <span>Run</span>
      <ItemSelect v-model="run.id" :items="project.runs" label="Run" size="small" />
    </div>
    <div v-if="withSample" class="control">
      <span>Sample</span>
      <NSelect
        :value="run.sample ?? ''"
        :options="sampleOptions"
        :consistent-menu-width="false"
        size="small"
        aria-label="Sample"
        @update:value="run.sample = $event"
      />
    </div>
    <div v-if="withRank" class="control rank">
      <span>Rank</span>
      <NSelect
        v-model:value="run.rank"
        :options="run.ranks.map((rank) => ({ value: rank, label: rank }))"
        size="small"
        aria-label="Rank"
      />
    </div>
    <div
      v-if="withRank && run.hasProfiles"
      class="control abundance"
      title="Cells are reads corrected for genome length."
    >
      <span>Abundance</span>
      <NSelect
        v-model:value="run.abundance"
        :options="ABUNDANCE_OPTIONS"
        size="small"
        aria-label="Abundance"
      />
    </div>
    <div
      v-if="run.confidenceMetric && run.confidenceMetric.measure !== 'none'"
      class="control threshold"
      :title="HELP[run.confidenceMetric.measure]"
      role="group"
      aria-label="Threshold"
    >
      <span class="row">
        <span class="grow">
          {{ CONFIDENCE_METRIC_TITLES[run.confidenceMetric.measure] }} at least
          <b class="number">{{ thresholdPercent }}%</b>
        </span>
        <NButton
          v-if="thresholdPercent !== Math.round(run.confidenceMetric.threshold * 100)"
          text
          type="primary"
          size="tiny"
          @click="run.threshold = run.confidenceMetric.threshold"
        >
          Back to {{ Math.round(run.confidenceMetric.threshold * 100) }}%
        </NButton>
      </span>
      <NSlider v-model:value="thresholdPercent" :tooltip="false" />
    </div>
    <slot />
  </div>
</template>

<style scoped>
.controls {
  align-items: start;
  gap: 8px 16px;
}

@media (width < 1180px) {
  .controls {
    flex-wrap: wrap;
  }
}

.control {
  flex: 0 1 210px;
  min-width: 0;
}

.control > span {
  display: flex;
  margin-bottom: 2px;
  color: var(--muted);
  font-size: 12.5px;
}

.rank {
  flex-basis: 120px;
}

.abundance {
  flex: 0 0 88px;
}

.threshold {
  flex-basis: 260px;
}

.threshold .n-slider {
  margin-top: 7px;
}

b {
  color: var(--text);
}
</style>
