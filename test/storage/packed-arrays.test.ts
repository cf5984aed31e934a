import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { packCallBlock } from '../../worker/classifier/call-blocks.ts';
import { packIds } from '../../worker/io/batch.ts';
import { Random } from '../../worker/runtime/random.ts';
import { packArrays, unpackArrays } from '../../worker/storage/packed-arrays.ts';

test('arrays of any type, length and name are restored exactly', () => {
  const arrays = fc.oneof(
    fc.uint8Array(),
    fc.uint16Array(),
    fc.int32Array(),
    fc.uint32Array(),
    fc.float32Array(),
    fc.float64Array(),
  );
  const blocks = fc.dictionary(fc.constantFrom('ids', 'starts', 'listStarts', 'scores', 'taxa'), arrays);
  fc.assert(
    fc.property(blocks, fc.integer({ min: 1, max: 4 }), (block, recordCount) => {
      const packed = packArrays(block, recordCount);
      expect(unpackArrays(packed)).toEqual(block);
      expect(Object.keys(unpackArrays(packed, ['taxa']))).toEqual(block.taxa ? ['taxa'] : []);
    }),
    { seed: 3, numRuns: 300 },
  );
});

test('calls with Illumina ids take under 20 bytes per read', () => {
  const [random, count, height] = [new Random(2), 3000, 7];
  const ids = Array.from(
    { length: count },
    (_, i) => `A00123:45:HXXXXDSX2:1:1101:${random.nextInt(32_000)}:${1000 + i}`,
  );
  const scores = Array.from({ length: count }, () => Array(height).fill(24 + random.nextInt(127))).flat();
  const { packedIds, packedCalls } = packCallBlock({
    ...packIds(ids),
    starts: Uint32Array.from({ length: count + 1 }, (_, i) => 150 * i),
    taxa: Int32Array.from({ length: count }, () => random.nextInt(20_000)),
    reasons: new Uint8Array(count),
    scores: Uint16Array.from(scores),
    confidence: Uint8Array.from(scores, (score) => score / 1.5),
  });
  expect((packedIds.length + packedCalls.length) / count).toBeLessThan(20);
});
