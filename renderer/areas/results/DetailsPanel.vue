<script setup lang="ts">
import { NCard } from 'naive-ui';
import { computed } from 'vue';
import { METHOD_OPTIONS } from '../../../worker/contract/data/methods.ts';
import { formatDuration } from '../../../worker/contract/common/format.ts';
import { describeResultSource } from '../../../worker/contract/data/result.ts';
import { createMemoryFigure } from '../../../worker/figures/validation/memory.ts';
import PropertyList from '../../components/PropertyList.vue';
import FigureCard from '../../components/FigureCard.vue';
import { formatFileList } from '../../composables/files.ts';
import { formatDate } from '../../dates.ts';
import { formatSettings } from '../../settings.ts';
import { useProjectStore } from '../../stores/project.ts';
import { useRunStore } from '../../stores/run.ts';

const project = useProjectStore();
const run = useRunStore();
const isClassifyRun = computed(() => run.item?.job === 'classify');

const properties = computed(() => {
  const info = run.selectedResults.at(0)?.info;
  if (!info || !run.item) return {};
  const { classifier, settings } = info;
  const item = project.classifiers.find(({ report }) => report.outcome.id === classifier?.id);
  const methodKeys = classifier ? Object.keys(METHOD_OPTIONS[classifier.method].classify) : [];
  return {
    Classifier: classifier && (item?.name ?? 'Not in this project'),
    Method: describeResultSource(info),
    'Classifier built': classifier && formatDate(classifier.created),
    Reference: classifier && formatFileList(classifier.reference.files.map(({ path }) => path)),
    ...formatSettings(settings ?? {}, ['rule', ...methodKeys, 'seed']),
    Made: `${formatDate(info.created)}, by Metamer ${info.version}`,
    'Time taken': isClassifyRun.value ? formatDuration(run.item.report.seconds) : undefined,
  };
});
</script>

<template>
  <div class="columns">
    <NCard size="small" title="How these results were made"><PropertyList :properties /></NCard>
    <FigureCard
      v-if="isClassifyRun"
      :draw="(theme) => createMemoryFigure(run.item?.report.memory ?? [], theme)"
    />
  </div>
</template>
