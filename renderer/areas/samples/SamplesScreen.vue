<script setup lang="ts">
import { TestTubes } from '@lucide/vue';
import { NButton } from 'naive-ui';
import { ref } from 'vue';
import AddMenu from '../../components/AddMenu.vue';
import DropZone from '../../components/DropZone.vue';
import EmptyState from '../../components/EmptyState.vue';
import MissingFiles from '../../components/MissingFiles.vue';
import PanelTabs from '../../components/PanelTabs.vue';
import ScreenFrame from '../../components/ScreenFrame.vue';
import { chooseFiles, chooseDirectories } from '../../composables/files.ts';
import { useProjectStore } from '../../stores/project.ts';
import SampleSheetDialog from './SampleSheetDialog.vue';

const project = useProjectStore();
const pendingPaths = ref<string[]>([]);

const addFiles = async () =>
  (pendingPaths.value = await chooseFiles('FASTQ, FASTA, BAM or zip files of reads'));
const addDirectory = async () => (pendingPaths.value = await chooseDirectories('A directory of reads'));
</script>

<template>
  <ScreenFrame
    title="Samples"
    lead="Your reads. Metamer reads the files where they are, and never changes them."
  >
    <template v-if="project.samples.length" #actions>
      <AddMenu
        label="Add samples"
        :actions="{ 'Choose a directory…': addDirectory, 'Choose files…': addFiles }"
      />
    </template>
    <MissingFiles :paths="project.samples.flatMap(({ params }) => params.lanes.flat())" />
    <DropZone label="Drop FASTQ, FASTA or BAM files, or a directory of them" @paths="pendingPaths = $event">
      <PanelTabs v-if="project.samples.length" location="samples" :context="{}" />
      <EmptyState
        v-else
        class="droppable"
        :icon="TestTubes"
        title="Add your samples"
        text="Drop a directory of FASTQ, FASTA or BAM files here, compressed or not. Metamer finds mates, lanes and nanopore barcodes, and you can correct them."
      >
        <NButton type="primary" @click="addDirectory">Choose a directory…</NButton>
        <NButton @click="addFiles">Choose files…</NButton>
      </EmptyState>
    </DropZone>
    <SampleSheetDialog v-if="pendingPaths.length" :paths="pendingPaths" @close="pendingPaths = []" />
  </ScreenFrame>
</template>
