<script setup lang="ts">
/** A menu with the caller's `actions`, followed by Rename and Delete for a project item. */
import { computed, ref } from 'vue';
import type { Item, JobOutputItem } from '../../worker/contract/data/project.ts';
import { invokeCommand } from '../bridge.ts';
import ActionMenu from './ActionMenu.vue';
import DeleteItemsDialog from './DeleteItemsDialog.vue';
import RenameDialog from './RenameDialog.vue';

const { item, actions } = defineProps<{ item: Item; actions?: Record<string, () => unknown> }>();
const dialog = ref<'rename' | 'delete'>();

const entries = computed(() => {
  const { directory } = item as Partial<JobOutputItem>;
  return {
    ...actions,
    'Rename…': () => (dialog.value = 'rename'),
    ...(directory && { 'Show its directory': () => invokeCommand('reveal', { path: directory }) }),
    'Delete…': () => (dialog.value = 'delete'),
  };
});
</script>

<template>
  <ActionMenu :label="`Actions for ${item.name}`" :actions="entries" />
  <RenameDialog
    v-if="dialog === 'rename'"
    :name="item.name"
    :rename="(name) => invokeCommand('renameItem', { id: item.id, name })"
    @close="dialog = undefined"
  />
  <DeleteItemsDialog v-if="dialog === 'delete'" :items="[item]" @close="dialog = undefined" />
</template>
