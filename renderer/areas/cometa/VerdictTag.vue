<script setup lang="ts">
import { NTag } from 'naive-ui';
import {
  describeVerdict,
  STATUS_TITLES,
  type SpeciesVerdict,
} from '../../../worker/contract/data/profile.ts';
import { useRunStore } from '../../stores/run.ts';

const TAG_TYPES = { present: 'success', related: 'warning', unsupported: 'default' } as const;

defineProps<{ verdict: SpeciesVerdict }>();
const run = useRunStore();
</script>

<template>
  <NTag size="small" :type="TAG_TYPES[verdict.status]" :title="describeVerdict(run.taxonomy!, verdict)">
    {{ STATUS_TITLES[verdict.status] }}
  </NTag>
</template>
