<script setup lang="ts">
import { ArrowLeft } from '@lucide/vue';
import { NButton } from 'naive-ui';
import type { ClassifierItem } from '../../../worker/contract/data/project.ts';
import { classifierQuery } from '../../../worker/contract/queries/results.ts';
import FailureAlert from '../../components/FailureAlert.vue';
import PanelTabs from '../../components/PanelTabs.vue';
import ScreenFrame from '../../components/ScreenFrame.vue';
import { useQuery } from '../../composables/query.ts';
import ClassifierActions from './ClassifierActions.vue';

const { item } = defineProps<{ item: ClassifierItem }>();
const { data, failure } = useQuery(classifierQuery, () => ({ directory: item.directory }));
</script>

<template>
  <ScreenFrame :title="item.name" :lead="item.report.outcome.summary">
    <template #before>
      <NButton quaternary circle aria-label="All classifiers" @click="$router.push('/classifiers')">
        <ArrowLeft :size="18" />
      </NButton>
    </template>
    <template #actions><ClassifierActions :item /></template>
    <FailureAlert :failure />
    <PanelTabs v-if="data" location="classifier" :context="{ ...data, directory: item.directory }" />
  </ScreenFrame>
</template>
