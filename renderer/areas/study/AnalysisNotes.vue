<script setup lang="ts">
import { NAlert } from 'naive-ui';

defineProps<{ notes: string[] }>();
</script>

<template>
  <NAlert v-if="notes.length" type="info" :show-icon="false" class="small">
    <p v-for="note in notes" :key="note">{{ note }}</p>
  </NAlert>
</template>
