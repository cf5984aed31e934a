<script setup lang="ts">
/** The classifier's size, and on request the sizes that its reference gives at other k. */
import { NButton } from 'naive-ui';
import { computed } from 'vue';
import * as z from 'zod';
import type { ClassifierInfo } from '../../../worker/contract/jobs/build.ts';
import { referenceSchema } from '../../../worker/contract/data/reference.ts';
import { sizeSchema, sizesJob, type IndexSize } from '../../../worker/contract/jobs/sizes.ts';
import { createIndexSizeFigure } from '../../../worker/figures/classifier/cometa.ts';
import FigureCard from '../../components/FigureCard.vue';
import JobStatus from '../../components/JobStatus.vue';
import { useDocument } from '../../composables/document.ts';
import { useJob } from '../../composables/job.ts';

const { directory, info, size } = defineProps<{ directory: string; info: ClassifierInfo; size: IndexSize }>();
const job = useJob(sizesJob);
const measuredSizes = useDocument('cometa-sizes', z.record(z.string(), z.array(sizeSchema)).default({}));

const sizes = computed(() => {
  const knownSizes = measuredSizes.value[info.id] ?? job.events.value;
  return (knownSizes.some(({ k }) => k === size.k) ? knownSizes : [...knownSizes, size]).toSorted(
    (a, b) => a.k - b.k,
  );
});

async function measureSizes(): Promise<void> {
  const report = await job.start({ ...referenceSchema.parse(info.params), beside: directory });
  if (report) measuredSizes.value = { ...measuredSizes.value, [info.id]: report.outcome };
}
</script>

<template>
  <FigureCard :draw="(theme) => createIndexSizeFigure(sizes, theme)">
    <NButton
      v-if="!measuredSizes[info.id]"
      size="small"
      title="Builds an index at each k and removes it again. That takes up to six times as long as one build."
      :disabled="job.running.value"
      @click="measureSizes"
    >
      Measure k = 15 to 30
    </NButton>
  </FigureCard>
  <JobStatus :job />
</template>
