<script setup lang="ts">
/** A small labelled select. If `none` is set, the select is clearable and shows that text when empty. */
import { NSelect } from 'naive-ui';

const { width = 170 } = defineProps<{
  label: string;
  options: (string | { value: string; label: string })[];
  none?: string;
  width?: number;
  /** Renders the label beside the select instead of above it. */
  inline?: boolean;
}>();
const selected = defineModel<string>();
</script>

<template>
  <div :class="{ row: inline }" :style="{ flex: `0 1 ${width}px`, minWidth: 0 }">
    <span class="small muted" style="flex: none">{{ label }}</span>
    <NSelect
      :value="selected ?? null"
      :options="
        options.map((option) => (typeof option === 'string' ? { value: option, label: option } : option))
      "
      :placeholder="none"
      :clearable="none !== undefined"
      :filterable="options.length > 12"
      :consistent-menu-width="options.length > 100"
      :menu-props="{ style: options.length > 100 ? 'min-width: 320px' : '' }"
      :aria-label="label"
      size="small"
      @update:value="selected = $event ?? undefined"
    />
  </div>
</template>
