<script setup lang="ts" generic="Slot extends PanelSlot">
/** The panels that areas have added to a slot, as tabs. */
import { computed, ref } from 'vue';
import type { PanelProps, PanelSlot } from '../area.ts';
import { getPanels } from '../areas.ts';
import TabBar from './TabBar.vue';

const { location, context } = defineProps<{ location: Slot; context: PanelProps[Slot] }>();
const selectedTitle = ref<string>();
const panels = computed(() => getPanels(location, context));
const currentPanel = computed(
  () => panels.value.find(({ title }) => title === selectedTitle.value) ?? panels.value.at(0),
);
</script>

<template>
  <template v-if="currentPanel">
    <TabBar
      v-if="panels.length > 1"
      :tabs="panels.map(({ title }) => title)"
      :model-value="currentPanel.title"
      @update:model-value="selectedTitle = $event"
    />
    <div role="tabpanel" :aria-label="currentPanel.title" class="stack" style="flex: 1">
      <component :is="currentPanel.view" v-bind="context" />
    </div>
  </template>
</template>
