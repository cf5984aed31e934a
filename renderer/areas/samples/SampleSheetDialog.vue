<script setup lang="ts">
/** Adds the samples found in `paths` or, without them, edits the project's samples. */
import { computed } from 'vue';
import { pluralize } from '../../../worker/contract/common/format.ts';
import FormDialog from '../../components/FormDialog.vue';
import SampleSheet from './SampleSheet.vue';
import { useSampleSheet } from './sample-sheet.ts';

const { paths = undefined } = defineProps<{ paths?: string[] }>();
const sheet = useSampleSheet(paths);
const { rows, usedRows, removedSamples, canSave } = sheet;

const action = computed(() => {
  const newCount = usedRows.value.filter(({ id }) => !id).length;
  const updatedCount = usedRows.value.length - newCount;
  if (!paths) return 'Save';
  if (!updatedCount) return `Add ${pluralize(newCount, 'sample')}`;
  return newCount
    ? `Add ${newCount} and update ${pluralize(updatedCount, 'sample')}`
    : `Update ${pluralize(updatedCount, 'sample')}`;
});
</script>

<template>
  <FormDialog
    :title="paths ? 'Add samples' : 'Edit the sample sheet'"
    :action
    :width="1000"
    :disabled="!canSave"
    :submit="sheet.save"
  >
    <SampleSheet :sheet />
    <template #footer>
      <span v-if="removedSamples.length" class="small muted">
        Saving removes
        {{
          removedSamples
            .slice(0, 3)
            .map(({ name }) => name)
            .join(', ')
        }}{{ removedSamples.length > 3 ? ` and ${removedSamples.length - 3} more` : '' }}
        from the project. Read files and existing results stay.
      </span>
      <span v-else-if="rows.length > usedRows.length" class="small muted"
        >{{ rows.length - usedRows.length }} left out.</span
      >
    </template>
  </FormDialog>
</template>
