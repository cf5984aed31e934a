<script setup lang="ts">
import { NButton, NInput } from 'naive-ui';
import { ref, watch } from 'vue';
import type { ReferencePreview } from '../../../worker/contract/jobs/inspect.ts';

const { preview } = defineProps<{ preview: ReferencePreview }>();
const emit = defineEmits<{ name: [ranks: string[]] }>();

const getCurrentRanks = () => [...preview.levels];
const enteredRanks = ref(getCurrentRanks());
watch(
  () => preview.levels.length,
  () => (enteredRanks.value = getCurrentRanks()),
);

const getEffectiveRanks = () =>
  enteredRanks.value.map((rank, level) => rank.trim() || getCurrentRanks()[level]);

function applyRanks(): void {
  if (String(getEffectiveRanks()) !== String(getCurrentRanks())) emit('name', getEffectiveRanks());
}
</script>

<template>
  <div>
    <p class="small muted">The files do not name their ranks. Change any that is wrong, from the top down:</p>
    <div class="ranks">
      <NInput
        v-for="(_, level) in enteredRanks"
        :key="level"
        v-model:value="enteredRanks[level]"
        size="small"
        placeholder=""
        :input-props="{ 'aria-label': `Name of rank ${level + 1}` }"
        @change="applyRanks"
        @keydown.enter.prevent="applyRanks"
      />
      <NButton v-if="!preview.ranks.length" size="small" @click="emit('name', getEffectiveRanks())"
        >Use these</NButton
      >
    </div>
  </div>
</template>

<style scoped>
.ranks {
  display: grid;
  grid-template-columns: repeat(auto-fill, minmax(92px, 1fr));
  gap: 6px;
  margin-top: 4px;
}
</style>
