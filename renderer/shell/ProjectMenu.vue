<script setup lang="ts">
import { ref } from 'vue';
import { invokeCommand } from '../bridge.ts';
import ActionMenu from '../components/ActionMenu.vue';
import DeleteDialog from '../components/DeleteDialog.vue';
import RenameDialog from '../components/RenameDialog.vue';

const { directory, open, missing } = defineProps<{
  directory: string;
  name: string;
  open?: boolean;
  missing?: boolean;
}>();
const dialog = ref<'rename' | 'delete'>();

const getActions = () => ({
  ...(!missing && { 'Rename…': () => (dialog.value = 'rename') }),
  ...(open && {
    'Show its directory': () => invokeCommand('reveal', { path: directory }),
    'Close project': () => invokeCommand('closeProject', {}),
  }),
  ...(!open && { 'Remove from this list': () => invokeCommand('forgetProject', { directory }) }),
  ...(!missing && { 'Delete…': () => (dialog.value = 'delete') }),
});
</script>

<template>
  <ActionMenu :label="`Actions for the project ${name}`" :actions="getActions()" />
  <RenameDialog
    v-if="dialog === 'rename'"
    :name
    :rename="(name) => invokeCommand('renameProject', { directory, name })"
    @close="dialog = undefined"
  />
  <DeleteDialog
    v-if="dialog === 'delete'"
    :title="`Delete the project “${name}”?`"
    :remove="() => invokeCommand('deleteProject', { directory })"
    @close="dialog = undefined"
  >
    <p>
      Its classifiers, results, validations, comparisons and unfinished jobs are deleted with it. This cannot
      be undone.
    </p>
    <p>The classifier library keeps its copies.</p>
  </DeleteDialog>
</template>
