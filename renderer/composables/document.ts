import { computed, shallowRef, watch, type WritableComputedRef } from 'vue';
import type * as z from 'zod';
import { invokeCommand } from '../bridge.ts';
import { useAppStore } from '../stores/app.ts';

/**
 * A JSON document stored in the project under `name`. Assigning a new value saves it. `schema` must have a
 * default, which applies until the first save.
 */
export function useDocument<Schema extends z.ZodType>(
  name: string,
  schema: Schema,
): WritableComputedRef<z.output<Schema>> {
  const app = useAppStore();
  const storedJson = computed(() => JSON.stringify(app.state.project?.documents[name] ?? undefined));
  const json = shallowRef(storedJson.value);
  let pendingSaveCount = 0;
  // While saves are pending, the stored value lags behind the user's input.
  watch(storedJson, () => pendingSaveCount || (json.value = storedJson.value));

  async function saveValue(value: unknown): Promise<void> {
    json.value = JSON.stringify(value);
    pendingSaveCount++;
    try {
      await invokeCommand('saveDocument', { name, value });
    } finally {
      if (--pendingSaveCount === 0) json.value = storedJson.value;
    }
  }

  return computed({
    get: () => schema.parse(json.value && JSON.parse(json.value)),
    set: (value) => void saveValue(value),
  });
}
