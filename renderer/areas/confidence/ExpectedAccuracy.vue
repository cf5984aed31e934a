<script setup lang="ts">
import { NCard, NSelect, NSlider } from 'naive-ui';
import { computed, ref, watch } from 'vue';
import {
  getDefaultBand,
  getDefaultBandRank,
  type ReportCard,
} from '../../../worker/contract/data/report-card.ts';
import { toMinPercent } from '../../../worker/contract/data/result.ts';
import {
  createExpectedAccuracyTable,
  MEASUREMENT_METHOD_TEXT,
  MEASURE_DEFINITIONS_TEXT,
  createThresholdFigure,
} from '../../../worker/figures/classifier/report-card.ts';
import FigureCard from '../../components/FigureCard.vue';
import CellTable from './CellTable.vue';

const { card } = defineProps<{ card: ReportCard }>();

const bandIndex = ref(card.bands.indexOf(getDefaultBand(card)));
const band = computed(() => card.bands[bandIndex.value]);
const rank = ref(getDefaultBandRank(band.value));
watch(band, (selectedBand) => {
  if (!selectedBand.ranks.some((record) => record.rank === rank.value))
    rank.value = getDefaultBandRank(selectedBand);
});
const percent = ref(toMinPercent(card.threshold));

const bandOptions = card.bands.map(({ title }, value) => ({ label: `Reads of ${title}`, value }));
const rankOptions = computed(() => band.value.ranks.map(({ rank }) => ({ label: rank, value: rank })));
</script>

<template>
  <p class="muted">{{ MEASUREMENT_METHOD_TEXT }}</p>
  <div class="halves">
    <NCard size="small" content-class="stack">
      <div class="row">
        <h2 class="grow">What to expect</h2>
        <NSelect
          v-model:value="bandIndex"
          :options="bandOptions"
          size="small"
          aria-label="Read length"
          style="width: 230px"
        />
      </div>
      <div class="row" role="group" aria-label="Threshold">
        <span class="threshold number">Threshold {{ percent }}%</span>
        <NSlider v-model:value="percent" :max="99" :tooltip="false" />
      </div>
      <CellTable :table="createExpectedAccuracyTable(band, percent / 100)" />
      <p class="small muted">{{ MEASURE_DEFINITIONS_TEXT }}</p>
    </NCard>
    <FigureCard :draw="(theme) => createThresholdFigure(band, rank, percent / 100, theme)">
      <NSelect
        v-model:value="rank"
        :options="rankOptions"
        size="small"
        aria-label="Rank"
        style="width: 110px"
      />
    </FigureCard>
  </div>
</template>

<style scoped>
.halves {
  display: grid;
  grid-template-columns: repeat(auto-fit, minmax(440px, 1fr));
  gap: 12px;
}

.threshold {
  flex: 0 0 105px;
}
</style>
