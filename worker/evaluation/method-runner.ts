/**
 * Runs the configurations that build a complete classifier for each fold: CoMeta, and PC-mer's nearest
 * neighbours.
 */
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { buildClassifier } from '../pipeline/build.ts';
import { getCalledTaxon, type Calls } from '../classifier/calls.ts';
import { loadMethod } from '../methods/registry.ts';
import { buildSchema } from '../contract/jobs/build.ts';
import { classifySettings } from '../contract/jobs/classify.ts';
import { parseParams } from '../contract/jobs/job.ts';
import { getAncestorsAtRank } from '../contract/data/taxonomy.ts';
import type { ValidateParams } from '../contract/jobs/validate.ts';
import type { Configuration } from '../contract/data/validation.ts';
import { SILENT_REPORTER, type JobContext } from '../runtime/context.ts';
import { readClassifier } from '../classifier/stored-classifier.ts';
import { removePath } from '../storage/file-retry.ts';
import { createTemporaryPath } from '../storage/staging.ts';
import { createInMemoryReference, type Reference } from '../taxonomy/reference.ts';
import type { Dataset } from './dataset.ts';
import type { CrossValidationState } from './cross-validation-state.ts';
import { partitionReads } from './split.ts';

/** Returns a reference of the complete source sequences of `reads`. */
function createSourceReference({ reference, sequences, sources }: Dataset, reads: Uint32Array): Reference {
  const sourceIndices = [...new Set(Array.from(reads, (read) => sources[read]))];
  const taxa = Int32Array.from(sourceIndices, (source) => reference.taxa[source]);
  return createInMemoryReference(
    reference.taxonomy,
    taxa,
    sourceIndices.map((source) => sequences[source]),
  );
}

async function classifyTestReads(
  directory: string,
  reads: Reference,
  configuration: Configuration,
  seed: number,
  context: JobContext,
) {
  // The descent is independent of the cut-off, so one pass with a cut-off of 0 serves every configuration.
  const settings = parseParams(classifySettings, {
    with: directory,
    out: directory,
    seed,
    rule: 'paper',
    matchCutoff: 0,
  });
  const classifier = await (
    await loadMethod(configuration.method)
  ).open(readClassifier(directory), settings, context);
  const batches: Calls[] = [];
  try {
    await classifier.classify({
      readBatches: reads.batches,
      acceptCalls: (_, calls) => batches.push(calls),
      temporaryDirectory: directory,
      warn() {},
    });
  } finally {
    await classifier.close();
  }
  return batches;
}

/** `configurations` differ only in `matchCutoff`. */
async function evaluateFold(
  configurations: Configuration[],
  fold: number,
  state: CrossValidationState,
  params: ValidateParams,
  context: JobContext,
) {
  const { dataset } = state;
  const { taxonomy } = dataset.reference;
  const [{ method, k, model, rank }] = configurations;
  const { reference, seed, primers } = params;
  const split = state.getSplit(configurations[0]);
  const { training, test } = partitionReads(split, fold);
  const out = await createTemporaryPath(join(params.out ?? tmpdir(), 'classifier'), context);
  const buildParams = { method, k, reference, seed, out, calibrate: false, ...(model && { model, primers }) };

  const startTime = performance.now();
  await buildClassifier(
    createSourceReference(dataset, training),
    parseParams(buildSchema, buildParams),
    context,
  );
  const trainingEndTime = performance.now();
  const reads = createInMemoryReference(
    taxonomy,
    new Int32Array(test.length),
    Array.from(test, (read) => dataset.reads[read]),
  );
  const batches = await classifyTestReads(out, reads, configurations[0], seed, context);
  const seconds = Float64Array.of(trainingEndTime - startTime, performance.now() - trainingEndTime).map(
    (ms) => ms / 1000,
  );
  await removePath(out);

  const ancestors = getAncestorsAtRank(taxonomy, rank);
  for (const configuration of configurations) {
    const called = batches.flatMap((calls) =>
      Array.from(
        calls.taxa,
        (_, record) => ancestors[getCalledTaxon(taxonomy, calls, record, configuration.matchCutoff ?? 0)],
      ),
    );
    await state.addFold(configuration, fold, { records: test, called: Int32Array.from(called), seconds });
  }
}

/** Folds run sequentially, because a method uses every thread and enforces the memory budget itself. */
export async function runMethodConfigurations(
  configurations: Configuration[],
  state: CrossValidationState,
  params: ValidateParams,
  jobContext: JobContext,
) {
  const memory = jobContext.memory - state.dataset.reference.bases;
  const context = { ...jobContext, ...SILENT_REPORTER, memory };
  for (const group of Map.groupBy(
    configurations,
    ({ method, k, rank }) => `${method} ${k} ${rank}`,
  ).values()) {
    for (let fold = 0; fold < params.folds; fold++) {
      const pendingConfigurations = group.filter((configuration) =>
        state.getMissingFolds(configuration).includes(fold),
      );
      await state.runOrSkip(pendingConfigurations, () => {
        state.reportFoldStart({ ...pendingConfigurations[0], matchCutoff: null }, fold);
        return evaluateFold(pendingConfigurations, fold, state, params, context);
      });
    }
  }
}
