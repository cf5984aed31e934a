<script setup lang="ts">
import { NAlert, NButton } from 'naive-ui';
import { pluralize } from '../../worker/contract/common/format.ts';
import { invokeCommand } from '../bridge.ts';
import { getBaseName, type SavedOutput } from '../composables/files.ts';

const saved = defineModel<SavedOutput>();
</script>

<template>
  <NAlert v-if="saved" type="success" closable @close="saved = undefined">
    <div class="row">
      <p class="grow" :title="saved.path" style="overflow-wrap: anywhere">
        Saved {{ saved.files === undefined ? '' : `${pluralize(saved.files, 'file')} in the directory `
        }}{{ getBaseName(saved.path) }}.
        {{ saved.warnings?.join(' ') }}
      </p>
      <NButton size="tiny" @click="invokeCommand('reveal', { path: saved.path })"
        >Show in its directory</NButton
      >
    </div>
  </NAlert>
</template>
