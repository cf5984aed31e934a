<script setup lang="ts">
import { NButton } from 'naive-ui';
import { computed, ref } from 'vue';
import { InputError } from '../../../worker/contract/common/failure.ts';
import type { ClassifierItem } from '../../../worker/contract/data/project.ts';
import ItemMenu from '../../components/ItemMenu.vue';
import { showFailure } from '../../stores/failures.ts';
import { useProjectStore } from '../../stores/project.ts';
import ClassifyDialog from '../samples/ClassifyDialog.vue';
import BuildDialog from './BuildDialog.vue';
import { saveClassifierFile } from './transfer.ts';
import { invokeCommand } from '../../bridge.ts';
import { useLibraryStore } from '../../stores/library.ts';

const { item } = defineProps<{ item: ClassifierItem }>();
const project = useProjectStore();
const library = useLibraryStore();
const dialog = ref<'classify' | 'rebuild'>();

/** A new version is built from the classifier's own reference database, never from another. */
function openRebuildDialog(): void {
  if (project.references.some(({ id }) => item.uses.includes(id))) dialog.value = 'rebuild';
  else
    showFailure(
      new InputError(
        `The reference database of “${item.name}” is not in this project. Add it on the References screen, and build a new classifier from there.`,
      ),
    );
}
const actions = computed(() => ({
  'Build a new version…': openRebuildDialog,
  'Save as one file…': () => saveClassifierFile(item),
  ...(!library.hasClassifier(item.report.outcome.id) && {
    'Add to the library': () => invokeCommand('addToLibrary', { name: item.name, directory: item.directory }),
  }),
}));
</script>

<template>
  <NButton v-if="project.samples.length" type="primary" @click="dialog = 'classify'"
    >Classify samples…</NButton
  >
  <NButton v-else type="primary" @click="$router.push('/samples')">Add samples</NButton>
  <ItemMenu :item :actions />
  <ClassifyDialog
    v-if="dialog === 'classify'"
    :samples="project.samples"
    :using="item.id"
    @close="dialog = undefined"
  />
  <BuildDialog v-if="dialog === 'rebuild'" :previous="item" @close="dialog = undefined" />
</template>
