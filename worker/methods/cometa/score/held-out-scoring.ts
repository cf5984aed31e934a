import { mkdtemp } from 'node:fs/promises';
import { join } from 'node:path';
import type { Batch } from '../../../io/batch.ts';
import type { JobContext } from '../../../runtime/context.ts';
import { removePath } from '../../../storage/file-retry.ts';
import type { Reference } from '../../../taxonomy/reference.ts';
import { buildIndex } from '../build/build.ts';
import { openEngine } from '../search/engine.ts';
import { buildGroups } from '../index/groups.ts';
import type { Margins } from './margins.ts';
import type { Rule } from './rule.ts';

const CALIBRATION_RULE: Rule = {
  ties: 'none',
  stride: 1,
  compareOnly: false,
  seed: 0,
  cutoff: 0,
  stopsAtCutoff: false,
  filtersLowComplexity: true,
  mergesMates: true,
  storesMatchLists: false,
};

/** Scores batches with the default rule against a temporary index of `reference`. */
export async function scoreAgainstReference(
  reference: Reference,
  k: number,
  createBatches: () => Iterable<Batch>,
  context: JobContext,
  directory: string,
): Promise<Margins[]> {
  const { taxonomy } = reference;
  const temporaryDirectory = await mkdtemp(join(directory, 'trial-'));
  try {
    const index = await buildIndex(reference, k, temporaryDirectory, context);
    const engine = await openEngine(
      index,
      { taxonomy, groups: buildGroups(taxonomy), rule: CALIBRATION_RULE, isCalibration: true },
      { ...context, progress() {} },
    );
    const margins: Margins[] = [];
    async function* readBatches() {
      yield* createBatches();
    }
    await engine
      .run(
        { readBatches, temporaryDirectory },
        (matcher, reads, state) => matcher.computeMargins(reads, state),
        (_, result) => margins.push(result),
      )
      .finally(engine.close);
    return margins;
  } finally {
    await removePath(temporaryDirectory);
  }
}
