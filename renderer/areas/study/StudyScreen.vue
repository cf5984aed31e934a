<script setup lang="ts">
import { ref } from 'vue';
import TabBar from '../../components/TabBar.vue';
import { useRunStore } from '../../stores/run.ts';
import TaxonDrawer from '../results/TaxonDrawer.vue';
import CompositionTab from './CompositionTab.vue';
import DifferentialTab from './DifferentialTab.vue';
import DiversityTab from './DiversityTab.vue';
import OrdinationTab from './OrdinationTab.vue';
import RunsTab from './RunsTab.vue';
import SankeyTab from './SankeyTab.vue';
import StudyFrame from './StudyFrame.vue';

const OTHER_TABS = {
  Sankey: SankeyTab,
  Diversity: DiversityTab,
  PCoA: OrdinationTab,
  'Differential abundance': DifferentialTab,
  'Two runs': RunsTab,
};
const TABS = ['Bars', 'Heatmap', 'Table', ...Object.keys(OTHER_TABS)];

const run = useRunStore();
const tab = ref(TABS[0]);
</script>

<template>
  <StudyFrame title="Study">
    <TabBar v-model="tab" :tabs="TABS" />
    <div :key="run.id" role="tabpanel" :aria-label="tab" class="stack">
      <component :is="OTHER_TABS[tab as keyof typeof OTHER_TABS]" v-if="tab in OTHER_TABS" />
      <CompositionTab v-else :view="tab" />
    </div>
    <TaxonDrawer />
  </StudyFrame>
</template>
