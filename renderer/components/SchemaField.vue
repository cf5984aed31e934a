<script setup lang="ts">
/** The control for one field of a `SchemaForm`. An undefined value means the default. */
import { NInput, NInputNumber, NSelect, NSwitch } from 'naive-ui';
import { computed } from 'vue';
import type * as z from 'zod';
import PathList from './PathList.vue';

export type Field = z.core.JSONSchema.JSONSchema;
type Choice = string | number;

/** An integer list is edited with a multi-select if its range has at most this many values. */
const MAX_CHOICES = 40;

const { field, labels } = defineProps<{ field: Field; label: string; labels?: Record<string, string> }>();
const value = defineModel<unknown>();

const isList = computed(() => field.type === 'array');
const item = computed(() => (isList.value ? ((field.items ?? field.prefixItems?.[0]) as Field) : field));
const isNumeric = computed(() => item.value.type === 'number' || item.value.type === 'integer');
const displayedValue = computed(() => (value.value ?? field.default ?? null) as Choice | Choice[] | null);
const placeholder = computed(() => String(field.default ?? '') || 'Automatic');

const options = computed(() => {
  const { type, minimum = -Infinity, maximum = Infinity } = item.value;
  const hasSmallRange = isList.value && type === 'integer' && maximum - minimum < MAX_CHOICES;
  const range = hasSmallRange
    ? Array.from({ length: maximum - minimum + 1 }, (_, offset) => minimum + offset)
    : [];
  const choices = (item.value.enum as Choice[] | undefined) ?? range;
  return choices.map((choice) => ({ value: choice, label: labels?.[choice] ?? String(choice) }));
});

function setValue(input: Choice | Choice[] | null): void {
  if (!Array.isArray(input)) value.value = input === null || input === '' ? undefined : input;
  else value.value = input.length ? (isNumeric.value ? input.map(Number) : input) : undefined;
}
</script>

<template>
  <PathList
    v-if="item.path"
    :label
    :single="!isList"
    :model-value="[value ?? []].flat() as string[]"
    @update:model-value="setValue(isList ? $event : ($event[0] ?? null))"
  />
  <NSwitch
    v-else-if="field.type === 'boolean'"
    :aria-label="label"
    :value="Boolean(displayedValue)"
    @update:value="value = $event"
  />
  <NSelect
    v-else-if="isList || options.length"
    :aria-label="label"
    :value="displayedValue"
    :options
    :multiple="isList"
    :tag="!options.length"
    :filterable="!options.length"
    :show-arrow="options.length > 0"
    :clearable="field.default === undefined"
    :placeholder="options.length ? placeholder : 'Type each, then press Enter'"
    @update:value="setValue"
  />
  <NInputNumber
    v-else-if="isNumeric"
    class="grow"
    :input-props="{ 'aria-label': label }"
    :value="displayedValue === null ? null : Number(displayedValue)"
    :min="field.minimum"
    :max="field.maximum"
    :step="field.type === 'number' && (field.maximum ?? Infinity) <= 1 ? 0.01 : 1"
    :placeholder
    @update:value="setValue"
  />
  <NInput
    v-else
    :input-props="{ 'aria-label': label }"
    :value="String(value ?? '')"
    :placeholder
    @update:value="setValue"
  />
</template>
