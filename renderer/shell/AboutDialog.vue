<script setup lang="ts">
import { NButton } from 'naive-ui';
import { CITATIONS } from '../../worker/contract/common/citations.ts';
import { STARTER } from '../../worker/contract/data/starter.ts';
import { invokeCommand } from '../bridge.ts';
import FormDialog from '../components/FormDialog.vue';
import { useAppStore } from '../stores/app.ts';
import LogoMark from './LogoMark.vue';

const app = useAppStore();
const citations = [CITATIONS['Akbari Rokn Abadi et al. 2024'], CITATIONS['Kawulok and Deorowicz 2015']];
</script>

<template>
  <FormDialog title="About Metamer" :width="600">
    <div class="row">
      <LogoMark :size="44" />
      <div>
        <b>Metamer {{ app.state.version }}</b>
        <p class="small muted">MIT licence · {{ app.state.system }}</p>
      </div>
    </div>
    <h3>Please cite the method that you use</h3>
    <p v-for="citation in citations" :key="citation">{{ citation }}</p>
    <p class="small muted">Starter reference: {{ STARTER.credit }}</p>
    <template #footer>
      <NButton @click="invokeCommand('copy', { text: citations.join('\n') })">Copy the citations</NButton>
      <NButton @click="invokeCommand('showLog', {})">Show the log</NButton>
    </template>
  </FormDialog>
</template>
