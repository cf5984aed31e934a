import { computed, reactive } from 'vue';
import type * as z from 'zod';
import type { Forecast } from '../../worker/contract/queries/estimates.ts';
import type { Failure } from '../../worker/contract/common/failure.ts';
import { formatBytes, formatDuration } from '../../worker/contract/common/format.ts';
import type { Query } from '../../worker/contract/queries/query.ts';
import { useAppStore } from '../stores/app.ts';
import { useProjectStore } from '../stores/project.ts';
import { useQuery } from './query.ts';

/**
 * Returns a job's estimated resources as a sentence, under the user's settings, and the failure that blocks
 * it, if any.
 */
export function useForecast<Schema extends z.ZodObject>(
  query: Query<Schema, Forecast>,
  getParams: () => Omit<z.input<Schema>, 'project'> | undefined,
) {
  const app = useAppStore();
  const project = useProjectStore();
  const { data, failure } = useQuery(query, () => {
    const { threads, memory } = app.state.settings;
    return (
      getParams() && ({ ...getParams(), threads, memory, project: project.directory } as z.input<Schema>)
    );
  });
  const text = computed(() => {
    if (!data.value) return '';
    const { seconds, memory, disk } = data.value;
    const durationText = seconds < 5 ? 'a few seconds' : `about ${formatDuration(seconds)}`;
    return `Expect ${durationText}, ${formatBytes(memory)} of memory and ${formatBytes(disk)} of disk while it runs.`;
  });
  const blockingFailure = computed((): Failure | undefined => {
    if (!data.value || data.value.disk <= data.value.free) return failure.value;
    const message = `The project’s disk has only ${formatBytes(data.value.free)} free. Free some space, or move the project.`;
    return { kind: 'system', message };
  });
  return reactive({ text, obstacle: blockingFailure });
}
