<script setup lang="ts">
/** The verdict and abundance of each species in one sample. */
import { NButton, NCheckbox, NDataTable, NEmpty, type DataTableColumns } from 'naive-ui';
import { computed, h, ref } from 'vue';
import { divideOrZero, formatCount, formatPercent } from '../../../worker/contract/common/format.ts';
import { sum } from '../../../worker/contract/common/numbers.ts';
import {
  formatBreadth,
  formatDepth,
  formatIdentity,
  formatOrganismName,
  isDetected,
  type SpeciesVerdict,
} from '../../../worker/contract/data/profile.ts';
import { Reason } from '../../../worker/contract/data/reason.ts';
import { HOST } from '../../../worker/contract/data/study.ts';
import { ROOT } from '../../../worker/contract/data/taxonomy.ts';
import { createNumberColumn, createTextColumn, getPagination } from '../../components/columns.ts';
import LabelledSelect from '../../components/LabelledSelect.vue';
import { useRunStore } from '../../stores/run.ts';
import ExportStatus from '../study/ExportStatus.vue';
import { useExport } from '../study/exporting.ts';
import { useSampleChoice } from './evidence.ts';
import VerdictTag from './VerdictTag.vue';

const run = useRunStore();
const exporter = useExport();
const { sample, samples, result } = useSampleChoice(() => ROOT);
const showsUnsupported = ref(false);
const verdicts = computed(() => result.value?.profile?.species ?? []);
const organisms = computed(() => verdicts.value.filter(isDetected));
const rows = computed(() => (showsUnsupported.value ? verdicts.value : organisms.value));
const totalReads = computed(() => sum(organisms.value.map(({ reads }) => reads)));
const hostReads = computed(() => result.value?.info.unclassifiedByReason[Reason.host] ?? 0);

function openSpecies({ taxon }: SpeciesVerdict): void {
  if (run.results.length > 1) run.sample = sample.value;
  run.taxon = taxon;
}

const getName = (verdict: SpeciesVerdict) => formatOrganismName(run.taxonomy!, verdict);
const getAbundance = ({ relativeAbundance, reads }: SpeciesVerdict) =>
  run.abundance === 'cells' ? relativeAbundance : divideOrZero(reads, totalReads.value);
const columns = computed((): DataTableColumns<SpeciesVerdict> => [
  {
    ...createTextColumn('Organism', getName),
    render: (row) =>
      h(NButton, { text: true, type: 'primary', class: 'organism', onClick: () => openSpecies(row) }, () =>
        getName(row),
      ),
  },
  { ...createTextColumn('Verdict', ({ status }) => status), render: (verdict) => h(VerdictTag, { verdict }) },
  createNumberColumn(
    `Abundance (${run.abundance})`,
    (row) => (isDetected(row) ? getAbundance(row) : undefined),
    formatPercent,
  ),
  createNumberColumn('Reads', (row) => Math.round(isDetected(row) ? row.reads : row.bestMatchReads)),
  { ...createNumberColumn('Identity (95% CI)', ({ identity }) => identity), render: formatIdentity },
  createNumberColumn('Depth', ({ depth }) => depth, formatDepth),
  {
    ...createNumberColumn('Breadth (expected)', ({ breadth }) => breadth),
    render: ({ breadth, expectedBreadth }) => `${formatBreadth(breadth)} (${formatBreadth(expectedBreadth)})`,
  },
]);
</script>

<template>
  <div class="stack">
    <div class="row">
      <LabelledSelect
        v-if="samples.length > 1 && !run.sample"
        v-model="sample"
        label="In"
        :options="samples"
        inline
        :width="260"
      />
      <NCheckbox v-if="verdicts.length > organisms.length" v-model:checked="showsUnsupported">
        Show {{ formatCount(verdicts.length - organisms.length) }} unsupported species
      </NCheckbox>
      <span class="grow" />
      <NButton
        v-if="hostReads"
        size="small"
        @click="exporter.saveExport('sequences', { taxon: HOST, select: 'others' }, 'Reads without host')"
      >
        Save reads without host…
      </NButton>
      <NButton size="small" @click="exporter.saveExport('profile')">Save profile…</NButton>
    </div>
    <ExportStatus :exporter />
    <NDataTable
      size="small"
      :columns
      :data="rows"
      :row-key="(row: SpeciesVerdict) => row.taxon"
      :pagination="getPagination(rows, 12)"
    >
      <template #empty><NEmpty description="No species of the reference database is present." /></template>
    </NDataTable>
    <p class="small muted">
      Abundance is among the detected organisms, as
      {{
        run.abundance === 'cells'
          ? 'cells: reads corrected for genome length'
          : 'reads, which favour long genomes'
      }}. A related organism is one that the reference database lacks, or cannot tell from another species.
      Reads of an unsupported species are counted for the species that explains them, or at a higher rank.
      <template v-if="hostReads"
        >{{ formatPercent(hostReads / result!.info.reads) }} of the reads are the host’s.</template
      >
    </p>
  </div>
</template>

<style scoped>
:deep(th),
:deep(td) {
  white-space: nowrap;
}

:deep(.organism) {
  height: auto;
  line-height: inherit;
  white-space: normal;
  text-align: left;
}
</style>
