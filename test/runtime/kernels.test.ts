import { globSync } from 'node:fs';
import { basename } from 'node:path';
import { expect, test } from 'vitest';
import { Heap, loadKernel } from '../../worker/runtime/heap.ts';
import { resolvePackagePath } from '../../worker/package.ts';

const KERNEL_NAMES = globSync('*.ts', { cwd: resolvePackagePath('worker/kernels') }).map((file) =>
  basename(file, '.ts'),
);

test.each(KERNEL_NAMES)('instantiating the %s kernel does not modify the shared memory', (name) => {
  const { memory } = new Heap();
  const bytes = new Uint8Array(memory.buffer).fill(0xa5);
  loadKernel(name, memory);
  expect(bytes.findIndex((byte) => byte !== 0xa5)).toBe(-1);
});

test('reallocated memory is zero-filled', () => {
  const heap = new Heap();
  const savedTop = heap.top;
  heap.allocate(Uint32Array, 50_000).fill(7);
  heap.top = savedTop;
  expect(heap.allocate(Uint32Array, 90_000).some(Boolean)).toBe(false);
});
