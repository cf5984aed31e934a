import { crc32 } from 'node:zlib';
import { expect, test } from 'vitest';
import { computeCrc32 } from '../../worker/io/checksum.ts';
import { getThreadHeap } from '../../worker/runtime/heap.ts';
import { Random } from '../../worker/runtime/random.ts';

test.each([false, true])(
  'computeCrc32 equals zlib.crc32 for any length, offset and seed (in the heap: %s)',
  (isInHeap) => {
    const random = new Random(1);
    const source = Uint8Array.from({ length: 700_000 }, () => random.nextInt(256));
    const bytes = isInHeap ? getThreadHeap().copy(source) : source;
    const lengths = [
      0,
      1,
      19_200,
      19_201,
      262_144,
      262_145,
      ...Array.from({ length: 200 }, () => random.nextInt(600_000)),
    ];
    for (const length of lengths) {
      const slice = bytes.subarray(random.nextInt(1000)).subarray(0, length);
      const previousCrc = length % 3 ? 2 * random.nextInt(2 ** 31) : 0;
      expect(computeCrc32(slice, previousCrc)).toBe(crc32(slice, previousCrc));
    }
  },
);
