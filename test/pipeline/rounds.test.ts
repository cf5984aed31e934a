import { expect, test } from 'vitest';
import { ROUND_LIMITS, partitionIntoRounds } from '../../worker/classifier/rounds.ts';

test('a round ends at its sample or byte limit, and an oversized sample gets its own round', () => {
  expect(partitionIntoRounds([1, 1, 1], 1)).toEqual([[0], [1], [2]]);
  expect(partitionIntoRounds([1, 1, 1, 2 * ROUND_LIMITS.bytes, 1, ROUND_LIMITS.bytes - 1, 1], 2)).toEqual([
    [0, 1],
    [2],
    [3],
    [4, 5],
    [6],
  ]);
});
