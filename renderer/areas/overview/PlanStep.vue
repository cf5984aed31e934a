<script setup lang="ts">
/** A row of a list of steps, numbered by its position. */
defineProps<{ title: string }>();
</script>

<template>
  <div role="listitem" :aria-label="title" class="step">
    <b>{{ title }}</b>
    <div class="stack" style="gap: 4px"><slot /></div>
  </div>
</template>

<style scoped>
.step {
  display: grid;
  grid-template-columns: 22px 120px minmax(0, 1fr);
  align-items: baseline;
  gap: 10px;
  counter-increment: step;
}

.step::before {
  content: counter(step);
  border-radius: 50%;
  background: var(--tint);
  color: var(--accent);
  font-weight: 600;
  line-height: 22px;
  text-align: center;
}

b {
  font-weight: 600;
}
</style>
