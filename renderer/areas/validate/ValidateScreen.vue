<script setup lang="ts">
import { Target } from '@lucide/vue';
import { NButton, NSelect } from 'naive-ui';
import { computed, ref, watch } from 'vue';
import { isActive } from '../../../worker/contract/data/project.ts';
import { scoreJob } from '../../../worker/contract/jobs/score.ts';
import { validateJob } from '../../../worker/contract/jobs/validate.ts';
import { validationQuery } from '../../../worker/contract/queries/validation.ts';
import EmptyState from '../../components/EmptyState.vue';
import FailureAlert from '../../components/FailureAlert.vue';
import ItemMenu from '../../components/ItemMenu.vue';
import JobCard from '../../components/JobCard.vue';
import ScreenFrame from '../../components/ScreenFrame.vue';
import { useQuery } from '../../composables/query.ts';
import { useAppStore } from '../../stores/app.ts';
import { useProjectStore } from '../../stores/project.ts';
import NewValidationDialog from './NewValidationDialog.vue';
import ScoreDialog from './ScoreDialog.vue';
import ValidationView from './ValidationView.vue';

const RESUME_HINT = 'Every finished fold is kept, and the job goes on from there.';

const app = useAppStore();
const project = useProjectStore();
const dialog = ref<'validate' | 'score'>();

/** Oldest first. A running or stopped validation has a job and a directory, but no item yet. */
const validations = computed(() => {
  const items = [...project.getExperiments(validateJob), ...project.getExperiments(scoreJob)];
  const unfinishedJobs = project.jobs.filter(
    ({ id, kind }) => [validateJob.kind, scoreJob.kind].includes(kind) && !project.item(id),
  );
  return [
    ...items.map((item) => ({ ...item, item, job: undefined })),
    ...unfinishedJobs.flatMap((job) =>
      job.outputItem && job.state !== 'done'
        ? { ...job, ...job.outputItem, directory: job.directory!, item: undefined, job }
        : [],
    ),
  ].sort((a, b) => a.created.localeCompare(b.created));
});
const selectedId = ref<string>();
watch(
  () => validations.value.length,
  () => (selectedId.value = undefined),
);
const selected = computed(
  () => validations.value.find(({ id }) => id === selectedId.value) ?? validations.value.at(-1),
);

const { data: validation, failure } = useQuery(
  validationQuery,
  () => {
    if (!selected.value) return undefined;
    const { id, directory, job } = selected.value;
    return { directory, stamp: `${job?.state} ${app.activity.get(id)?.events.length}` };
  },
  { keepPrevious: true },
);
watch(
  () => selected.value?.id,
  () => (validation.value = undefined),
);
</script>

<template>
  <ScreenFrame title="Validate" lead="Find the method and k-mer length that suit your data.">
    <template v-if="selected" #actions>
      <NSelect
        :value="selected.id"
        :options="validations.map(({ id, name }) => ({ value: id, label: name }))"
        :consistent-menu-width="false"
        aria-label="Validation"
        style="width: 200px"
        @update:value="selectedId = $event"
      />
      <ItemMenu v-if="selected.item" :item="selected.item" />
      <NButton v-if="project.runs.length" @click="dialog = 'score'">Score a result…</NButton>
      <NButton type="primary" @click="dialog = 'validate'">New validation…</NButton>
    </template>
    <JobCard
      v-if="selected?.job"
      :job="{ ...selected.job, notes: validation && !isActive(selected.job) ? [RESUME_HINT] : [] }"
    />
    <FailureAlert :failure />
    <ValidationView
      v-if="selected && validation"
      :id="selected.id"
      :key="selected.id"
      :validation
      :name="selected.name"
      :directory="selected.directory"
      :uses="selected.uses"
      :finished="Boolean(selected.item)"
    />
    <EmptyState
      v-else-if="!selected"
      :icon="Target"
      title="No validations yet"
      text="Cross-validation holds out part of a reference, trains on the rest, and counts how many held-out reads are classified correctly. Try several methods and k-mer lengths at once, then keep the best."
    >
      <NButton type="primary" @click="dialog = 'validate'">New validation…</NButton>
      <NButton v-if="project.runs.length" @click="dialog = 'score'">Score a result…</NButton>
    </EmptyState>
    <NewValidationDialog v-if="dialog === 'validate'" @close="dialog = undefined" />
    <ScoreDialog v-if="dialog === 'score'" @close="dialog = undefined" />
  </ScreenFrame>
</template>
