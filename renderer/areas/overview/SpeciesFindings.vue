<script setup lang="ts">
/** The organisms detected in a shotgun run, by their highest relative abundance in any sample. */
import { computed } from 'vue';
import { formatPercent, formatTruncatedList, pluralize } from '../../../worker/contract/common/format.ts';
import { formatOrganismName, isDetected } from '../../../worker/contract/data/profile.ts';
import { useRunStore } from '../../stores/run.ts';
import VerdictTag from '../cometa/VerdictTag.vue';

const MAX_LISTED_ORGANISMS = 8;

const run = useRunStore();
const organisms = computed(() => {
  const detections = run.results
    .flatMap(({ profile, info, taxonomy }) =>
      (profile?.species ?? [])
        .filter(isDetected)
        .map((verdict) => ({ verdict, sample: info.sample, name: formatOrganismName(taxonomy, verdict) })),
    )
    .sort((a, b) => b.verdict.relativeAbundance - a.verdict.relativeAbundance);
  return Array.from(Map.groupBy(detections, ({ name }) => name).values(), (group) => ({
    ...group[0],
    samples: group.map(({ sample }) => sample),
  }));
});
</script>

<template>
  <table v-if="organisms.length" class="findings" aria-label="Detected organisms">
    <thead>
      <tr class="small muted">
        <th>Organism</th>
        <th>Verdict</th>
        <th>{{ run.results.length > 1 ? 'Highest abundance' : 'Abundance' }} (cells)</th>
      </tr>
    </thead>
    <tbody>
      <tr v-for="{ name, verdict, samples } in organisms.slice(0, MAX_LISTED_ORGANISMS)" :key="name">
        <td>
          <a href="#" @click.prevent="run.taxon = verdict.taxon">{{ name }}</a>
          <p v-if="run.results.length > 1" class="small muted">{{ formatTruncatedList(samples, 3) }}</p>
        </td>
        <td><VerdictTag :verdict /></td>
        <td class="number">{{ formatPercent(verdict.relativeAbundance) }}</td>
      </tr>
    </tbody>
  </table>
  <p v-else>No species of the reference database is present.</p>
  <RouterLink v-if="organisms.length > MAX_LISTED_ORGANISMS" to="/results">
    {{ pluralize(organisms.length - MAX_LISTED_ORGANISMS, 'more organism') }} on the Species tab of
    Results&nbsp;›
  </RouterLink>
</template>
