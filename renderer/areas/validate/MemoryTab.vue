<script setup lang="ts">
import { validateJob } from '../../../worker/contract/jobs/validate.ts';
import type { Run } from '../../../worker/contract/data/validation.ts';
import { createMemoryFigure } from '../../../worker/figures/validation/memory.ts';
import {
  createVectorMemoryFigure,
  selectRunsWithVectors,
} from '../../../worker/figures/validation/curves.ts';
import FigureCard from '../../components/FigureCard.vue';
import { useReport } from '../../composables/query.ts';

/** `item` is the validation's id; undefined until the job has finished. */
const { item } = defineProps<{ runs: Run[]; item?: string }>();
const { data: report } = useReport(validateJob, () => item);
</script>

<template>
  <FigureCard v-if="selectRunsWithVectors(runs).length" :draw="() => createVectorMemoryFigure(runs)" />
  <FigureCard v-if="report" :draw="(theme) => createMemoryFigure(report!.memory, theme)" />
  <p v-else-if="!item" class="muted">The memory that the job took is shown here once it ends.</p>
</template>
