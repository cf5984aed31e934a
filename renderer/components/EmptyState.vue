<script setup lang="ts">
/** Placeholder for a screen without data. The slot holds the buttons for the next step. */
import type { Component } from 'vue';

defineProps<{ icon: Component; title: string; text: string }>();
</script>

<template>
  <div class="empty">
    <span class="icon"><component :is="icon" :size="26" /></span>
    <h2>{{ title }}</h2>
    <p class="muted">{{ text }}</p>
    <div class="row"><slot /></div>
  </div>
</template>

<style scoped>
.empty {
  display: flex;
  flex: 1;
  flex-direction: column;
  align-items: center;
  justify-content: center;
  gap: 6px;
  padding: 40px 24px;
  text-align: center;
}

.icon {
  display: grid;
  place-items: center;
  width: 56px;
  height: 56px;
  margin-bottom: 10px;
  border-radius: 16px;
  background: var(--tint);
  color: var(--accent);
}

h2 {
  font-size: 17px;
}

p {
  max-width: 480px;
  margin-bottom: 14px;
}
</style>
