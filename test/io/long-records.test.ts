import { join } from 'node:path';
import { expect, test } from 'vitest';
import { getSequence, LONG_RECORD_BYTES } from '../../worker/io/batch.ts';
import { readSequences } from '../../worker/io/reads.ts';
import { readProbe } from '../../worker/preprocess/probe.ts';
import { moveBytes } from '../../worker/runtime/heap.ts';
import { Random } from '../../worker/runtime/random.ts';
import { createTemporaryDirectory, generateDna } from '../support/helpers.ts';

const unit = generateDna(new Random(1), 10_007);
const sequences = [100, 1.6 * LONG_RECORD_BYTES, 7, 1.4 * LONG_RECORD_BYTES, 0.6 * LONG_RECORD_BYTES, 50].map(
  (length, index) => unit.slice(index).padEnd(length, unit).slice(0, length),
);
const directory = createTemporaryDirectory({
  'reads.fa': sequences.map((bases, index) => `>${index}\n${bases}\n`).join(''),
  'reads.fq': sequences.map((bases, index) => `@${index}\n${bases}\n+\n${bases}\n`).join(''),
});

test.each(['reads.fa', 'reads.fq'])('long records of %s are read whole, and can be moved', async (name) => {
  const parsed = [];
  for await (const batch of readSequences(join(directory, name), { qualities: true })) {
    const bases = Buffer.alloc(batch.bases.length);
    moveBytes(batch.bases, bases);
    expect(batch.qualities && bases.equals(batch.qualities)).toBe(name === 'reads.fq' || undefined);
    for (let record = 0; record < batch.count; record++)
      parsed.push(String(getSequence({ ...batch, bases }, record)));
  }
  expect(parsed.map((bases, index) => bases === sequences[index])).toEqual(sequences.map(() => true));
});

test('a probe ends at a long record', async () => {
  const { count, bases } = await readProbe({ lanes: [[join(directory, 'reads.fq')]] });
  expect([count, Buffer.from(bases).toString()]).toEqual([1, sequences[0]]);
});
