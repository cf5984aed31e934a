<script setup lang="ts">
import { NAlert, NButton } from 'naive-ui';
import { ref } from 'vue';
import { formatFailureDetails } from '../../worker/contract/data/details.ts';
import type { Failure } from '../../worker/contract/common/failure.ts';
import { invokeCommand } from '../bridge.ts';
import { useAppStore } from '../stores/app.ts';

defineProps<{ failure?: Failure; title?: string }>();
const app = useAppStore();
const copiedMessage = ref<string>();

async function copyDetails(failure: Failure): Promise<void> {
  await invokeCommand('copy', {
    text: `Metamer ${app.state.version}, ${app.state.system}\n${formatFailureDetails(failure)}`,
  });
  copiedMessage.value = failure.message;
}
</script>

<template>
  <NAlert
    v-if="failure"
    type="error"
    :title="title ?? (failure.kind === 'internal' ? 'Something went wrong in Metamer' : undefined)"
  >
    <p>{{ failure.message }}</p>
    <div class="row">
      <slot />
      <NButton size="tiny" @click="copyDetails(failure)">{{
        copiedMessage === failure.message ? 'Copied' : 'Copy details'
      }}</NButton>
    </div>
  </NAlert>
</template>

<style scoped>
p {
  margin-bottom: 8px;
  overflow-wrap: anywhere;
  white-space: pre-line;
}
</style>
