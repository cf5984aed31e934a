<script setup lang="ts">
import { computed, ref } from 'vue';
import { flowQuery } from '../../../worker/contract/queries/study.ts';
import { getEventNode, createSankeyFigure } from '../../../worker/figures/study/sankey.ts';
import FailureAlert from '../../components/FailureAlert.vue';
import FigureCard from '../../components/FigureCard.vue';
import { useQuery } from '../../composables/query.ts';
import { useRunStore } from '../../stores/run.ts';
import LabelledSelect from '../../components/LabelledSelect.vue';
import { useStudyStore } from './store.ts';

const run = useRunStore();
const study = useStudyStore();
const selectedSample = ref<string>();
const sample = computed({
  get: () => selectedSample.value ?? run.selectedResults[0]?.info.sample,
  set: (name) => (selectedSample.value = name),
});
const { data: flow, failure } = useQuery(
  flowQuery,
  () => study.request && { ...study.request, sample: sample.value },
  { keepPrevious: true },
);
</script>

<template>
  <FailureAlert :failure />
  <FigureCard
    v-if="flow"
    :draw="(theme) => createSankeyFigure(flow!, run.colours, theme)"
    @pick="run.showLineage(getEventNode(flow.nodes, $event).lineage)"
  >
    <LabelledSelect v-model="sample" label="Sample" :options="study.samples" inline :width="240" />
  </FigureCard>
</template>
