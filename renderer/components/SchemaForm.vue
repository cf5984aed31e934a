<script setup lang="ts" generic="Values extends Record<string, unknown>">
/**
 * A form for a job's settings, made from its schema: each field shows its default and its line of help.
 * The model holds only what the user has set. A slot named for a field replaces that field's control.
 */
import { NFormItem } from 'naive-ui';
import { computed } from 'vue';
import * as z from 'zod';
import { formatKey } from '../settings.ts';
import SchemaField, { type Field } from './SchemaField.vue';

const { schema, fields, labels, help } = defineProps<{
  schema: z.ZodObject;
  /** Which fields to show, in order. The default is all. */
  fields?: string[];
  /** Display labels for field keys and enum values. */
  labels?: Record<string, string>;
  /** Overrides of the schema's descriptions, for those specific to the command line. */
  help?: Record<string, string>;
}>();
const values = defineModel<Values>({ required: true });

const fieldSchemas = computed(
  () => z.toJSONSchema(schema, { io: 'input', unrepresentable: 'any' }).properties as Record<string, Field>,
);

/** Strips the method prefix from a description; only the CLI's combined option list needs it. */
const getHelpText = ({ description }: Field) =>
  description?.replace(/^CoMeta: (.)/, (_, first) => first.toUpperCase());

const rows = computed(() =>
  (fields ?? Object.keys(fieldSchemas.value)).map((key) => {
    const value = values.value[key];
    const parseResult = value === undefined ? undefined : z.safeParse(schema.shape[key], value);
    return {
      key,
      field: fieldSchemas.value[key],
      label: labels?.[key] ?? formatKey(key),
      errorMessage: parseResult?.error?.issues[0].message,
      text: help?.[key] ?? getHelpText(fieldSchemas.value[key]),
    };
  }),
);
</script>

<template>
  <div class="fields">
    <NFormItem
      v-for="{ key, field, label, errorMessage: fault, text } in rows"
      :key
      :label
      :feedback="fault ?? text"
      :validation-status="fault ? 'error' : undefined"
    >
      <slot :name="key">
        <SchemaField
          :field
          :label
          :labels
          :model-value="values[key]"
          @update:model-value="values = { ...values, [key]: $event }"
        />
      </slot>
    </NFormItem>
  </div>
</template>
