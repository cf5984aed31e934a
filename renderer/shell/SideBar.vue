<script setup lang="ts">
import { Settings } from '@lucide/vue';
import { computed } from 'vue';
import { isActive } from '../../worker/contract/data/project.ts';
import type { Screen } from '../area.ts';
import { screens } from '../areas.ts';
import ProgressLine from '../components/ProgressLine.vue';
import { useAppStore } from '../stores/app.ts';
import { useProjectStore } from '../stores/project.ts';
import LogoMark from './LogoMark.vue';
import ProjectMenu from './ProjectMenu.vue';

defineEmits<{ open: [dialog: 'settings'] }>();

const GROUPS = { classify: 'Classify', explore: 'Explore', methods: 'Test the methods' };

const app = useAppStore();
const project = useProjectStore();
const getGroupScreens = (group: string) => screens.filter((screen) => screen.group === group);
const getScreenLink = ({ path }: Screen) => path.split('/:')[0];

const activeJobs = computed(() => project.jobs.filter(isActive));
const runningJob = computed(() => activeJobs.value.findLast(({ state }) => state === 'running'));
const unfinishedJobs = computed(() =>
  project.jobs.filter(({ state }) => ['failed', 'interrupted'].includes(state)),
);
const itemCounts = computed<Record<string, number>>(() => ({
  References: project.references.length,
  Classifiers: project.classifiers.length,
  Samples: project.samples.length,
  Results: project.runs.length,
}));
</script>

<template>
  <nav aria-label="Screens">
    <div class="row top">
      <LogoMark :size="32" />
      <template v-if="project.directory">
        <b class="grow name" :title="project.name">{{ project.name }}</b>
        <ProjectMenu :directory="project.directory" :name="project.name" open />
      </template>
      <RouterLink v-else to="/">Back to the start</RouterLink>
    </div>

    <div class="grow groups">
      <template v-for="(heading, group) in project.directory ? GROUPS : {}" :key="group">
        <p v-if="getGroupScreens(group).length" class="heading">{{ heading }}</p>
        <RouterLink
          v-for="screen in getGroupScreens(group)"
          :key="screen.path"
          :to="getScreenLink(screen)"
          class="entry"
        >
          <component :is="screen.icon" :size="17" />
          <span class="grow">{{ screen.title }}</span>
          <span v-if="itemCounts[screen.title]" class="small muted number" aria-hidden="true">
            {{ itemCounts[screen.title] }}
          </span>
        </RouterLink>
      </template>
    </div>

    <div class="bottom">
      <template v-if="project.directory">
        <RouterLink
          v-for="screen in getGroupScreens('jobs')"
          :key="screen.path"
          :to="getScreenLink(screen)"
          class="entry"
        >
          <component :is="screen.icon" :size="17" />
          <span class="grow">{{ screen.title }}</span>
          <span v-if="activeJobs.length" class="badge">{{ activeJobs.length }} active</span>
          <span v-else-if="unfinishedJobs.length" class="badge trouble"
            >{{ unfinishedJobs.length }} unfinished</span
          >
        </RouterLink>
        <div v-if="runningJob" class="running small">
          <p class="clip">{{ runningJob.title }}</p>
          <ProgressLine :progress="app.activity.get(runningJob.id)?.progress" brief />
        </div>
      </template>
      <RouterLink
        v-for="screen in getGroupScreens('help')"
        :key="screen.path"
        :to="getScreenLink(screen)"
        class="entry"
      >
        <component :is="screen.icon" :size="17" />{{ screen.title }}
      </RouterLink>
      <button class="entry" @click="$emit('open', 'settings')"><Settings :size="17" />Settings</button>
    </div>
  </nav>
</template>

<style scoped>
nav {
  display: flex;
  flex-direction: column;
  min-height: 0;
  background: var(--surface);
  border-right: 1px solid var(--line);
}

.top {
  padding: 16px 10px 4px 16px;
  min-height: 58px;
}

.name {
  display: -webkit-box;
  -webkit-box-orient: vertical;
  -webkit-line-clamp: 3;
  overflow: hidden;
  overflow-wrap: anywhere;
  font-weight: 600;
  line-height: 1.25;
}

.groups {
  overflow-y: auto;
  padding: 0 10px 8px;
}

.bottom {
  padding: 8px 10px;
  border-top: 1px solid var(--line);
}

.heading {
  margin: 14px 10px 4px;
  color: var(--muted);
  font-size: 11px;
  font-weight: 600;
  letter-spacing: 0.05em;
  text-transform: uppercase;
}

.entry {
  display: flex;
  align-items: center;
  gap: 10px;
  width: 100%;
  height: 33px;
  padding: 0 10px;
  border: 0;
  border-radius: 7px;
  background: none;
  color: inherit;
  font: inherit;
  cursor: pointer;
}

.entry svg {
  color: var(--muted);
}

.entry:hover {
  background: var(--hover);
}

.entry.router-link-active,
.entry.router-link-active svg {
  background: var(--tint);
  color: var(--accent);
  font-weight: 600;
}

.badge {
  color: var(--accent);
  font-size: 12px;
  font-weight: 500;
}

.trouble {
  color: var(--warning);
}

.running {
  padding: 2px 10px 8px;
}
</style>
