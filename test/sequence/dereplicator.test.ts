import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { getSequenceText, packSequences } from '../../worker/io/batch.ts';
import { Dereplicator } from '../../worker/sequence/dereplicator.ts';

const sequence = fc.string({ unit: fc.constantFrom(...'AC'), maxLength: 11, size: 'max' });

test.each([1, 2] as const)('indices equal those of a Map of strings, with %i sequences a record', (mates) => {
  const dereplicator = new Dereplicator();
  const record = fc.array(sequence, { minLength: mates, maxLength: mates });
  fc.assert(
    fc.property(fc.array(record, { maxLength: 3000, size: 'max' }), (records) => {
      const input = { ...packSequences(records.flat().map((text) => Buffer.from(text))), mates };
      const expected = new Map();
      dereplicator.clear();
      expect(records.map((_, index) => dereplicator.addRecord(input, index))).toEqual(
        records.map((texts) => expected.getOrInsert(texts.join(), expected.size)),
      );
      const first = expected.size >> 1;
      const copied = dereplicator.copyRecords(mates, first);
      expect(Array.from({ length: copied.count * mates }, (_, i) => getSequenceText(copied, i))).toEqual(
        [...expected.keys()].slice(first).flatMap((key) => key.split(',')),
      );
    }),
    { seed: 1, numRuns: 6 },
  );
});
