import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { findSamples } from '../../worker/io/samples.ts';
import { CASES, CASES_DIRECTORY } from './cases.ts';
import { readRecords } from './support.ts';

describe.skipIf(CASES.length === 0)('the cases in ../shared (skipped where it is absent)', () => {
  test.each(CASES)('$name', async ({ files, ranks, records, errorPhrases }) => {
    const actual = readRecords({ files, ranks });
    if (errorPhrases) for (const phrase of errorPhrases) await expect(actual).rejects.toThrow(phrase);
    else
      expect(await actual).toEqual(
        records!.map(({ id, sequence, mate, lineage }) => ({
          id: id ?? expect.any(String),
          sequence,
          mate,
          lineage,
        })),
      );
  });

  test('discovery finds exactly the listed pairs', async () => {
    const expectedPairs = CASES.filter(({ name }) => name.startsWith('pairs/')).map(({ files }) => files);
    const actual = (await findSamples([join(CASES_DIRECTORY, 'pairs')])).samples.map(({ lanes }) =>
      lanes.flat(),
    );
    expect(actual.sort()).toEqual(expectedPairs.sort());
  });
});
