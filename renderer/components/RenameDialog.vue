<script setup lang="ts">
import { NInput } from 'naive-ui';
import { ref } from 'vue';
import FormDialog from './FormDialog.vue';

const { name } = defineProps<{ name: string; rename: (name: string) => unknown }>();
const newName = ref(name);
</script>

<template>
  <FormDialog title="Rename" action="Rename" :disabled="!newName.trim()" :submit="() => rename(newName)">
    <NInput v-model:value="newName" placeholder="" :input-props="{ 'aria-label': 'Name' }" />
  </FormDialog>
</template>
