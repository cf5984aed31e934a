<script setup lang="ts">
import { NButton, NCard, NSelect, NTable } from 'naive-ui';
import { computed } from 'vue';
import { sequenceQuery } from '../../../worker/contract/queries/comparison.ts';
import {
  formatDistance,
  listCompleteMeasures,
  MEASURE_TITLES,
  type Comparison,
  type Measure,
} from '../../../worker/contract/data/comparison.ts';
import { pluralize } from '../../../worker/contract/common/format.ts';
import { ROOT } from '../../../worker/contract/data/taxonomy.ts';
import { createPcmerVectorFigure } from '../../../worker/figures/comparison/pcmer-vectors.ts';
import FailureAlert from '../../components/FailureAlert.vue';
import FigureCard from '../../components/FigureCard.vue';
import { useQuery } from '../../composables/query.ts';
import ChoiceButtons from '../../components/ChoiceButtons.vue';
import { useAvailableMeasure } from './measure.ts';

const { comparison, directory } = defineProps<{ comparison: Comparison; directory: string }>();
defineEmits<{ pair: [pair: [number, number]] }>();
const sequence = defineModel<number>('sequence', { required: true });
const selectedMeasure = defineModel<Measure>('measure', { required: true });
const availableMeasures = computed(() => listCompleteMeasures(comparison.info));
const measure = useAvailableMeasure(selectedMeasure, () => availableMeasures.value);
const { data: detail, failure } = useQuery(sequenceQuery, () => ({ directory, sequence: sequence.value }));

const getTaxonName = (i: number) =>
  comparison.taxa[i] === ROOT ? '' : comparison.taxonomy.names[comparison.taxa[i]];
const options = computed(() =>
  comparison.ids.map((id, value) => ({ value, label: `${id} ${getTaxonName(value)}` })),
);
</script>

<template>
  <div class="row">
    <NSelect
      v-model:value="sequence"
      :options
      filterable
      size="small"
      aria-label="Sequence"
      style="width: 340px"
    />
    <ChoiceButtons v-model="measure" label="Measure" :values="availableMeasures" :titles="MEASURE_TITLES" />
    <span v-if="detail" class="muted"
      >{{ pluralize(detail.length, 'base') }}{{ detail.reversed ? ', reverse-complemented' : '' }}</span
    >
  </div>
  <FailureAlert :failure />
  <div v-if="detail" class="columns">
    <NCard size="small" content-class="stack" style="min-width: 0">
      <h2>Nearest sequences to this one</h2>
      <NTable size="small" :bordered="false" aria-label="Nearest sequences">
        <thead>
          <tr>
            <th>Sequence</th>
            <th>Label</th>
            <th>{{ measure === 'alignment' ? 'Dissimilarity' : 'Distance' }}</th>
            <th v-if="comparison.info.alignment" />
          </tr>
        </thead>
        <tbody>
          <tr v-for="{ sequence: other, distance } in detail.nearest[measure]" :key="other">
            <td>
              <NButton text type="primary" @click="sequence = other">{{ comparison.ids[other] }}</NButton>
            </td>
            <td>{{ getTaxonName(other) }}</td>
            <td class="number">{{ formatDistance(distance) }}</td>
            <td v-if="comparison.info.alignment">
              <NButton text type="primary" @click="$emit('pair', [sequence, other])">Align</NButton>
            </td>
          </tr>
        </tbody>
      </NTable>
    </NCard>
    <FigureCard :draw="(theme) => createPcmerVectorFigure(comparison.ids[sequence], detail!.pcmer, theme)" />
  </div>
</template>
