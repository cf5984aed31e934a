<script setup lang="ts">
/** The root element of every screen: title, subtitle (`lead`), `actions` slot and content. */
defineProps<{ title: string; lead?: string }>();
</script>

<template>
  <div class="screen stack">
    <header class="row">
      <slot name="before" />
      <div class="grow">
        <h1 class="clip">{{ title }}</h1>
        <p v-if="lead" class="muted">{{ lead }}</p>
      </div>
      <slot name="actions" />
    </header>
    <slot />
  </div>
</template>

<style scoped>
.screen {
  flex: 1;
  width: 100%;
  max-width: 1600px;
  min-height: 100%;
  margin: auto;
  padding: 18px 24px 24px;
}
</style>
