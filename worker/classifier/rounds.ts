import { forEachConcurrently } from '../runtime/concurrency.ts';
import { getBudget, MB } from '../runtime/memory.ts';
import type { Classifier } from './method.ts';

/**
 * A sharded classifier processes samples in rounds and loads each shard once per round. A round's partial
 * results are temporary files that are lost on cancellation, so its sample count and input bytes are limited.
 */
export const ROUND_LIMITS = { samples: 100, bytes: 4e9 };
/** Every sample of a round keeps its counts in memory, so a round has at most one per this much of the limit. */
const LIMIT_BYTES_PER_SAMPLE = 40 * MB;

export function getMaxRoundSamples(memory = getBudget()?.memory ?? Infinity): number {
  return Math.min(ROUND_LIMITS.samples, Math.ceil(memory / LIMIT_BYTES_PER_SAMPLE));
}

/** Returns the sample indices of each round. `sampleSizes` are in bytes. */
export function partitionIntoRounds(sampleSizes: number[], maxSamples: number): number[][] {
  const rounds: number[][] = [];
  let roundBytes = Infinity;
  sampleSizes.forEach((size, sampleIndex) => {
    roundBytes += size;
    if (roundBytes > ROUND_LIMITS.bytes || rounds.at(-1)!.length === maxSamples) {
      rounds.push([]);
      roundBytes = size;
    }
    rounds.at(-1)!.push(sampleIndex);
  });
  return rounds;
}

/** Runs `task` for each sample index, with the concurrency that `classifier` asks for. Results are in sample order. */
export async function mapSamples<Result>(
  { isSharded, concurrentSampleCount = 1 }: Pick<Classifier, 'isSharded' | 'concurrentSampleCount'>,
  sampleSizes: number[],
  task: (sampleIndex: number) => Promise<Result>,
): Promise<Result[]> {
  const results: Result[] = [];
  const rounds = isSharded
    ? partitionIntoRounds(sampleSizes, getMaxRoundSamples())
    : [[...sampleSizes.keys()]];
  for (const round of rounds) {
    await forEachConcurrently(
      round,
      async (sampleIndex) => (results[sampleIndex] = await task(sampleIndex)),
      isSharded ? round.length : concurrentSampleCount,
    );
  }
  return results;
}
