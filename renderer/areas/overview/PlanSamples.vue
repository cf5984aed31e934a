<script setup lang="ts">
/** Owns the sample sheet of `paths`, so that the plan can replace it by changing this component's key. */
import { computed } from 'vue';
import SampleSheet from '../samples/SampleSheet.vue';
import { useSampleSheet } from '../samples/sample-sheet.ts';

const { paths } = defineProps<{ paths: string[] }>();
const sheet = useSampleSheet(paths);

defineExpose({
  canSave: sheet.canSave,
  /** Whether it adds nothing, as when its samples were added before a build that failed. */
  isEmpty: computed(() => sheet.discovery.value !== undefined && !sheet.usedRows.value.length),
  save: sheet.save,
});
</script>

<template>
  <SampleSheet :sheet />
</template>
