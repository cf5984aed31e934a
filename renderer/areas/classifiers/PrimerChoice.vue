<script setup lang="ts">
/** Selects a preset primer pair or custom primers. */
import { NInput, NSelect } from 'naive-ui';
import { computed, ref } from 'vue';
import { PRIMER_PRESETS } from '../../../worker/contract/data/primers.ts';

const [NONE, CUSTOM] = [-1, -2];

const primers = defineModel<string[]>();
const isCustom = ref(false);

const options = [
  { value: NONE, label: 'None: reads from anywhere in the gene' },
  ...PRIMER_PRESETS.map(({ region, name }, value) => ({ value, label: `${region} (${name})` })),
  { value: CUSTOM, label: 'My own primers' },
];
const choice = computed({
  get() {
    if (!primers.value) return NONE;
    const presetIndex = PRIMER_PRESETS.findIndex(
      (candidate) => String(candidate.primers) === String(primers.value),
    );
    return isCustom.value || presetIndex < 0 ? CUSTOM : presetIndex;
  },
  set(value) {
    isCustom.value = value === CUSTOM;
    primers.value = value === NONE ? undefined : [...(PRIMER_PRESETS[value]?.primers ?? ['', ''])];
  },
});
</script>

<template>
  <div class="stack grow" style="gap: 6px">
    <NSelect v-model:value="choice" :options aria-label="Primers" :consistent-menu-width="false" />
    <template v-if="choice === CUSTOM">
      <NInput
        v-for="(label, index) in ['Forward primer', 'Reverse primer']"
        :key="label"
        :value="primers?.[index]"
        :placeholder="label"
        :input-props="{ 'aria-label': label }"
        @update:value="primers = primers?.with(index, $event.trim())"
      />
    </template>
  </div>
</template>
