<script setup lang="ts">
import { darkTheme, NConfigProvider, NGlobalStyle } from 'naive-ui';
import { defineAsyncComponent, ref, watch } from 'vue';
import { useRoute, useRouter } from 'vue-router';
import { exampleJob } from '../worker/contract/jobs/example.ts';
import { invokeCommand } from './bridge.ts';
import FailureAlert from './components/FailureAlert.vue';
import SideBar from './shell/SideBar.vue';
import WelcomeScreen from './shell/WelcomeScreen.vue';
import { useAppStore } from './stores/app.ts';
import { failures } from './stores/failures.ts';
import { useProjectStore } from './stores/project.ts';
import { componentTheme, theme } from './theme.ts';
import { ANALYSIS_DOCUMENT, analysisDocumentSchema } from '../worker/contract/jobs/plan-analysis.ts';

const DIALOGS = {
  'new-project': defineAsyncComponent(() => import('./shell/NewProjectDialog.vue')),
  settings: defineAsyncComponent(() => import('./shell/SettingsDialog.vue')),
  about: defineAsyncComponent(() => import('./shell/AboutDialog.vue')),
};

const app = useAppStore();
const project = useProjectStore();
const route = useRoute();
const router = useRouter();
const dialog = ref<keyof typeof DIALOGS>();

app.onMenu(async (action) => {
  if (action === 'open-project') await invokeCommand('openProject', {});
  else if (action === 'close-project') await invokeCommand('closeProject', {});
  else if (action in DIALOGS) dialog.value = action as keyof typeof DIALOGS;
  else await router.push(action);
});

// A project opens on Overview if an analysis is planned, on Results if it has a run, otherwise on References. The previous project's screen is
// unmounted until that route is ready.
const isRouteReady = ref(true);
watch(
  () => project.directory,
  async () => {
    failures.clear();
    const hasRun =
      project.runs.length ||
      project.jobs.some(({ kind, outputItem }) => kind === exampleJob.kind || outputItem?.kind === 'run');
    const isPlanning = analysisDocumentSchema.parse(app.state.project?.documents[ANALYSIS_DOCUMENT]).paths
      .length;
    isRouteReady.value = false;
    await router
      .replace(isPlanning ? '/overview' : hasRun ? '/results' : '/references')
      .finally(() => (isRouteReady.value = true));
  },
  { flush: 'sync' },
);
watch(
  () => project.name,
  (name) => (document.title = name ? `${name} – Metamer` : 'Metamer'),
  { immediate: true },
);
</script>

<template>
  <NConfigProvider :theme="theme.dark ? darkTheme : null" :theme-overrides="componentTheme" abstract>
    <NGlobalStyle />
    <div v-if="project.directory || route.meta.group === 'help'" :key="project.directory" class="frame">
      <SideBar @open="dialog = $event" />
      <main><RouterView v-if="isRouteReady" /></main>
    </div>
    <WelcomeScreen v-else @open="dialog = $event" />
    <component :is="DIALOGS[dialog]" v-if="dialog" @close="dialog = undefined" />
    <div class="failures stack">
      <FailureAlert v-for="[key, failure] in failures" :key :failure closable @close="failures.delete(key)" />
    </div>
  </NConfigProvider>
</template>

<style scoped>
.frame {
  display: grid;
  grid-template-columns: 216px minmax(0, 1fr);
  height: 100vh;
}

main {
  overflow-y: auto;
}

.failures {
  position: fixed;
  right: 20px;
  bottom: 20px;
  z-index: 5000;
  width: 440px;
}

.failures > * {
  background: var(--surface);
  box-shadow: 0 6px 24px #0003;
}
</style>
