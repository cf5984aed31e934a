<script setup lang="ts">
/** The design of the tests. The slot holds a tab's own controls. */
import { NSelect, NSpin } from 'naive-ui';
import { computed } from 'vue';
import LabelledSelect from '../../components/LabelledSelect.vue';
import { useStudyStore } from './store.ts';

defineProps<{ loading: boolean }>();
const study = useStudyStore();
const otherColumns = computed(() => study.metadata.columns.filter((column) => column !== study.groupBy));
</script>

<template>
  <div class="row" style="gap: 8px 16px; align-items: end; flex-wrap: wrap">
    <slot />
    <template v-if="study.groupBy">
      <div style="flex: 0 1 200px; min-width: 0">
        <span class="small muted">Adjust for</span>
        <NSelect
          v-model:value="study.covariates"
          :options="otherColumns.map((value) => ({ value, label: value }))"
          multiple
          placeholder="No covariate"
          aria-label="Adjust for"
          size="small"
        />
      </div>
      <LabelledSelect
        v-model="study.subject"
        label="Subject, pair or stratum"
        :options="otherColumns"
        none="Independent samples"
        :width="190"
      />
      <LabelledSelect
        v-model="study.referenceGroup"
        label="Reference group"
        :options="study.groups"
        none="Automatic"
        :width="150"
      />
    </template>
    <NSpin v-if="loading" :size="18" aria-label="Computing" />
  </div>
</template>
