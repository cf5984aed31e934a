<script setup lang="ts">
/** Asks which of several columns of a metadata table holds the sample ids. */
import { NRadio, NRadioGroup } from 'naive-ui';
import { ref } from 'vue';
import { pluralize } from '../../../worker/contract/common/format.ts';
import type { IdColumnQuestion } from '../../../worker/contract/data/metadata.ts';
import FormDialog from '../../components/FormDialog.vue';

defineProps<{
  columns: IdColumnQuestion['idColumns'];
  submit: (idColumn: string) => Promise<void>;
}>();
const selectedName = ref<string>();
</script>

<template>
  <FormDialog
    title="Which column holds the sample ids?"
    action="Use this column"
    :disabled="selectedName === undefined"
    :submit="() => submit(selectedName!)"
  >
    <p>These columns would attach the rows to different samples.</p>
    <NRadioGroup v-model:value="selectedName" class="stack">
      <NRadio
        v-for="{ name, matchCount, examples } in columns"
        :key="name"
        :value="name"
        :disabled="!matchCount"
      >
        {{ name }}
        <span class="muted"
          >({{ examples.join(', ') }}, …): matches {{ pluralize(matchCount, 'sample') }}</span
        >
      </NRadio>
    </NRadioGroup>
  </FormDialog>
</template>
