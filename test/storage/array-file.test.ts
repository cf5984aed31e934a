import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { Heap } from '../../worker/runtime/heap.ts';
import { readLargeArrays, writeArrays } from '../../worker/storage/array-file.ts';
import { createTemporaryDirectory } from '../support/helpers.ts';

test('a file of several chunks is read in order, and a changed byte is detected', async () => {
  const file = join(createTemporaryDirectory(), 'arrays.bin');
  const words = new Uint32Array(5_000_001).map((_, index) => index);
  writeArrays(file, { none: new Uint8Array(0), words, last: Float64Array.of(0.5) });
  const arrays = await readLargeArrays(file, new Heap());
  expect([arrays.none.length, arrays.words.length, ...arrays.last]).toEqual([0, words.length, 0.5]);
  expect(arrays.words.findIndex((word, index) => word !== index)).toBe(-1);

  const bytes = readFileSync(file);
  bytes[10_000_000] ^= 1;
  writeFileSync(file, bytes);
  await expect(readLargeArrays(file, new Heap())).rejects.toThrow('CRC-32');
});
