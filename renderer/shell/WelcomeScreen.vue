<script setup lang="ts">
import { FolderDown, FolderOpen, Plus, Sparkles } from '@lucide/vue';
import { until } from '@vueuse/core';
import { NButton } from 'naive-ui';
import { useRouter } from 'vue-router';
import { invokeCommand } from '../bridge.ts';
import { formatDate } from '../dates.ts';
import { useAppStore } from '../stores/app.ts';
import LogoMark from './LogoMark.vue';
import ProjectMenu from './ProjectMenu.vue';
import DropZone from '../components/DropZone.vue';
import { chooseDirectories, getBaseName } from '../composables/files.ts';

const emit = defineEmits<{ open: [dialog: 'new-project' | 'settings' | 'about'] }>();
const app = useAppStore();
const router = useRouter();

async function openExample(): Promise<void> {
  const examplePromise = invokeCommand('openExample', {});
  await Promise.race([examplePromise, until(() => app.state.project).toBeTruthy()]);
  await router.replace('/results');
  await examplePromise;
}

/** Names the project after the first dropped directory, or else after the directory of the first file. */
function analysePaths(paths: string[]): Promise<void> {
  const hasExtension = (path: string) => /\.[a-z]\w{1,9}$/i.test(path);
  const directory = paths.find((path) => !hasExtension(path)) ?? paths[0].replace(/[^\\/]*$/, '');
  const name = getBaseName(directory).trim().slice(0, 200) || 'New analysis';
  return invokeCommand('createProjectFromInputs', { name, paths });
}

async function chooseRunDirectory(): Promise<void> {
  const paths = await chooseDirectories('The directory of a sequencing run');
  if (paths.length) await analysePaths(paths);
}

const startActions = [
  {
    title: 'New project',
    text: 'Start empty, and set up each step yourself.',
    icon: Plus,
    run: () => emit('open', 'new-project'),
  },
  {
    title: 'Open the example',
    text: 'Watch simulated 16S samples go from reads to charts.',
    icon: Sparkles,
    run: openExample,
  },
  {
    title: 'Open a project',
    text: 'Choose a project’s directory, on this computer or a drive.',
    icon: FolderOpen,
    run: () => invokeCommand('openProject', {}),
  },
];
</script>

<template>
  <DropZone label="Drop to analyse" @paths="analysePaths">
    <main class="welcome">
      <header class="row">
        <LogoMark :size="64" />
        <div>
          <h1>Metamer</h1>
          <p class="muted">
            Find out what is in your samples, and how far to trust it. All on this computer.
          </p>
        </div>
      </header>

      <div class="starts">
        <button class="start run" @click="chooseRunDirectory">
          <span class="icon"><FolderDown :size="19" /></span>
          <b>Analyse a sequencing run</b>
          <span class="muted"
            >Drop its directory here, with a metadata table or a reference database if you have one. Or click
            to choose it.</span
          >
        </button>
        <button v-for="{ title, text, icon, run } in startActions" :key="title" class="start" @click="run">
          <span class="icon"><component :is="icon" :size="19" /></span>
          <b>{{ title }}</b>
          <span class="muted">{{ text }}</span>
        </button>
      </div>

      <section aria-label="Recent projects">
        <h2>Recent projects</h2>
        <p v-if="!app.state.recent.length" class="muted none">
          Your projects will be listed here. New to Metamer? The example takes about ten seconds.
        </p>
        <ul v-else>
          <li v-for="{ directory, name, opened, missing } in app.state.recent" :key="directory" class="row">
            <button
              class="row grow recent"
              :disabled="missing"
              @click="invokeCommand('openProject', { directory })"
            >
              <span class="grow">
                <b class="clip">{{ name }}</b>
                <span class="clip small muted">{{ directory }}</span>
              </span>
              <span class="small muted">{{ missing ? 'Moved or deleted' : formatDate(opened) }}</span>
            </button>
            <ProjectMenu :directory :name :missing />
          </li>
        </ul>
      </section>

      <footer class="row">
        <NButton quaternary size="small" @click="router.push('/help')">Manual</NButton>
        <NButton quaternary size="small" @click="emit('open', 'settings')">Settings</NButton>
        <NButton quaternary size="small" @click="emit('open', 'about')">About</NButton>
        <span class="grow" />
        <span class="small muted">Version {{ app.state.version }}</span>
      </footer>
    </main>
  </DropZone>
</template>

<style scoped>
.welcome {
  display: flex;
  flex-direction: column;
  gap: 22px;
  width: 820px;
  height: 100vh;
  margin: auto;
  padding: 5vh 0 20px;
}

header {
  gap: 18px;
}

h1 {
  font-size: 30px;
}

button:is(.start, .recent) {
  color: inherit;
  font: inherit;
  text-align: left;
  cursor: pointer;
}

b {
  display: block;
  font-weight: 600;
}

.starts {
  display: grid;
  grid-template-columns: repeat(3, 1fr);
  gap: 14px;
}

.start,
ul,
.none {
  background: var(--surface);
  border: 1px solid var(--line);
  border-radius: 10px;
}

.start {
  display: flex;
  flex-direction: column;
  gap: 2px;
  padding: 18px;
  transition: border-color 0.15s;
}

.start.run {
  grid-column: 1 / -1;
  align-items: center;
  border: 1.5px dashed var(--accent);
}

.start:hover {
  border-color: var(--accent);
}

.icon {
  display: grid;
  place-items: center;
  width: 36px;
  height: 36px;
  margin-bottom: 10px;
  border-radius: 9px;
  background: var(--tint);
  color: var(--accent);
}

section {
  display: flex;
  flex: 1;
  flex-direction: column;
  gap: 10px;
  min-height: 0;
}

.none {
  padding: 28px;
  text-align: center;
}

ul {
  margin: 0;
  padding: 6px;
  overflow-y: auto;
}

li {
  padding-right: 8px;
  border-radius: 7px;
}

li:hover {
  background: var(--hover);
}

.recent {
  padding: 7px 12px;
  border: 0;
  background: none;
}

.recent .clip {
  display: block;
}

.recent:disabled {
  opacity: 0.6;
  cursor: default;
}
</style>
