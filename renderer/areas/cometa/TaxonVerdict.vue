<script setup lang="ts">
/** The verdict on a species, or on the related organisms whose reads stop at a higher taxon. */
import { NAlert } from 'naive-ui';
import { computed } from 'vue';
import { formatPercent } from '../../../worker/contract/common/format.ts';
import {
  describeVerdict,
  formatBreadth,
  formatDepth,
  isDetected,
  type SpeciesVerdict,
} from '../../../worker/contract/data/profile.ts';
import { profileQuery } from '../../../worker/contract/queries/cometa.ts';
import { createCoverageFigure } from '../../../worker/figures/study/coverage.ts';
import type { PanelProps } from '../../area.ts';
import FailureAlert from '../../components/FailureAlert.vue';
import FigureCard from '../../components/FigureCard.vue';
import LabelledSelect from '../../components/LabelledSelect.vue';
import StatList from '../../components/StatList.vue';
import { useQuery } from '../../composables/query.ts';
import { useRunStore } from '../../stores/run.ts';
import { useSampleChoice } from './evidence.ts';
import { isVerdictOnTaxon } from './verdicts.ts';

const ALERT_TYPES = { present: 'success', related: 'warning', unsupported: 'info' } as const;

const { taxon } = defineProps<PanelProps['taxon']>();
const run = useRunStore();
const { sample, samples, request } = useSampleChoice(() => taxon);
const { data: profile, failure } = useQuery(profileQuery, () => request.value);
const verdicts = computed(() => profile.value?.species.filter((verdict) => isVerdictOnTaxon(verdict, taxon)));

function listStats(verdict: SpeciesVerdict) {
  const [low, high] = verdict.identityInterval.map((identity) => formatPercent(identity));
  return [
    { label: 'Identity', value: formatPercent(verdict.identity), note: `${low} to ${high}` },
    { label: 'Depth', value: formatDepth(verdict.depth) },
    {
      label: 'Breadth',
      value: formatBreadth(verdict.breadth),
      note: `${formatBreadth(verdict.expectedBreadth)} expected`,
    },
    ...(isDetected(verdict)
      ? [{ label: 'Abundance', value: formatPercent(verdict.relativeAbundance), note: 'of cells' }]
      : []),
  ];
}
</script>

<template>
  <div v-if="samples.length > 1" class="row">
    <LabelledSelect v-model="sample" label="Sample" :options="samples" inline :width="260" />
  </div>
  <FailureAlert :failure />
  <p v-if="verdicts?.length === 0" class="muted">No read of this sample matches it best.</p>
  <template v-for="verdict in verdicts" :key="verdict.taxon">
    <NAlert :type="ALERT_TYPES[verdict.status]">{{ describeVerdict(run.taxonomy!, verdict) }}</NAlert>
    <StatList :stats="listStats(verdict)" />
    <FigureCard
      v-if="verdict.genome"
      :draw="(theme) => createCoverageFigure(verdict, run.taxonomy!.names[verdict.taxon], theme)"
    />
  </template>
</template>
