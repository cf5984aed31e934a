import { expect, onTestFinished, test } from 'vitest';
import { toFailure } from '../../worker/contract/common/failure.ts';
import { ThreadPool } from '../../worker/runtime/pool.ts';
import { startThread, resolveThreadEntry } from '../../worker/runtime/threads.ts';

const ENTRY = resolveThreadEntry('sample', import.meta.url);

function createPool(size) {
  const pool = new ThreadPool(ENTRY, size);
  onTestFinished(() => pool.close());
  return pool;
}

test('map preserves input order, and bounds read-ahead behind a slow task', async () => {
  let consumedCount = 0;
  function* generateItems() {
    while (consumedCount < 100) yield consumedCount++;
  }
  const results = [];
  for await (const result of createPool(2).map(generateItems(), (thread, item) =>
    thread.after(item ? 0 : 300, item),
  )) {
    expect(consumedCount - results.length).toBeLessThan(20);
    results.push(result);
  }
  expect(results).toEqual([...Array(100).keys()]);
});

test('an InputError keeps its kind and message across threads', async () => {
  const failure = await createPool(1)
    .runOnEachThread((thread) => thread.refuse())
    .catch(toFailure);
  expect(failure).toEqual({ kind: 'input', message: 'a.fq, record 3: it is cut short.' });
});

test('a thread that exits rejects its pending tasks', async () => {
  const results = createPool(2).map([1, 2, 3], (thread, item) =>
    item === 2 ? thread.die() : thread.after(0, item),
  );
  await expect(Array.fromAsync(results)).rejects.toThrow(/stopped unexpectedly/);
});

test('a thread can be terminated during a busy loop', async () => {
  const thread = startThread(ENTRY);
  await thread.call.after(0);
  const rejection = expect(thread.call.spin()).rejects.toThrow('enough');
  await thread.stop(new Error('enough'));
  await rejection;
});
