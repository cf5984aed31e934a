import { beforeEach, expect, test, vi } from 'vitest';
import { ref } from 'vue';
import { useQuery } from '../../renderer/composables/query.ts';

const requests = vi.hoisted(() => []);
vi.mock('../../renderer/bridge.ts', () => ({
  executeQuery(_query, params) {
    const request = { params, ...Promise.withResolvers() };
    requests.push(request);
    return request.promise;
  },
}));
beforeEach(() => void requests.splice(0));

const flushPromises = () => new Promise(setImmediate);

/** Returns a query whose first request, with the parameter 1, is pending. */
async function startQuery(options) {
  const params = ref(1);
  const query = useQuery({ name: 'study.run' }, () => params.value, options);
  await flushPromises();
  const setParams = (value) => {
    params.value = value;
    return flushPromises();
  };
  return { ...query, setParams };
}

test.each(['resolve', 'reject'])('a stale request that will %s last is ignored', async (settle) => {
  const { data, failure, loading, setParams } = await startQuery();
  await setParams(2);
  requests[1].resolve('new');
  await flushPromises();
  requests[0][settle](new Error('stale'));
  await flushPromises();
  expect([data.value, failure.value, loading.value]).toEqual(['new', undefined, false]);
});

test('a stale response that arrives first leaves the query loading', async () => {
  const { data, loading, setParams } = await startQuery();
  await setParams(2);
  requests[0].resolve('stale');
  await flushPromises();
  expect([data.value, loading.value]).toEqual([undefined, true]);
});

test('undefined parameters discard the pending response', async () => {
  const { data, loading, setParams } = await startQuery({ keepPrevious: true });
  await setParams(undefined);
  requests[0].resolve('stale');
  await flushPromises();
  expect([data.value, loading.value, requests.length]).toEqual([undefined, false, 1]);
});

test('keepPrevious retains the data, and sends only the newest waiting request', async () => {
  const { data, setParams } = await startQuery({ keepPrevious: true });
  requests[0].resolve('first');
  await flushPromises();
  for (const value of [2, 3, 4]) await setParams(value);
  requests[1].reject(new Error('stale'));
  await flushPromises();
  expect(data.value).toBe('first');
  expect(requests.map(({ params }) => params)).toEqual([1, 2, 4]);
  requests[2].resolve('last');
  await flushPromises();
  expect(data.value).toBe('last');
});

test('a failure clears the data, and the next request clears the failure', async () => {
  const { data, failure, setParams } = await startQuery({ keepPrevious: true });
  requests[0].resolve('first');
  await flushPromises();
  await setParams(2);
  requests[1].reject(new Error('unreadable'));
  await flushPromises();
  expect([data.value, failure.value.message]).toEqual([undefined, 'unreadable']);
  await setParams(3);
  expect(failure.value).toBeUndefined();
});
