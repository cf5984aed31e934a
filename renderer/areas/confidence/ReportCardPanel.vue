<script setup lang="ts">
import { NAlert } from 'naive-ui';
import { reportCardQuery } from '../../../worker/contract/data/report-card.ts';
import {
  createConfusedTaxaTable,
  createMislabelTable,
} from '../../../worker/figures/classifier/report-card.ts';
import type { PanelProps } from '../../area.ts';
import FailureAlert from '../../components/FailureAlert.vue';
import { useQuery } from '../../composables/query.ts';
import ExpectedAccuracy from './ExpectedAccuracy.vue';
import ListingCard from './ListingCard.vue';

const { directory } = defineProps<PanelProps['classifier']>();
const { data, failure } = useQuery(reportCardQuery, () => ({ directory }));
</script>

<template>
  <div class="stack">
    <FailureAlert :failure />
    <template v-if="data?.card">
      <ExpectedAccuracy :key="directory" :card="data.card" />
      <ListingCard :listing="createConfusedTaxaTable(data.card)" />
      <ListingCard :listing="createMislabelTable(data.card)" />
    </template>
    <NAlert v-else-if="data" type="info" title="This classifier is not calibrated">
      A report card needs a reference of one marker gene with enough sequences to leave some out: at least 50,
      of five taxa or more. Without one, a read’s confidence is a conservative estimate from its identity or
      match rate. Validate can still measure this classifier’s accuracy.
    </NAlert>
  </div>
</template>
