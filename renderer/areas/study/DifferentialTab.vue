<script setup lang="ts">
import { NButton } from 'naive-ui';
import { computed, ref } from 'vue';
import { differentialQuery, taxonAbundanceQuery } from '../../../worker/contract/queries/study.ts';
import {
  createEffectFigure,
  createTaxonAbundanceFigure,
  createVolcanoFigure,
} from '../../../worker/figures/study/differential.ts';
import FailureAlert from '../../components/FailureAlert.vue';
import FigureCard from '../../components/FigureCard.vue';
import LabelledSelect from '../../components/LabelledSelect.vue';
import { useQuery } from '../../composables/query.ts';
import AnalysisNotes from './AnalysisNotes.vue';
import DesignControls from './DesignControls.vue';
import { useExport } from './exporting.ts';
import ExportStatus from './ExportStatus.vue';
import { useStudyStore } from './store.ts';

const study = useStudyStore();
const exporter = useExport();
const contrastName = ref<string>();
const selectedLabel = ref<string>();
const { data, failure, loading } = useQuery(
  differentialQuery,
  () => study.request && { ...study.request, contrastName: contrastName.value },
  { keepPrevious: true },
);
const contrast = computed(() => data.value?.contrast);
const effects = computed(() => contrast.value?.effects ?? []);
const labels = computed(() => effects.value.map(({ label }) => label));
const effect = computed(
  () => effects.value.find(({ label }) => label === selectedLabel.value) ?? effects.value.at(0),
);
const { data: abundance } = useQuery(taxonAbundanceQuery, () =>
  loading.value
    ? undefined
    : study.request && effect.value && { ...study.request, lineage: effect.value.lineage },
);
</script>

<template>
  <DesignControls :loading>
    <LabelledSelect
      v-if="data && data.contrastNames.length > 1"
      :model-value="contrast?.name"
      label="Contrast"
      :options="data.contrastNames"
      :width="260"
      @update:model-value="contrastName = $event"
    />
  </DesignControls>
  <FailureAlert :failure />
  <AnalysisNotes :notes="data?.notes ?? []" />
  <template v-if="contrast && effect">
    <div class="columns">
      <FigureCard
        :draw="(theme) => createEffectFigure(contrast!, theme)"
        @pick="selectedLabel = $event.name"
      />
      <div class="stack" style="min-width: 0">
        <LabelledSelect
          :model-value="effect.label"
          label="Taxon"
          :options="labels"
          inline
          style="flex: none"
          @update:model-value="selectedLabel = $event"
        />
        <FigureCard
          v-if="abundance"
          :draw="(theme) => createTaxonAbundanceFigure(abundance!, effect!, contrast!.name, theme)"
        />
      </div>
    </div>
    <FigureCard
      :draw="(theme) => createVolcanoFigure(contrast!, theme)"
      @pick="selectedLabel = $event.name"
    />
    <div class="row">
      <p class="grow small muted">{{ data?.methods }}</p>
      <NButton size="small" @click="exporter.saveExport('differential')">Save all results…</NButton>
    </div>
    <ExportStatus :exporter />
  </template>
</template>
