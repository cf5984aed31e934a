<script setup lang="ts">
/** Accepts files and directories dropped on its content, and grants the renderer access to their paths. */
import { useDropZone } from '@vueuse/core';
import { useTemplateRef } from 'vue';
import { bridge } from '../bridge.ts';

defineProps<{ label: string }>();
const emit = defineEmits<{ paths: [paths: string[]] }>();

const { isOverDropZone } = useDropZone(useTemplateRef('zone'), async (files) => {
  const paths = await bridge.accept(files ?? []);
  if (paths.length) emit('paths', paths);
});
</script>

<template>
  <div ref="zone" class="zone stack">
    <slot />
    <div v-if="isOverDropZone" class="over">{{ label }}</div>
  </div>
</template>

<style scoped>
.zone {
  position: relative;
  flex: 1;
}

.over {
  position: absolute;
  inset: 0;
  z-index: 10;
  display: grid;
  place-items: center;
  border: 2px dashed var(--accent);
  border-radius: 10px;
  background: var(--tint);
  color: var(--accent);
  font-size: 17px;
  font-weight: 600;
  opacity: 0.94;
  pointer-events: none;
}
</style>
