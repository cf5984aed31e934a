<script setup lang="ts">
/** A keyboard-accessible ARIA tab list. The caller renders the selected tab's content. */
const { tabs } = defineProps<{ tabs: string[] }>();
const selectedTab = defineModel<string>({ required: true });

function moveSelection({ currentTarget }: KeyboardEvent, offset: number): void {
  const nextIndex = (tabs.indexOf(selectedTab.value) + offset + tabs.length) % tabs.length;
  selectedTab.value = tabs[nextIndex];
  ((currentTarget as HTMLElement).children[nextIndex] as HTMLElement).focus();
}
</script>

<template>
  <div role="tablist" @keydown.left="moveSelection($event, -1)" @keydown.right="moveSelection($event, 1)">
    <button
      v-for="tab in tabs"
      :key="tab"
      role="tab"
      type="button"
      :aria-selected="tab === selectedTab"
      :tabindex="tab === selectedTab ? 0 : -1"
      @click="selectedTab = tab"
    >
      {{ tab }}
    </button>
  </div>
</template>

<style scoped>
div {
  display: flex;
  gap: 22px;
  box-shadow: inset 0 -1px var(--line);
}

button {
  padding: 2px 0 7px;
  border: 0;
  border-bottom: 2px solid transparent;
  background: none;
  color: var(--muted);
  font: inherit;
  font-weight: 500;
  white-space: nowrap;
  cursor: pointer;
}

button:hover {
  color: var(--text);
}

button[aria-selected='true'] {
  border-color: var(--accent);
  color: var(--accent);
}
</style>
