<script setup lang="ts">
import { ref } from 'vue';
import { settingsSchema } from '../../worker/contract/common/app.ts';
import { invokeCommand } from '../bridge.ts';
import FormDialog from '../components/FormDialog.vue';
import SchemaForm from '../components/SchemaForm.vue';
import { useAppStore } from '../stores/app.ts';

const settings = ref(useAppStore().state.settings);
</script>

<template>
  <FormDialog
    title="Settings"
    action="Save"
    :disabled="!settingsSchema.safeParse(settings).success"
    :submit="() => invokeCommand('saveSettings', settings)"
  >
    <SchemaForm
      v-model="settings"
      :schema="settingsSchema"
      :labels="{ theme: 'Appearance', system: 'Follow the system', light: 'Light', dark: 'Dark' }"
    />
  </FormDialog>
</template>
