import { computed, type Ref } from 'vue';
import type { Measure } from '../../../worker/contract/data/comparison.ts';

/**
 * The tabs share one selected measure. A tab that does not support it falls back to its first available
 * measure.
 */
export function useAvailableMeasure(selected: Ref<Measure>, getAvailable: () => readonly Measure[]) {
  return computed({
    get: () => (getAvailable().includes(selected.value) ? selected.value : getAvailable()[0]),
    set: (measure) => (selected.value = measure),
  });
}
