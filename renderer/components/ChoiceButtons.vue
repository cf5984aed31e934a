<script setup lang="ts" generic="Value extends string">
import { NRadioButton, NRadioGroup } from 'naive-ui';

defineProps<{ label: string; values: readonly Value[]; titles: Record<Value, string> }>();
const selected = defineModel<Value>({ required: true });
</script>

<template>
  <NRadioGroup v-model:value="selected" size="small" role="radiogroup" :aria-label="label" :name="label">
    <NRadioButton v-for="value in values" :key="value" :value>{{ titles[value] }}</NRadioButton>
  </NRadioGroup>
</template>
