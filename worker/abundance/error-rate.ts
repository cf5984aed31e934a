import type { Sample } from '../contract/data/files.ts';
import { createBasicPlan } from '../preprocess/plan.ts';
import { readProbe } from '../preprocess/probe.ts';

/** A random base is right one time in four, which is a quality of 1.25. */
const ACCURACY_BY_QUALITY = Float64Array.from(
  { length: 256 },
  (_, quality) => 1 - 10 ** (-Math.max(1.25, quality) / 10),
);

/**
 * The uniform error rate that would leave as many k-mers intact as the qualities of the first reads of `sample`
 * predict. Errors cluster in poor reads and at their ends, so this is below their mean. Undefined without qualities.
 */
export async function estimateErrorRate(sample: Sample, k: number): Promise<number | undefined> {
  const probe = await readProbe(sample);
  const { qualities, starts } = probe;
  const { phredOffset } = createBasicPlan(probe);
  if (!qualities || !phredOffset) return undefined;
  let intactKmers = 0;
  let kmerCount = 0;
  for (let sequence = 0; sequence + 1 < starts.length; sequence++) {
    for (let start = starts[sequence]; start + k <= starts[sequence + 1]; start += k, kmerCount++) {
      let probability = 1;
      for (let position = start; position < start + k; position++)
        probability *= ACCURACY_BY_QUALITY[Math.max(0, qualities[position] - phredOffset)];
      intactKmers += probability;
    }
  }
  return kmerCount ? 1 - (intactKmers / kmerCount) ** (1 / k) : undefined;
}
