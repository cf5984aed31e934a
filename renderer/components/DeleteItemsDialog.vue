<script setup lang="ts">
import { computed } from 'vue';
import { pluralize } from '../../worker/contract/common/format.ts';
import type { Item } from '../../worker/contract/data/project.ts';
import { invokeCommand } from '../bridge.ts';
import { useProjectStore } from '../stores/project.ts';
import DeleteDialog from './DeleteDialog.vue';

const { items } = defineProps<{ items: Item[] }>();
const project = useProjectStore();

const ids = computed(() => items.map(({ id }) => id));
const dependants = computed(() =>
  project.items.filter(({ uses }) => uses.some((id) => ids.value.includes(id))),
);
const unfinishedJobs = computed(() =>
  project.jobs.filter(
    ({ state, outputItem }) => state !== 'done' && outputItem?.uses.some((id) => ids.value.includes(id)),
  ),
);
const title = items.length === 1 ? `Delete “${items[0].name}”?` : `Delete ${items.length} ${items[0].kind}s?`;
const hasDirectory = 'directory' in items[0];
</script>

<template>
  <DeleteDialog :title :remove="() => invokeCommand('deleteItems', { ids })">
    <p v-if="hasDirectory">Its directory in the project is deleted. This cannot be undone.</p>
    <p v-else>Only the entry in this project goes. You can add the files again at any time.</p>
    <p v-if="items[0].kind === 'classifier'">
      Any copy in the classifier library stays, until you remove it there.
    </p>
    <div v-if="dependants.length">
      <p>These were made from it. They stay and can still be read, but cannot be made again without it:</p>
      <ul>
        <li v-for="{ id, name, kind } in dependants" :key="id">
          {{ name }} <span class="muted">({{ kind }})</span>
        </li>
      </ul>
    </div>
    <div v-if="unfinishedJobs.length">
      <p>
        {{ pluralize(unfinishedJobs.length, 'unfinished job uses', 'unfinished jobs use') }} it{{
          hasDirectory ? ', and cannot be resumed without it' : ''
        }}:
      </p>
      <ul>
        <li v-for="job in unfinishedJobs" :key="job.id">
          {{ job.title }} <span class="muted">({{ job.state }})</span>
        </li>
      </ul>
    </div>
    <p v-else-if="!dependants.length">Nothing else in the project depends on it.</p>
  </DeleteDialog>
</template>

<style scoped>
ul {
  margin: 6px 0 0;
  padding-left: 20px;
}
</style>
