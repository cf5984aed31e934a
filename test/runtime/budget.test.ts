import { join } from 'node:path';
import { setEnvironmentData } from 'node:worker_threads';
import { expect, onTestFinished, test } from 'vitest';
import { getMaxRoundSamples } from '../../worker/classifier/rounds.ts';
import { getCacheBytes } from '../../worker/methods/pcmer/dereplicating-classifier.ts';
import { readProbe } from '../../worker/preprocess/probe.ts';
import { ensureCapacity } from '../../worker/runtime/growable.ts';
import { getThreadHeap } from '../../worker/runtime/heap.ts';
import { MB, startBudget } from '../../worker/runtime/memory.ts';
import { createTemporaryDirectory } from '../support/helpers.ts';

test('a buffer grows within the limit, and is refused unchanged beyond it', () => {
  startBudget({ memory: 1000 * MB });
  onTestFinished(() => setEnvironmentData('metamer.budget', undefined));
  const bytes = ensureCapacity(Uint8Array.of(7), 10 * MB);
  expect(() => ensureCapacity(bytes, 1000 * MB)).toThrow('needs more memory than the limit of 1000 MB');
  expect([bytes.length, bytes[0]]).toEqual([10 * MB, 7]);
});

test('rounds of samples and the cache of reads shrink with the limit', () => {
  const limits = [320 * MB, 4096 * MB];
  expect(limits.map((limit) => getMaxRoundSamples(limit))).toEqual([8, 100]);
  expect(limits.map((limit) => getCacheBytes(limit) / MB)).toEqual([10, 96]);
});

test('concurrent probes share one scanner, and a failed probe does not affect the others', async () => {
  const directory = createTemporaryDirectory({ 'reads.fa': '>a\nACGT\n>b\nACGA\n', 'bad.fa': 'text' });
  const probeFile = (name) => readProbe({ lanes: [[join(directory, name)]] });
  await probeFile('reads.fa');
  const heapBytes = getThreadHeap().top;
  const probes = await Promise.allSettled(['reads.fa', 'bad.fa', 'reads.fa', 'reads.fa'].map(probeFile));
  expect(probes.map(({ value }) => value?.count)).toEqual([2, undefined, 2, 2]);
  expect(getThreadHeap().top).toBe(heapBytes);
});
