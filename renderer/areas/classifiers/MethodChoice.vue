<script setup lang="ts">
import { NRadio, NRadioGroup, NTag } from 'naive-ui';
import { METHOD_TITLES, METHODS, type MethodName } from '../../../worker/contract/jobs/build.ts';

defineProps<{ recommended?: MethodName }>();
const selectedMethod = defineModel<MethodName>();

const HELP: Record<MethodName, string> = {
  pcmer:
    'Compares each read’s chemical profile with the references’. Best for marker genes such as 16S and ITS.',
  cometa: 'Finds exact matches, rank by rank. Best for whole genomes and shotgun reads.',
};
</script>

<template>
  <NRadioGroup
    v-model:value="selectedMethod"
    name="method"
    role="radiogroup"
    aria-label="Method"
    class="methods"
  >
    <NRadio
      v-for="method in METHODS"
      :key="method"
      :value="method"
      :class="{ chosen: method === selectedMethod }"
    >
      <span class="row">
        <b>{{ METHOD_TITLES[method] }}</b>
        <NTag v-if="method === recommended" size="small" type="primary" round :bordered="false"
          >Recommended</NTag
        >
      </span>
      <p class="small muted">{{ HELP[method] }}</p>
    </NRadio>
  </NRadioGroup>
</template>

<style scoped>
.methods {
  display: grid;
  grid-template-columns: 1fr 1fr;
  gap: 20px;
}

.methods > * {
  padding: 12px;
  border: 1px solid var(--border);
  border-radius: 8px;
}

.methods > .chosen {
  border-color: var(--accent);
}

b {
  font-weight: 600;
}
</style>
