<script setup lang="ts">
/** Controls common to the Study and Report screens: the run and its counting settings. */
import { ChartColumnStacked } from '@lucide/vue';
import { NButton, NSpin } from 'naive-ui';
import { computed, ref } from 'vue';
import { useRouter } from 'vue-router';
import { DENOMINATORS, describeDenominator } from '../../../worker/contract/data/study.ts';
import { pluralize } from '../../../worker/contract/common/format.ts';
import { selectionQuery } from '../../../worker/contract/queries/study.ts';
import EmptyState from '../../components/EmptyState.vue';
import FailureAlert from '../../components/FailureAlert.vue';
import FormDialog from '../../components/FormDialog.vue';
import ItemSelect from '../../components/ItemSelect.vue';
import RunControls from '../../components/RunControls.vue';
import ScreenFrame from '../../components/ScreenFrame.vue';
import { useQuery } from '../../composables/query.ts';
import { useProjectStore } from '../../stores/project.ts';
import { useRunStore } from '../../stores/run.ts';
import RunWarnings from '../results/RunWarnings.vue';
import ImportButton from './ImportButton.vue';
import LabelledSelect from '../../components/LabelledSelect.vue';
import MetadataPanel from './MetadataPanel.vue';
import SelectionPanel from './SelectionPanel.vue';
import { useStudyStore } from './store.ts';

defineProps<{ title: string }>();
const router = useRouter();
const project = useProjectStore();
const run = useRunStore();
const study = useStudyStore();
const editing = ref(false);

const denominators = computed(() =>
  DENOMINATORS.map((value) => ({
    value,
    label: describeDenominator(value, run.rank, [], run.abundance === 'cells'),
  })),
);
const isSelecting = ref(false);
const { data: selection, failure: selectionFailure } = useQuery(selectionQuery, () => study.request, {
  keepPrevious: true,
});
</script>

<template>
  <ScreenFrame :title>
    <template v-if="run.item" #actions>
      <ItemSelect v-model="run.id" :items="project.runs" label="Run" style="width: 260px" />
      <NButton @click="editing = true">Metadata and controls…</NButton>
    </template>
    <EmptyState
      v-if="!run.item"
      :icon="ChartColumnStacked"
      title="No results yet"
      text="Classify your samples first, or bring in reports from Kraken, Bracken or Metabuli."
    >
      <NButton type="primary" @click="router.push('/samples')">Go to Samples</NButton>
      <ImportButton />
    </EmptyState>
    <FailureAlert :failure="run.failure" />
    <NSpin v-if="run.loading" aria-label="Reading the results" style="margin-top: 20vh" />
    <RunWarnings />
    <template v-if="study.request">
      <RunControls with-rank>
        <LabelledSelect
          v-model="study.groupBy"
          label="Group by"
          :options="study.metadata.columns"
          none="Nothing"
          :width="140"
        />
        <LabelledSelect
          v-model="study.denominator"
          label="Relative abundance of"
          :options="denominators"
          :width="200"
        />
        <NButton size="small" style="margin-top: 22px" @click="isSelecting = true"
          >Select samples and taxa…</NButton
        >
      </RunControls>
      <p v-if="selection?.notes.length" role="status" aria-label="Selection" class="small muted">
        {{ selection.notes.join(' ') }}
      </p>
      <FormDialog
        v-if="isSelecting"
        title="Select samples and taxa"
        :width="640"
        @close="isSelecting = false"
      >
        <SelectionPanel />
        <FailureAlert :failure="selectionFailure" />
        <template v-if="selection" #footer
          >{{ selection.samples.length }} of
          {{ pluralize(study.samples.length, 'sample') }} selected</template
        >
      </FormDialog>
      <slot />
    </template>
    <FormDialog v-if="editing" title="Metadata and controls" :width="900" @close="editing = false">
      <MetadataPanel />
    </FormDialog>
  </ScreenFrame>
</template>
