/** Scores a finished result against true labels. It is stored as a validation of one fold. */
import { getCalledTaxon } from '../classifier/calls.ts';
import { InputError } from '../contract/common/failure.ts';
import { formatCount, formatPercent, pluralize } from '../contract/common/format.ts';
import { LIMITS } from '../contract/common/limits.ts';
import { toMinPercent, CONFIDENCE_METRIC_TITLES, type ClassifiedInfo } from '../contract/data/result.ts';
import type { ScoreParams } from '../contract/jobs/score.ts';
import { getAncestorsAtRank, ROOT } from '../contract/data/taxonomy.ts';
import { getConfigurationId, type Protocol, type Run, type Validation } from '../contract/data/validation.ts';
import { getRecordId, packIds } from '../io/batch.ts';
import { collectWarnings, type JobContext } from '../runtime/context.ts';
import { VERSION } from '../package.ts';
import { findResults, readCalls, readResult, type StoredResult } from '../classifier/stored-result.ts';
import { assertPathAvailable } from '../storage/staging.ts';
import { findRank } from '../taxonomy/tree.ts';
import { resolveRanks } from './grid.ts';
import { computeBreakdown, computeScores } from './metrics.ts';
import { toFoldPredictions, prepareValidationDirectory, writeFold, writeRun } from './store.ts';
import { mergeTaxonomies, readTruth } from './truth.ts';

function openResult(file: string): StoredResult & { info: ClassifiedInfo } {
  const directories = findResults(file);
  if (directories.length > 1)
    throw new InputError(
      `the directory contains ${directories.length} samples, expected 1. Select one sample’s directory.`,
      { file },
    );
  const { info, ...result } = readResult(directories[0]);
  if (info.imported)
    throw new InputError('an imported report has counts but no reads, so it cannot be scored.', { file });
  if (!info.records) throw new InputError('this sample has no reads.', { file });
  if (info.records > LIMITS.referenceSequences) {
    throw new InputError(
      `at most ${formatCount(LIMITS.referenceSequences)} reads can be scored. Classify a subset.`,
      { file },
    );
  }
  return { ...result, info };
}

function readAssignments({ directory, info, taxonomy }: ReturnType<typeof openResult>, threshold: number) {
  const ids: string[] = [];
  const assignedTaxa = new Int32Array(info.records);
  const sizes = new Uint32Array(info.records).fill(1);
  const minPercent = toMinPercent(threshold);
  for (const block of readCalls(directory)) {
    if (block.sizes) sizes.set(block.sizes, ids.length);
    for (let record = 0; record < block.taxa.length; record++) {
      assignedTaxa[ids.length] = getCalledTaxon(taxonomy, block, record, minPercent);
      ids.push(getRecordId(block, record));
    }
  }
  return { ids, assignedTaxa, sizes };
}

function createProtocol(
  { sample, classifier, confidenceMetric }: ClassifiedInfo,
  threshold: number,
): Protocol {
  const thresholdText = `${CONFIDENCE_METRIC_TITLES[confidenceMetric.measure].toLowerCase()} of ${formatPercent(threshold, 0)} or more`;
  const summary = `The result of ${sample} (${classifier.summary}), with names at a ${thresholdText}, scored against true labels.`;
  return { reads: 'result', sourcesKeptTogether: false, folds: 1, summary };
}

export async function scoreResult(params: ScoreParams, jobContext: JobContext): Promise<Validation> {
  const { context, warnings } = collectWarnings(jobContext);
  const { out } = params;
  if (out) await assertPathAvailable(out);
  context.progress(0, 'Reading the result');
  const result = openResult(params.result);
  const threshold = params.confidence ?? result.info.confidenceMetric.threshold;
  const { ids, assignedTaxa, sizes } = readAssignments(result, threshold);
  context.progress(0.2, 'Reading the true labels');
  const labels = await readTruth(ids, params, context.warn);
  const { taxonomy, truthToMerged, classifierToMerged } = mergeTaxonomies(labels.taxonomy, result.taxonomy);
  const taxa = labels.taxa.map((taxon) => truthToMerged[taxon]);
  const info = {
    protocol: createProtocol(result.info, threshold),
    params,
    files: labels.files,
    notes: warnings,
    version: VERSION,
  };
  const { method, k } = result.info.classifier;

  const scoredRanks = resolveRanks(labels.taxonomy, params.rank).map((rank) => {
    const trueAncestors = getAncestorsAtRank(taxonomy, rank);
    const calledAncestors = getAncestorsAtRank(result.taxonomy, findRank(result.taxonomy, rank));
    const truth = taxa.map((taxon) => trueAncestors[taxon]);
    const records = Uint32Array.from(ids.keys()).filter((record) => truth[record] !== ROOT);
    if (records.length < ids.length) {
      context.warn(
        `Excluded at rank ${rank}, where they have no true label: ${pluralize(ids.length - records.length, 'read')}.`,
      );
    }
    const called = new Int32Array(records).map(
      (record) => classifierToMerged[calledAncestors[assignedTaxa[record]]],
    );
    const fold = { records, called, seconds: new Float64Array(2) };
    const predictions = [toFoldPredictions(fold, truth, sizes)];
    const configuration = { method, encoding: null, k, model: null, matchCutoff: null, rank };
    const run: Run = {
      ...configuration,
      ...computeScores(predictions),
      protocol: info.protocol,
      id: getConfigurationId(configuration),
    };
    return { run, fold, breakdown: params.perTaxon && computeBreakdown(taxonomy, predictions) };
  });

  if (out) {
    await prepareValidationDirectory(out, info, taxonomy, { ...packIds(ids), sizes, taxa }).create(context);
    for (const { run, fold } of scoredRanks) {
      await writeFold(out, run.id, 0, fold, context);
      await writeRun(out, run, context);
    }
  }
  return { ...info, runs: scoredRanks.map(({ run, breakdown }) => ({ ...run, ...breakdown })), skipped: [] };
}
