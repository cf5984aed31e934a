<script setup lang="ts">
/**
 * A `FormDialog` that starts a job. It shows the estimated resources, and disables submission if they are
 * unavailable.
 */
import type { useForecast } from '../composables/forecast.ts';
import FailureAlert from './FailureAlert.vue';
import FormDialog from './FormDialog.vue';

defineProps<{ title: string; forecast: ReturnType<typeof useForecast> }>();
</script>

<template>
  <FormDialog :title :width="700" :disabled="Boolean(forecast.obstacle)">
    <slot />
    <FailureAlert :failure="forecast.obstacle" />
    <template #footer
      ><span class="small muted" role="status">{{ forecast.text }}</span></template
    >
  </FormDialog>
</template>
