<script setup lang="ts">
import { NFormItem, NInput } from 'naive-ui';
import { ref } from 'vue';
import { useRouter } from 'vue-router';
import { buildJob } from '../../../worker/contract/jobs/build.ts';
import { referenceSchema } from '../../../worker/contract/data/reference.ts';
import {
  toBuildSettings,
  formatConfigurationTitle,
  type Run,
} from '../../../worker/contract/data/validation.ts';
import FormDialog from '../../components/FormDialog.vue';
import { launchJob } from '../../composables/job.ts';

const { run, reference, name, uses } = defineProps<{
  run: Run;
  reference: object;
  name: string;
  uses: string[];
}>();
const router = useRouter();
const classifierName = ref(`${name}: ${formatConfigurationTitle(run)}`);

async function buildClassifier(): Promise<void> {
  const params = { ...referenceSchema.parse(reference), ...toBuildSettings(run) };
  const outputItem = { kind: 'classifier', name: classifierName.value, uses } as const;
  await launchJob(buildJob, params, { title: `Build ${outputItem.name}`, outputItem });
  await router.push('/classifiers');
}
</script>

<template>
  <FormDialog
    title="Use this one"
    action="Build"
    :submit="buildClassifier"
    :disabled="!classifierName.trim()"
  >
    <p>
      This builds a classifier with these settings from all of the sequences, with none held back:
      {{ formatConfigurationTitle(run) }}.
    </p>
    <p class="muted">
      Validation tests only taxa that these sequences have. Real samples also hold others, which a classifier
      may misclassify.
    </p>
    <NFormItem label="Name" :show-feedback="false">
      <NInput v-model:value="classifierName" :maxlength="200" :input-props="{ 'aria-label': 'Name' }" />
    </NFormItem>
  </FormDialog>
</template>
