<script setup lang="ts">
import { NDrawer, NDrawerContent } from 'naive-ui';
import { computed, defineAsyncComponent, onUnmounted } from 'vue';
import { formatLineage, getTaxonPath, ROOT } from '../../../worker/contract/data/taxonomy.ts';
import PanelTabs from '../../components/PanelTabs.vue';
import { useRunStore } from '../../stores/run.ts';

const ReadsPanel = defineAsyncComponent(() => import('../study/ReadsPanel.vue'));

const run = useRunStore();
const selected = computed(() => {
  const { taxonomy, taxon } = run;
  if (!taxonomy || taxon === undefined) return undefined;
  return { taxonomy, taxon, lineage: formatLineage(taxonomy, taxon) };
});
onUnmounted(() => (run.taxon = undefined));
</script>

<template>
  <NDrawer :show="Boolean(selected)" :width="760" @update:show="run.taxon = undefined">
    <NDrawerContent
      v-if="selected?.taxon === ROOT"
      title="Unclassified reads"
      closable
      body-content-class="stack"
    >
      <ReadsPanel :taxon="ROOT" lineage="" />
    </NDrawerContent>
    <NDrawerContent v-else-if="selected" closable body-content-class="stack">
      <template #header>
        <div class="row">
          <i class="swatch" :style="{ background: run.colours(selected.lineage) }" />
          {{ selected.taxonomy.names[selected.taxon] }}
          <span class="small muted">{{ selected.taxonomy.ranks[selected.taxon] }}</span>
        </div>
        <p class="small path">
          <a
            v-for="ancestor in getTaxonPath(selected.taxonomy, selected.taxon).slice(0, -1)"
            :key="ancestor"
            href="#"
            @click.prevent="run.taxon = ancestor"
            >{{ selected.taxonomy.names[ancestor] }}</a
          >
        </p>
      </template>
      <PanelTabs location="taxon" :context="{ taxon: selected.taxon, lineage: selected.lineage }" />
    </NDrawerContent>
  </NDrawer>
</template>

<style scoped>
.path {
  margin-top: 6px;
  font-weight: 400;
  line-height: 1.4;
}

a + a::before {
  content: ' › ';
  color: var(--muted);
}
</style>
