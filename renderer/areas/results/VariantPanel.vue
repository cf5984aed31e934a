<script setup lang="ts">
/** A sequence variant's bases, its predicted lineage and the references nearest to it. */
import { NButton, NDataTable, NSpin } from 'naive-ui';
import { computed } from 'vue';
import { formatCount, formatPercent } from '../../../worker/contract/common/format.ts';
import { CONFIDENCE_METRIC_TITLES } from '../../../worker/contract/data/result.ts';
import {
  nearestReferencesQuery,
  variantQuery,
  type NearestReference,
  type VariantDetails,
} from '../../../worker/contract/queries/variants.ts';
import { invokeCommand } from '../../bridge.ts';
import { createNumberColumn, createTextColumn } from '../../components/columns.ts';
import FailureAlert from '../../components/FailureAlert.vue';
import { useQuery } from '../../composables/query.ts';
import { useProjectStore } from '../../stores/project.ts';
import { useRunStore } from '../../stores/run.ts';
import TaxonSamples from './TaxonSamples.vue';

const { taxon, lineage } = defineProps<{ taxon: number; lineage: string }>();
const run = useRunStore();
const project = useProjectStore();

const id = computed(() => run.taxonomy!.names[taxon]);
const { data: variant, failure } = useQuery(
  variantQuery,
  () => run.source && { ...run.source, id: id.value, confidence: run.threshold },
);
const classifier = computed(() =>
  project.classifiers.find(({ report }) => report.outcome.id === run.results[0].info.classifier?.id),
);
const nearest = useQuery(
  nearestReferencesQuery,
  () =>
    classifier.value &&
    variant.value && { directory: classifier.value.directory, sequence: variant.value.sequence },
);

type Level = VariantDetails['prediction'][number];
const lineageColumns = computed(() => [
  { key: 'rank', title: 'Rank' },
  { key: 'name', title: 'Best prediction' },
  {
    ...createNumberColumn<Level>(
      CONFIDENCE_METRIC_TITLES[run.confidenceMetric!.measure],
      ({ confidence }) => confidence,
      (value) => formatPercent(value, 0),
    ),
    sorter: false,
  },
]);
const referenceColumns = [
  createTextColumn<NearestReference>('Reference', ({ lineage }) => lineage.slice(-2).join(' › ')),
  createNumberColumn<NearestReference>('Identity', ({ identity }) => identity, formatPercent),
  createNumberColumn<NearestReference>('Differences', ({ differences }) => differences),
  createNumberColumn<NearestReference>(
    'Coverage',
    ({ coverage }) => coverage,
    (value) => formatPercent(value, 0),
  ),
];
const COMPACT = { tdPaddingSmall: '3px 8px', thPaddingSmall: '4px 8px' };
</script>

<template>
  <FailureAlert :failure />
  <template v-if="variant">
    <div class="row">
      <h3 class="grow">Sequence, {{ formatCount(variant.sequence.replaceAll('N', '').length) }} bases</h3>
      <NButton size="small" @click="invokeCommand('copy', { text: `>${id}\n${variant.sequence}\n` })"
        >Copy as FASTA</NButton
      >
    </div>
    <p class="bases" aria-label="Sequence">{{ variant.sequence }}</p>
    <p v-if="variant.sequence.includes('N')" class="small muted">
      The mates do not overlap. The run of N stands for the bases between them.
    </p>
    <h3>Lineage</h3>
    <NDataTable
      size="small"
      :columns="lineageColumns"
      :data="variant.prediction"
      :row-key="(level: Level) => level.rank + level.name"
      :row-class-name="(level: Level) => (level.confidence < run.threshold ? 'below-threshold' : '')"
      :theme-overrides="COMPACT"
      :bordered="false"
    >
      <template #empty>Nothing in the reference is like it.</template>
    </NDataTable>
    <h3>Nearest references</h3>
    <p v-if="!classifier" class="muted">
      This run’s classifier is not in the project. Import it to see them.
    </p>
    <FailureAlert :failure="nearest.failure.value" />
    <NSpin v-if="nearest.loading.value" size="small" aria-label="Searching the reference" />
    <NDataTable
      v-if="nearest.data.value"
      size="small"
      :columns="referenceColumns"
      :data="nearest.data.value"
      :row-key="(reference: NearestReference) => reference.lineage.join()"
      :theme-overrides="COMPACT"
      :bordered="false"
    />
    <h3>Samples</h3>
    <TaxonSamples :taxon :lineage />
  </template>
</template>

<style scoped>
.bases {
  max-height: 130px;
  font: 12px monospace;
  overflow-wrap: anywhere;
  overflow-y: auto;
  flex: none;
  user-select: text;
}

:deep(.below-threshold td) {
  color: var(--muted);
  font-style: italic;
}
</style>
