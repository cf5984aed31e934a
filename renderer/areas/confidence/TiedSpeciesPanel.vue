<script setup lang="ts">
import { computed } from 'vue';
import { tiedSpeciesQuery } from '../../../worker/contract/queries/tied-species.ts';
import FailureAlert from '../../components/FailureAlert.vue';
import { useQuery } from '../../composables/query.ts';
import { useRunStore } from '../../stores/run.ts';
import ListingCard from './ListingCard.vue';

const run = useRunStore();
const { data: groups, failure } = useQuery(tiedSpeciesQuery, () => ({
  directories: run.sample ? [run.sample] : run.results.map(({ directory }) => directory),
}));
const listing = computed(() => ({
  title: 'Equally good species',
  caption: groups.value?.length
    ? 'These reads match several species equally well, so the sequenced region cannot tell which one is present. A relative that the reference lacks may match as well.'
    : 'No read matches several species equally well.',
  table: [
    ['Species', 'Reads'],
    ...(groups.value ?? []).map(({ species, readCount }) => [species.join(', '), readCount]),
  ],
}));
</script>

<template>
  <div class="stack">
    <FailureAlert :failure />
    <ListingCard v-if="groups" :listing />
  </div>
</template>
