<script setup lang="ts">
/** The controls that alpha and beta diversity share. */
import { NInputNumber } from 'naive-ui';
import { VARIANT_RANK } from '../../../worker/contract/data/variants.ts';
import LabelledSelect from '../../components/LabelledSelect.vue';
import { useRunStore } from '../../stores/run.ts';
import { useStudyStore } from './store.ts';

defineProps<{ withDepth: boolean }>();
const run = useRunStore();
const study = useStudyStore();
</script>

<template>
  <LabelledSelect
    v-if="study.hasVariants && run.rank !== VARIANT_RANK"
    :model-value="study.features ?? 'sequences'"
    label="Computed on"
    :options="[
      { value: 'sequences', label: 'ASVs' },
      { value: 'taxa', label: `Taxa at ${run.rank}` },
    ]"
    :width="140"
    @update:model-value="study.features = $event === 'taxa' ? 'taxa' : undefined"
  />
  <div v-if="withDepth" style="flex: 0 1 130px" title="0 uses all reads of each sample.">
    <span class="small muted">Reads per sample</span>
    <NInputNumber
      :value="study.depth ?? null"
      :min="0"
      :precision="0"
      :show-button="false"
      :update-value-on-input="false"
      :input-props="{ 'aria-label': 'Reads per sample' }"
      placeholder="Automatic"
      size="small"
      @update:value="study.depth = $event ?? undefined"
    />
  </div>
</template>
