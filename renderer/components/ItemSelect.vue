<script setup lang="ts">
/** Chooses one of the project's items by its id. */
import { NSelect } from 'naive-ui';
import type { Item } from '../../worker/contract/data/project.ts';

defineProps<{ items: Item[]; label: string }>();
const selectedId = defineModel<string>();
</script>

<template>
  <NSelect
    v-model:value="selectedId"
    :aria-label="label"
    :placeholder="label"
    :consistent-menu-width="false"
    :options="items.map(({ id, name }) => ({ value: id, label: name }))"
  />
</template>
