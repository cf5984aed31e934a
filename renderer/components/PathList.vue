<script setup lang="ts">
/** An editable list of file or directory paths. */
import { NButton, NTag } from 'naive-ui';
import { getBaseName, chooseFiles, chooseDirectories } from '../composables/files.ts';

const MAX_VISIBLE_PATHS = 6;

const { label, single } = defineProps<{ label: string; single?: boolean }>();
const paths = defineModel<string[]>({ required: true });

async function addPaths(choosePaths: typeof chooseFiles): Promise<void> {
  const selectedPaths = await choosePaths(label, { many: !single });
  if (selectedPaths.length)
    paths.value = single ? selectedPaths : [...new Set([...paths.value, ...selectedPaths])];
}
</script>

<template>
  <div class="row" role="group" :aria-label="label" style="flex-wrap: wrap; gap: 6px">
    <!-- First, since a dialog focuses its first control, and Enter must not remove a file. -->
    <NButton size="small" @click="addPaths(chooseFiles)">{{
      single ? 'Choose a file…' : 'Add files…'
    }}</NButton>
    <NButton v-if="!single" size="small" @click="addPaths(chooseDirectories)">Add a directory…</NButton>
    <NTag
      v-for="path in paths.slice(0, MAX_VISIBLE_PATHS)"
      :key="path"
      :title="path"
      closable
      @close="paths = paths.filter((other) => other !== path)"
    >
      {{ getBaseName(path) }}
    </NTag>
    <span v-if="paths.length > MAX_VISIBLE_PATHS" class="muted"
      >and {{ paths.length - MAX_VISIBLE_PATHS }} more</span
    >
  </div>
</template>
