<script setup lang="ts">
import { NButton, NFormItem, NInput } from 'naive-ui';
import { ref } from 'vue';
import { invokeCommand } from '../bridge.ts';
import FormDialog from '../components/FormDialog.vue';
import { chooseDirectories } from '../composables/files.ts';
import { useAppStore } from '../stores/app.ts';

const app = useAppStore();
const name = ref('');
const parent = ref<string>();

async function chooseParentDirectory(): Promise<void> {
  const [directory] = await chooseDirectories('Where to keep the project', { many: false });
  parent.value = directory ?? parent.value;
}
</script>

<template>
  <FormDialog
    title="New project"
    action="Create"
    :disabled="!name.trim()"
    :submit="() => invokeCommand('createProject', { name, parent })"
  >
    <NFormItem label="Name" :show-feedback="false">
      <NInput v-model:value="name" placeholder="Mouse gut study" :input-props="{ 'aria-label': 'Name' }" />
    </NFormItem>
    <NFormItem
      label="Location"
      feedback="The project gets a directory here, which you can move or back up whole."
    >
      <div class="row grow">
        <span class="grow clip">{{ parent ?? app.state.projectsDirectory }}</span>
        <NButton size="small" @click="chooseParentDirectory">Change…</NButton>
      </div>
    </NFormItem>
  </FormDialog>
</template>
