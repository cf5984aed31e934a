<script setup lang="ts">
import { Network, Plus } from '@lucide/vue';
import { NButton, NCard } from 'naive-ui';
import { computed, ref } from 'vue';
import EmptyState from '../../components/EmptyState.vue';
import JobCard from '../../components/JobCard.vue';
import ScreenFrame from '../../components/ScreenFrame.vue';
import { useProjectStore } from '../../stores/project.ts';
import BuildDialog from './BuildDialog.vue';
import ClassifierActions from './ClassifierActions.vue';
import ClassifierPage from './ClassifierPage.vue';
import ImportMenu from './ImportMenu.vue';
import LibraryList from './LibraryList.vue';
import { describeClassifier } from './transfer.ts';

const { id } = defineProps<{ id?: string }>();
const project = useProjectStore();
const isBuildDialogOpen = ref(false);

const openClassifier = computed(() => project.classifiers.find((item) => item.id === id));
const unfinishedJobs = computed(() => project.getUnfinishedJobs('classifier'));
const isEmpty = computed(() => !project.classifiers.length && !unfinishedJobs.value.length);
</script>

<template>
  <ClassifierPage v-if="openClassifier" :key="openClassifier.id" :item="openClassifier" />
  <ScreenFrame
    v-else
    title="Classifiers"
    lead="Built once from a reference, then used on any number of samples."
  >
    <template v-if="!isEmpty" #actions>
      <ImportMenu />
      <NButton :disabled="!project.references.length" @click="isBuildDialogOpen = true">
        <template #icon><Plus :size="16" /></template>Build a classifier…
      </NButton>
    </template>
    <JobCard v-for="job in unfinishedJobs" :key="job.id" :job />
    <NCard
      v-for="item in project.classifiers.toReversed()"
      :key="item.id"
      size="small"
      role="group"
      :aria-label="item.name"
    >
      <div class="row">
        <div class="grow">
          <h2 class="clip">
            <RouterLink :to="`/classifiers/${item.id}`" style="color: inherit">{{ item.name }}</RouterLink>
          </h2>
          <p class="small muted clip">
            {{ describeClassifier(item.report.outcome) }}
          </p>
        </div>
        <NButton @click="$router.push(`/classifiers/${item.id}`)">Details</NButton>
        <ClassifierActions :item />
      </div>
    </NCard>
    <EmptyState
      v-if="isEmpty"
      :icon="Network"
      title="No classifier yet"
      :text="
        project.references.length
          ? 'Build one from your reference. Metamer suggests the method, and every setting has a default that works.'
          : 'A classifier is built from a reference, so add one first. Or import a classifier that was built elsewhere.'
      "
    >
      <NButton v-if="project.references.length" type="primary" @click="isBuildDialogOpen = true"
        >Build a classifier…</NButton
      >
      <NButton v-else type="primary" @click="$router.push('/references')">Go to References</NButton>
      <ImportMenu />
    </EmptyState>
    <LibraryList />
    <BuildDialog v-if="isBuildDialogOpen" @close="isBuildDialogOpen = false" />
  </ScreenFrame>
</template>
