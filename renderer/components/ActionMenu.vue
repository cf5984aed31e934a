<script setup lang="ts">
/** A button that opens a menu. `actions` maps each entry's label to its handler. */
import { Ellipsis } from '@lucide/vue';
import { NButton, NDropdown } from 'naive-ui';

defineProps<{ label: string; actions: Record<string, () => unknown> }>();
</script>

<template>
  <NDropdown
    trigger="click"
    placement="bottom-end"
    :options="Object.keys(actions).map((key) => ({ key, label: key, props: { role: 'menuitem' } }))"
    @select="(key: string) => void actions[key]()"
  >
    <slot>
      <NButton quaternary size="small" :aria-label="label" aria-haspopup="menu" style="padding: 0 6px">
        <Ellipsis :size="17" />
      </NButton>
    </slot>
  </NDropdown>
</template>
