<script setup lang="ts">
/** A list of labels and values, such as settings. Entries with an empty value are omitted. */
defineProps<{ properties: Record<string, string | number | undefined> }>();
</script>

<template>
  <dl>
    <template v-for="(value, label) in properties" :key="label">
      <template v-if="value !== undefined && value !== ''">
        <dt class="muted">{{ label }}</dt>
        <dd>{{ value }}</dd>
      </template>
    </template>
  </dl>
</template>

<style scoped>
dl {
  display: grid;
  grid-template-columns: max-content minmax(0, 1fr);
  gap: 5px 24px;
  margin: 0;
}

dd {
  margin: 0;
  overflow-wrap: anywhere;
  white-space: pre-line;
}
</style>
