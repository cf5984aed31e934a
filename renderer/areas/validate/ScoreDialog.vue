<script setup lang="ts">
import { NFormItem, NSelect } from 'naive-ui';
import { computed, ref } from 'vue';
import { parseParams } from '../../../worker/contract/jobs/job.ts';
import { scoreJob, scoreSchema, type ScoreParams } from '../../../worker/contract/jobs/score.ts';
import FailureAlert from '../../components/FailureAlert.vue';
import FormDialog from '../../components/FormDialog.vue';
import ItemSelect from '../../components/ItemSelect.vue';
import SchemaForm from '../../components/SchemaForm.vue';
import { launchJob } from '../../composables/job.ts';
import { useProjectStore } from '../../stores/project.ts';
import { useRunStore } from '../../stores/run.ts';

const LABELS = { truth: 'True labels' };
const HELP = { truth: 'A table of each read’s id and true lineage, as for a reference.' };

const project = useProjectStore();
const run = useRunStore();
const directory = ref(run.sample);
const result = computed(
  () => run.results.find((candidate) => candidate.directory === directory.value) ?? run.results.at(0),
);
const settings = ref<Partial<ScoreParams>>({});

function startScoring(): Promise<void> {
  const { directory, info } = result.value!;
  const params = parseParams(scoreSchema, { ...settings.value, result: directory, rank: [run.rank] });
  const name = `${info.sample} against true labels`;
  return launchJob(scoreJob, params, {
    title: `Score ${name}`,
    outputItem: { kind: 'experiment', name, uses: [run.id!] },
  });
}
</script>

<template>
  <FormDialog
    title="Score a result"
    action="Score"
    :submit="startScoring"
    :disabled="!result || !settings.truth"
  >
    <p class="muted">
      Where you know what each read truly is, as with simulated reads, see how many were classified correctly.
    </p>
    <NFormItem label="Run" :show-feedback="false">
      <ItemSelect v-model="run.id" :items="project.runs" label="Run" />
    </NFormItem>
    <FailureAlert :failure="run.failure" />
    <div class="row">
      <NFormItem label="Sample" :show-feedback="false" class="grow">
        <NSelect
          :value="result?.directory"
          :options="run.results.map(({ directory, info }) => ({ value: directory, label: info.sample }))"
          filterable
          aria-label="Sample"
          @update:value="directory = $event"
        />
      </NFormItem>
      <NFormItem label="Rank" :show-feedback="false" class="grow">
        <NSelect
          v-model:value="run.rank"
          :options="run.taxonomy?.rankOrder.map((value) => ({ value, label: value }))"
          aria-label="Rank"
        />
      </NFormItem>
    </div>
    <SchemaForm
      v-model="settings"
      :schema="scoreSchema"
      :fields="['truth', 'confidence']"
      :labels="LABELS"
      :help="HELP"
    />
  </FormDialog>
</template>
