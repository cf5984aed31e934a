import { useDebounceFn } from '@vueuse/core';
import { computed, shallowRef, watch, type WritableComputedRef } from 'vue';
import * as z from 'zod';
import { useProjectStore } from '../stores/project.ts';
import { useDocument } from './document.ts';

/** Dragging the threshold or typing a title is saved once it pauses for this long. */
const SAVE_DELAY_MS = 200;

/** An absent choice is at its default. */
const choicesSchema = z
  .object({
    rank: z.string(),
    threshold: z.number(),
    abundance: z.enum(['reads', 'cells']),
    reportTitle: z.string(),
    reportSections: z.array(z.string()),
    /** The directories of the validations and comparisons in the report. */
    reportExperiments: z.array(z.string()),
    /** The directory of the run that the report compares with. */
    reportOtherRun: z.string(),
  })
  .partial();
type RunChoices = z.output<typeof choicesSchema>;

/** How the run `getRunId()` is displayed and reported. Assigning merges into its choices in the project. */
export function useRunChoices(getRunId: () => string | undefined): WritableComputedRef<RunChoices> {
  const project = useProjectStore();
  const stored = useDocument('run-choices', z.record(z.string(), choicesSchema).default({}));
  const unsaved = shallowRef<Record<string, RunChoices>>();
  watch(
    () => project.directory,
    () => (unsaved.value = undefined),
    { flush: 'sync' },
  );
  const scheduleSave = useDebounceFn(() => {
    if (unsaved.value) stored.value = unsaved.value;
    unsaved.value = undefined;
  }, SAVE_DELAY_MS);
  const choicesByRun = computed(() => unsaved.value ?? stored.value);
  return computed({
    get: () => choicesByRun.value[getRunId() ?? ''] ?? {},
    set(changes) {
      const id = getRunId();
      if (!id) return;
      unsaved.value = { ...choicesByRun.value, [id]: { ...choicesByRun.value[id], ...changes } };
      void scheduleSave();
    },
  });
}
