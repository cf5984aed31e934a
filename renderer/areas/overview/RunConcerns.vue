<script setup lang="ts">
import { NCard } from 'naive-ui';
import { computed } from 'vue';
import { getSampleGroups } from '../../../worker/contract/data/metadata.ts';
import { STARTER } from '../../../worker/contract/data/starter.ts';
import { ROOT } from '../../../worker/contract/data/taxonomy.ts';
import { getBaseName } from '../../composables/files.ts';
import { useRunStore } from '../../stores/run.ts';
import RunWarnings from '../results/RunWarnings.vue';
import { useStudyStore } from '../study/store.ts';
import { listConcerns } from './concerns.ts';

const run = useRunStore();
const study = useStudyStore();

const concerns = computed(() => {
  const groups =
    study.groupBy && getSampleGroups(study.metadata, study.metadata.columns.indexOf(study.groupBy));
  const classifiedCounts = run.getCladeCounts(ROOT);
  const samples = run.results.map(({ info: { sample, reads } }, index) => ({
    name: sample,
    reads,
    classifiedCount: classifiedCounts[index],
    isControl: study.controls.includes(sample),
    lacksGroup: groups ? !groups.has(sample) : false,
  }));
  const referenceFiles = run.results.at(0)?.info.classifier?.reference.files ?? [];
  return listConcerns(
    samples,
    referenceFiles.some(({ path }) => getBaseName(path) === getBaseName(STARTER.file)),
  );
});
</script>

<template>
  <NCard
    size="small"
    role="region"
    aria-label="What to check"
    content-class="stack"
    content-style="gap: 10px"
  >
    <h2>What to check</h2>
    <RunWarnings />
    <p v-for="{ text, link } in concerns" :key="text" class="concern">
      {{ text }} <RouterLink :to="link.to">{{ link.label }}&nbsp;›</RouterLink>
    </p>
    <p class="muted no-concerns">No sample failed, or has few or mostly unclassified reads.</p>
  </NCard>
</template>

<style scoped>
.concern {
  padding-left: 10px;
  border-left: 3px solid var(--warning);
}

:not(h2) + .no-concerns {
  display: none;
}
</style>
