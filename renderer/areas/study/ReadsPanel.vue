<script setup lang="ts">
import { computed } from 'vue';
import { UNCLASSIFIED } from '../../../worker/contract/data/study.ts';
import { ROOT } from '../../../worker/contract/data/taxonomy.ts';
import { useRunStore } from '../../stores/run.ts';
import ReadBrowser from './ReadBrowser.vue';

const { taxon } = defineProps<{ taxon: number; lineage: string }>();
const run = useRunStore();

/** The selected sample, or else the sample with the most reads of the taxon. */
const sample = computed(() => {
  const reads = run
    .getCladeCounts(taxon)
    .map((count, index) => (taxon === ROOT ? run.results[index].info.reads - count : count));
  return (run.sample ? run.selectedResults[0] : run.results[reads.indexOf(Math.max(...reads))])?.info.sample;
});
</script>

<template>
  <ReadBrowser
    v-if="sample"
    :key="lineage"
    :taxon="lineage || UNCLASSIFIED"
    :first-sample="sample"
    with-host
  />
</template>
