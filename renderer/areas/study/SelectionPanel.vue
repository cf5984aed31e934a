<script setup lang="ts">
/** The samples and taxa that every study table, figure, test and export uses. */
import { NCheckbox, NFormItem, NInputNumber, NSelect } from 'naive-ui';
import { computed } from 'vue';
import { compareNatural } from '../../../worker/contract/common/names.ts';
import { getSampleGroups } from '../../../worker/contract/data/metadata.ts';
import { formatLineage } from '../../../worker/contract/data/taxonomy.ts';
import { useRunStore } from '../../stores/run.ts';
import { useStudyStore } from './store.ts';

const run = useRunStore();
const study = useStudyStore();

const conditions = computed(() =>
  study.metadata.columns.flatMap((column, index) =>
    [...new Set(getSampleGroups(study.metadata, index).values())]
      .sort(compareNatural)
      .map((value) => ({ value: `${column}=${value}`, label: `${column} = ${value}` })),
  ),
);
const taxa = computed(() => {
  const taxonomy = run.taxonomy!;
  return taxonomy.names
    .map((name, taxon) => ({
      value: formatLineage(taxonomy, taxon),
      label: `${name} (${taxonomy.ranks[taxon]})`,
    }))
    .slice(1);
});
</script>

<template>
  <h3>Samples</h3>
  <NFormItem
    label="With these metadata values"
    feedback="Values of one column are alternatives. You can also type a condition, such as day>=10 or site!=A."
  >
    <NSelect
      v-model:value="study.where"
      :options="conditions"
      multiple
      filterable
      tag
      placeholder="All samples"
      aria-label="Metadata values"
    />
  </NFormItem>
  <NFormItem label="With at least this many classified reads" :show-feedback="false">
    <NInputNumber
      :value="study.minReads"
      :min="0"
      :step="500"
      :precision="0"
      :input-props="{ 'aria-label': 'Minimum reads' }"
      @update:value="study.minReads = $event ?? 0"
    />
  </NFormItem>
  <h3>Taxa</h3>
  <NFormItem label="Exclude these taxa, such as the host" :show-feedback="false">
    <NSelect
      v-model:value="study.exclude"
      :options="taxa"
      multiple
      filterable
      placeholder="None"
      aria-label="Excluded taxa"
    />
  </NFormItem>
  <NCheckbox :checked="!study.keepOrganelles" @update:checked="study.keepOrganelles = !$event">
    Exclude chloroplasts and mitochondria from a 16S study
  </NCheckbox>
  <NFormItem label="Keep only taxa found in at least this percentage of samples" :show-feedback="false">
    <NInputNumber
      :value="Math.round(study.minPrevalence * 100)"
      :min="0"
      :max="100"
      :step="5"
      :precision="0"
      :input-props="{ 'aria-label': 'Minimum prevalence' }"
      @update:value="study.minPrevalence = ($event ?? 0) / 100"
    />
  </NFormItem>
</template>
