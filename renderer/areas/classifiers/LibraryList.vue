<script setup lang="ts">
import { NButton, NCard } from 'naive-ui';
import { shallowRef } from 'vue';
import type { LibraryEntry } from '../../../worker/contract/queries/library.ts';
import { invokeCommand } from '../../bridge.ts';
import ActionMenu from '../../components/ActionMenu.vue';
import DeleteDialog from '../../components/DeleteDialog.vue';
import FailureAlert from '../../components/FailureAlert.vue';
import { useLibraryStore } from '../../stores/library.ts';
import { describeClassifier, importFromLibrary, saveClassifierFile } from './transfer.ts';

const library = useLibraryStore();
const entryToRemove = shallowRef<LibraryEntry>();

const getActions = (entry: LibraryEntry) => ({
  'Save as one file…': () => saveClassifierFile(entry),
  'Show its directory': () => invokeCommand('reveal', { path: entry.directory }),
  'Remove from the library…': () => (entryToRemove.value = entry),
});
</script>

<template>
  <FailureAlert :failure="library.failure" title="The classifier library cannot be read" />
  <NCard v-if="library.entries.length" size="small" role="region" aria-label="Library" content-class="stack">
    <div>
      <h2>Library</h2>
      <p class="small muted">Every classifier that you build or import is kept here for all your projects.</p>
    </div>
    <div v-for="entry in library.entries" :key="entry.directory" class="row">
      <div class="grow">
        <p class="clip">{{ entry.name }}</p>
        <p class="small muted clip">{{ describeClassifier(entry.info) }}</p>
      </div>
      <NButton v-if="library.unusedEntries.includes(entry)" size="small" @click="importFromLibrary(entry)">
        Use in this project
      </NButton>
      <span v-else class="small muted">In this project</span>
      <ActionMenu :label="`Library actions for ${entry.name}`" :actions="getActions(entry)" />
    </div>
  </NCard>
  <DeleteDialog
    v-if="entryToRemove"
    :title="`Remove “${entryToRemove.name}” from the library?`"
    :remove="() => invokeCommand('removeFromLibrary', { directory: entryToRemove!.directory })"
    @close="entryToRemove = undefined"
  >
    <p>Projects that use it keep it. Its disk space is freed once they have deleted it too.</p>
  </DeleteDialog>
</template>
