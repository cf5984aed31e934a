<script setup lang="ts">
import { NAlert, NCard } from 'naive-ui';
import { computed } from 'vue';
import { formatBases, formatBytes, formatDuration } from '../../../worker/contract/common/format.ts';
import { countTaxaPerRank } from '../../../worker/contract/data/taxonomy.ts';
import { createMemoryFigure } from '../../../worker/figures/validation/memory.ts';
import type { PanelProps } from '../../area.ts';
import PropertyList from '../../components/PropertyList.vue';
import FigureCard from '../../components/FigureCard.vue';
import { formatFileList } from '../../composables/files.ts';
import { formatDate } from '../../dates.ts';
import { formatSettings } from '../../settings.ts';
import { useProjectStore } from '../../stores/project.ts';
import ReferenceStats from '../references/ReferenceStats.vue';
import { getBuildFields } from './build-settings.ts';

const { directory, info, taxonomy } = defineProps<{
  directory: string;
  info: PanelProps['classifier']['info'];
  taxonomy: PanelProps['classifier']['taxonomy'];
}>();
const project = useProjectStore();

const item = computed(() => project.classifiers.find((candidate) => candidate.directory === directory));
const buildReport = computed(() => (item.value?.job === 'build' ? item.value.report : undefined));
const properties = computed(() => ({
  ...formatSettings(info.params, ['method', ...getBuildFields(info.method, info.reference.kind)]),
  Reference: `${formatFileList(info.reference.files.map(({ path }) => path))} (${formatBases(info.reference.bases)})`,
  'Size on disk': formatBytes(info.bytes),
  Built: `${formatDate(info.created)}, by Metamer ${info.version}`,
  'Time taken': buildReport.value && formatDuration(buildReport.value.seconds),
  'Used by': project.runs
    .filter(({ uses }) => uses.includes(item.value?.id ?? ''))
    .map(({ name }) => name)
    .join('\n'),
}));
</script>

<template>
  <NAlert v-if="info.notes.length" type="info">
    <p v-for="note in info.notes" :key="note">{{ note }}</p>
  </NAlert>
  <NCard size="small" title="Reference database">
    <ReferenceStats :summary="{ sequences: info.reference.sequences, ranks: countTaxaPerRank(taxonomy) }" />
  </NCard>
  <div class="columns">
    <NCard size="small" title="How it was built"><PropertyList :properties /></NCard>
    <FigureCard v-if="buildReport" :draw="(theme) => createMemoryFigure(buildReport?.memory ?? [], theme)" />
  </div>
</template>
