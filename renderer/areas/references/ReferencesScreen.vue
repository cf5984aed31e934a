<script setup lang="ts">
import { Library } from '@lucide/vue';
import { NButton, NCard } from 'naive-ui';
import { computed, ref } from 'vue';
import { formatBases, pluralize } from '../../../worker/contract/common/format.ts';
import type { ReferenceItem } from '../../../worker/contract/data/project.ts';
import { STARTER } from '../../../worker/contract/data/starter.ts';
import AddMenu from '../../components/AddMenu.vue';
import DropZone from '../../components/DropZone.vue';
import EmptyState from '../../components/EmptyState.vue';
import ItemMenu from '../../components/ItemMenu.vue';
import MissingFiles from '../../components/MissingFiles.vue';
import ScreenFrame from '../../components/ScreenFrame.vue';
import { chooseFiles, chooseDirectories, formatFileList } from '../../composables/files.ts';
import { useAppStore } from '../../stores/app.ts';
import { useProjectStore } from '../../stores/project.ts';
import BuildDialog from '../classifiers/BuildDialog.vue';
import AddReferenceDialog from './AddReferenceDialog.vue';
import ReferenceStats from './ReferenceStats.vue';

const app = useAppStore();
const project = useProjectStore();
const pendingPaths = ref<string[]>([]);
const buildReferenceId = ref<string>();

const getReferenceFiles = ({ params }: ReferenceItem) => [...params.reference, ...params.taxonomy];
const isStarter = (item: ReferenceItem) => getReferenceFiles(item).includes(app.state.starterFile);

const addFiles = async () =>
  (pendingPaths.value = await chooseFiles('Sequence files, and any table of their labels'));
const addDirectory = async () =>
  (pendingPaths.value = await chooseDirectories('A directory of reference sequences'));
const addStarter = () => (pendingPaths.value = [app.state.starterFile]);
const addActions = computed(() => ({
  'Choose files…': addFiles,
  'Choose a directory…': addDirectory,
  ...(!project.references.some(isStarter) && { 'Use the starter 16S reference': addStarter }),
}));

function describeReference({ summary }: ReferenceItem): string {
  if (!summary) return '';
  const { kind, bases, dialects, unlabelled } = summary;
  const skippedText = unlabelled.count && `${pluralize(unlabelled.count, 'unlabelled sequence')} left out`;
  const parts = [
    kind === 'genomes' ? 'Genomes' : 'Marker genes',
    formatBases(bases),
    ...dialects,
    skippedText,
  ];
  return parts.filter(Boolean).join(' · ');
}
</script>

<template>
  <ScreenFrame
    title="References"
    lead="Reference databases: sequences with known taxonomy, from which classifiers are built."
  >
    <template v-if="project.references.length" #actions>
      <AddMenu label="Add a reference" :actions="addActions" />
    </template>
    <p class="small muted">
      <RouterLink to="/help/references.md"
        >Which file do I need for 16S, ITS, 18S, COI or genomes?</RouterLink
      >
    </p>
    <MissingFiles :paths="project.references.flatMap(getReferenceFiles)" />
    <DropZone label="Drop sequence files, with any table of their labels" @paths="pendingPaths = $event">
      <NCard
        v-for="item in project.references"
        :key="item.id"
        size="small"
        role="group"
        :aria-label="item.name"
        content-class="stack"
        content-style="gap: 12px"
      >
        <div class="row">
          <div class="grow">
            <h2 class="clip">{{ item.name }}</h2>
            <p class="small muted clip">{{ describeReference(item) }}</p>
          </div>
          <NButton
            type="primary"
            :secondary="project.classifiers.length > 0"
            @click="buildReferenceId = item.id"
          >
            Build a classifier…
          </NButton>
          <ItemMenu :item />
        </div>
        <ReferenceStats v-if="item.summary" :summary="item.summary" />
        <p v-if="isStarter(item)" class="small muted">{{ STARTER.description }} {{ STARTER.credit }}</p>
        <p v-else class="small muted clip" :title="getReferenceFiles(item).join('\n')">
          {{ formatFileList(getReferenceFiles(item)) }}
        </p>
      </NCard>
      <EmptyState
        v-if="!project.references.length"
        class="droppable"
        :icon="Library"
        title="Start with a reference"
        text="Drop FASTA files here, with a table of labels if their headers have none. SILVA, GTDB, UNITE, PR2, MIDORI, BOLD, QIIME 2 and NCBI files work as downloaded."
      >
        <NButton type="primary" @click="addFiles">Choose files…</NButton>
        <NButton @click="addDirectory">Choose a directory…</NButton>
        <NButton @click="addStarter">Use the starter 16S reference</NButton>
      </EmptyState>
    </DropZone>
    <AddReferenceDialog v-if="pendingPaths.length" :paths="pendingPaths" @close="pendingPaths = []" />
    <BuildDialog v-if="buildReferenceId" :source="buildReferenceId" @close="buildReferenceId = undefined" />
  </ScreenFrame>
</template>
