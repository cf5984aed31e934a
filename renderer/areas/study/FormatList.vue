<script setup lang="ts">
import { NButton, NCard } from 'naive-ui';
import { computed } from 'vue';
import { FORMAT_NAMES, FORMATS, type FormatName } from '../../../worker/contract/jobs/export.ts';
import ActionMenu from '../../components/ActionMenu.vue';
import { useRunStore } from '../../stores/run.ts';
import { useExport, type ExportOptions } from './exporting.ts';
import ExportStatus from './ExportStatus.vue';
import { useStudyStore } from './store.ts';

const FEATURES = {
  'A row for each taxon…': { features: 'taxa' },
  'A row for each sequence or ASV…': { features: 'sequences' },
} as const;

/** Export options of the formats that offer several. */
const FORMAT_OPTIONS: Partial<Record<FormatName, Record<string, ExportOptions>>> = {
  table: {
    'Counts as TSV…': {},
    'Counts as CSV…': { csv: true },
    'Relative abundance as TSV…': { values: 'shares' },
    'Relative abundance as CSV…': { values: 'shares', csv: true },
  },
  biom: FEATURES,
  qiime2: FEATURES,
};

const run = useRunStore();
const study = useStudyStore();
const exporter = useExport();
function isFormatAvailable(format: FormatName): boolean {
  const { perRead, cometaOnly } = FORMATS[format];
  return run.results.every(({ info }) =>
    cometaOnly ? info.classifier?.method === 'cometa' && !info.qc?.steps : !perRead || !info.imported,
  );
}

const formats = computed(() =>
  FORMAT_NAMES.filter((format) => format !== 'report' && isFormatAvailable(format)),
);

function describeScope(format: FormatName): string {
  const { allRanks, prefersVariants } = FORMATS[format];
  if (allRanks) return 'all ranks';
  return prefersVariants && study.hasVariants && !study.features ? 'on ASVs' : `at ${run.rank}`;
}

function createSaveActions(format: FormatName) {
  const variants = Object.entries(FORMAT_OPTIONS[format] ?? {});
  return Object.fromEntries(
    variants.map(([label, options]) => [label, () => exporter.saveExport(format, options)]),
  );
}
</script>

<template>
  <ExportStatus :exporter />
  <div class="columns" style="gap: 10px; align-items: stretch">
    <NCard
      v-for="format in formats"
      :key="format"
      size="small"
      role="group"
      :aria-label="FORMATS[format].title"
      content-class="row"
    >
      <div class="grow">
        <h3>
          {{ FORMATS[format].title }}
          <span class="small muted scope">{{ describeScope(format) }}</span>
        </h3>
        <p class="small muted">{{ FORMATS[format].description }}</p>
      </div>
      <ActionMenu v-if="FORMAT_OPTIONS[format]" label="Save" :actions="createSaveActions(format)">
        <NButton size="small" aria-haspopup="menu">Save…</NButton>
      </ActionMenu>
      <NButton v-else size="small" @click="exporter.saveExport(format)">Save…</NButton>
    </NCard>
  </div>
</template>

<style scoped>
.scope {
  margin-left: 6px;
  font-weight: 400;
}
</style>
