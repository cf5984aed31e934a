<script setup lang="ts">
/** Adds the project's samples to the selected run, and removes samples from it. */
import { NCheckbox, NCheckboxGroup } from 'naive-ui';
import { computed, ref } from 'vue';
import { pluralize } from '../../../worker/contract/common/format.ts';
import { invokeCommand } from '../../bridge.ts';
import FormDialog from '../../components/FormDialog.vue';
import { useRunStore } from '../../stores/run.ts';
import { updateRun, useRunSamples } from './run-samples.ts';

const run = useRunStore();
const { absentSamples } = useRunSamples();

// Fixed while the dialog is open, so that the list does not shift as the changes are applied.
const runId = run.id!;
const members = [
  ...run.results.map(({ directory, info }) => ({
    key: directory,
    name: info.sample,
    status: pluralize(info.reads, 'read'),
  })),
  ...run.incompleteSamples.map(({ directory, sample }) => ({
    key: directory,
    name: sample,
    status: 'no result',
  })),
];
const candidates = absentSamples.value.map(({ id, name }) => ({ key: id, name, status: 'not in this run' }));
const checkedKeys = ref(members.map(({ key }) => key));

const removedKeys = computed(() => [
  ...new Set(members.map(({ key }) => key)).difference(new Set(checkedKeys.value)),
]);
const addedKeys = computed(() => [
  ...new Set(candidates.map(({ key }) => key)).intersection(new Set(checkedKeys.value)),
]);

async function applyChanges(): Promise<void> {
  if (removedKeys.value.length)
    await invokeCommand('removeRunSamples', { id: runId, directories: removedKeys.value });
  if (addedKeys.value.length) updateRun(runId, addedKeys.value);
}
</script>

<template>
  <FormDialog
    title="Samples in this run"
    action="Apply"
    :danger="removedKeys.length > 0"
    :disabled="!removedKeys.length && !addedKeys.length"
    :submit="applyChanges"
  >
    <NCheckboxGroup v-model:value="checkedKeys" class="stack samples">
      <NCheckbox v-for="{ key, name, status } in [...members, ...candidates]" :key :value="key">
        {{ name }} <span class="small muted">{{ status }}</span>
      </NCheckbox>
    </NCheckboxGroup>
    <p v-if="addedKeys.length">
      {{ pluralize(addedKeys.length, 'sample') }} will be classified with this run’s classifier and settings.
      The other results are kept.
    </p>
    <p v-if="removedKeys.length">
      {{ pluralize(removedKeys.length, 'result') }} will be deleted from this run. The reads stay in the
      project.
    </p>
  </FormDialog>
</template>

<style scoped>
.samples {
  gap: 6px;
  max-height: 50vh;
  overflow-y: auto;
}
</style>
