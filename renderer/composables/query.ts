import { ref, shallowRef, watch } from 'vue';
import type * as z from 'zod';
import { toFailure, type Failure } from '../../worker/contract/common/failure.ts';
import type { Job, JobReport } from '../../worker/contract/jobs/job.ts';
import type { Query } from '../../worker/contract/queries/query.ts';
import { executeQuery, invokeCommand } from '../bridge.ts';

interface LoadOptions {
  /** Retains the previous result until the next arrives, so that paging or a slider does not flicker. */
  keepPrevious?: boolean;
}

/**
 * Reloads whenever the value of `getParams` changes; undefined loads nothing. Stale responses are discarded.
 */
function useAsyncData<Params, Result>(
  getParams: () => Params | undefined,
  load: (params: Params) => Promise<Result>,
  { keepPrevious }: LoadOptions = {},
) {
  const data = shallowRef<Result>();
  const failure = shallowRef<Failure>();
  const loading = ref(false);
  let latestRequestId = 0;
  let pendingRequest: Promise<unknown> | undefined;

  async function refresh(): Promise<void> {
    const requestId = ++latestRequestId;
    const requestParams = getParams();
    failure.value = undefined;
    loading.value = requestParams !== undefined;
    if (!keepPrevious || requestParams === undefined) data.value = undefined;
    if (requestParams === undefined) return;
    try {
      // A dragged slider issues requests faster than they complete, so only the newest waiting request is
      // sent.
      if (keepPrevious) await pendingRequest;
      if (requestId !== latestRequestId) return;
      const request = load(requestParams);
      pendingRequest = request.catch(() => {});
      const result = await request;
      if (requestId === latestRequestId) data.value = result;
    } catch (error) {
      if (requestId === latestRequestId) [data.value, failure.value] = [undefined, toFailure(error)];
    } finally {
      if (requestId === latestRequestId) loading.value = false;
    }
  }

  watch(() => JSON.stringify(getParams()), refresh, { immediate: true });
  return { data, failure, loading, refresh };
}

export function useQuery<Schema extends z.ZodType, Result>(
  query: Query<Schema, Result>,
  getParams: () => z.input<Schema> | undefined,
  options?: LoadOptions,
) {
  return useAsyncData(getParams, (params) => executeQuery(query, params), options);
}

/** Loads the report of the `job` that created the item. */
export function useReport<Outcome>(job: Job<z.ZodType, Outcome>, getItemId: () => string | undefined) {
  return useAsyncData(
    getItemId,
    (itemId) => invokeCommand('itemReport', { id: itemId }) as Promise<JobReport<Outcome>>,
  );
}
