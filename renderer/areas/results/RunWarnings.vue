<script setup lang="ts">
/** Failed samples, reference mismatches and the run's warnings. */
import { NAlert, NButton } from 'naive-ui';
import { computed } from 'vue';
import { classifyJob } from '../../../worker/contract/jobs/classify.ts';
import { pluralize } from '../../../worker/contract/common/format.ts';
import {
  detectReferenceMismatch,
  REFERENCE_MISMATCH_MESSAGES,
} from '../../../worker/contract/data/reference-fit.ts';
import FailureAlert from '../../components/FailureAlert.vue';

import { useRunStore } from '../../stores/run.ts';
import { updateRun, useRunSamples } from './run-samples.ts';

const MAX_LISTED_SAMPLES = 3;

const run = useRunStore();
const { isUpdating, changedSamples } = useRunSamples();

const failure = computed(() => {
  const lines = run.failures.map(({ message }) => message);
  const overflowLines =
    lines.length > MAX_LISTED_SAMPLES ? [`And ${lines.length - MAX_LISTED_SAMPLES} more.`] : [];
  return lines.length
    ? {
        kind: run.failures[0].kind,
        message: [...lines.slice(0, MAX_LISTED_SAMPLES), ...overflowLines].join('\n'),
        details: run.failures.map(({ details, message }) => details ?? message).join('\n'),
      }
    : undefined;
});
const canRetry = computed(() => run.item?.job === classifyJob.kind);

const formatSampleNames = (names: string[]) =>
  names.length > MAX_LISTED_SAMPLES ? pluralize(names.length, 'sample') : names.join(', ');

const referenceMismatches = computed(() =>
  [...Map.groupBy(run.selectedResults, detectReferenceMismatch)].flatMap(([kind, results]) =>
    kind ? { kind, subject: formatSampleNames(results.map(({ info }) => info.sample)) } : [],
  ),
);

/** Each distinct warning, prefixed with its samples unless it applies to all of them. */
const warnings = computed(() => {
  const sampleWarnings = run.selectedResults.flatMap(({ info }) =>
    info.notes.map((note) => ({ note, sample: info.sample })),
  );
  return Array.from(
    Map.groupBy(sampleWarnings, ({ note }) => note),
    ([note, occurrences]) =>
      occurrences.length === run.selectedResults.length
        ? note
        : `${formatSampleNames(occurrences.map(({ sample }) => sample))}: ${note}`,
  );
});
</script>

<template>
  <FailureAlert
    v-if="!isUpdating"
    :failure
    :title="`No result for ${pluralize(run.failures.length, 'sample')}`"
  >
    <NButton v-if="canRetry" size="tiny" @click="updateRun(run.id!)">Try again</NButton>
  </FailureAlert>
  <NAlert v-if="changedSamples.length && !isUpdating" type="warning">
    <div class="row">
      <span class="grow"
        >The read files of {{ formatSampleNames(changedSamples.map(({ name }) => name)) }} have changed since
        this run. Its results do not include the change.</span
      >
      <NButton size="small" @click="updateRun(run.id!)">Classify again</NButton>
    </div>
  </NAlert>
  <NAlert v-for="{ kind, subject } in referenceMismatches" :key="`${run.id} ${kind}`" type="warning" closable>
    <b style="font-weight: 600">The reference does not seem to fit {{ subject }}.</b>
    {{ REFERENCE_MISMATCH_MESSAGES[kind] }}
  </NAlert>
  <NAlert v-if="warnings.length" :key="run.id" type="warning" closable>
    <div style="max-height: 68px; overflow-y: auto" tabindex="0">
      <p v-for="note in warnings" :key="note">{{ note }}</p>
    </div>
  </NAlert>
</template>
