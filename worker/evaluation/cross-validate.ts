import { InputError } from '../contract/common/failure.ts';
import { formatCount, pluralize } from '../contract/common/format.ts';
import type { ValidateParams } from '../contract/jobs/validate.ts';
import {
  explainSkipped,
  type Configuration,
  type Run,
  type Validation,
} from '../contract/data/validation.ts';
import { packIds, packSequences } from '../io/batch.ts';
import type { JobContext } from '../runtime/context.ts';
import { VERSION } from '../package.ts';
import type { OpenedReference } from '../taxonomy/open-reference.ts';
import { loadDataset, createReadIds, type Dataset } from './dataset.ts';
import { findSettingsConflict, expandGrid, resolveRanks } from './grid.ts';
import { LearnerRunner } from './learner-runner.ts';
import { CrossValidationState, type Grid } from './cross-validation-state.ts';
import { createSplit } from './split.ts';
import { prepareValidationDirectory, type LabelledReads } from './store.ts';

const isLearnerConfiguration = ({ model }: Configuration) => model !== null && model !== 'neighbours';

async function loadGrid(
  reference: OpenedReference,
  params: ValidateParams,
  context: JobContext<Run>,
): Promise<Grid> {
  const ranks = resolveRanks(reference.taxonomy, params.rank);
  const dataset = await loadDataset(reference, params, context);
  const splits = new Map(ranks.map((rank) => [rank, createSplit(dataset, rank, context.warn)]));
  return { dataset, splits, configurations: expandGrid(params, ranks) };
}

function packLabelledReads(dataset: Dataset): LabelledReads {
  const taxa = dataset.sources.map((source) => dataset.reference.taxa[source]);
  return { ...packIds(createReadIds(dataset)), ...packSequences(dataset.reads), taxa };
}

function assertRunnableConfiguration({ runs, pendingConfigurations, skipped }: CrossValidationState): void {
  if (runs.length || pendingConfigurations.length) return;
  throw new InputError([...new Set(skipped.map(({ reason }) => reason))].join('\n'));
}

/** Reports every warning that is known before training, and skips the configurations that cannot run. */
function checkGrid(
  state: CrossValidationState,
  params: ValidateParams,
  context: JobContext<Run>,
): LearnerRunner {
  const { reads } = state.dataset;
  for (const configuration of state.pendingConfigurations) {
    const skipReason = state.getSplit(configuration).skipReason ?? findSettingsConflict(configuration);
    if (skipReason) state.skip(configuration, skipReason);
  }
  for (const [k, configurations] of Map.groupBy(
    state.pendingConfigurations,
    (configuration) => configuration.k ?? 0,
  )) {
    const shortReadCount = reads.reduce((count, read) => count + Number(read.length < k), 0);
    if (shortReadCount === reads.length) {
      for (const configuration of configurations)
        state.skip(configuration, `Every sequence is shorter than k = ${k}. Use a smaller k.`);
    } else if (shortReadCount) {
      const countText = `${formatCount(shortReadCount)} of the ${pluralize(reads.length, 'sequence')}`;
      context.warn(
        `Shorter than k = ${k}: ${countText}. Such a sequence has no k-mer, so its prediction is arbitrary.`,
      );
    }
  }
  const learnerRunner = new LearnerRunner(
    state.pendingConfigurations.filter(isLearnerConfiguration),
    state,
    params,
    context,
  );
  assertRunnableConfiguration(state);
  for (const message of explainSkipped(state.skipped)) context.warn(message);
  return learnerRunner;
}

/**
 * Reports the warnings of a validation and returns its protocol and configuration count, without running it.
 */
export async function planValidation(
  reference: OpenedReference,
  params: ValidateParams,
  context: JobContext<Run>,
) {
  const grid = await loadGrid(reference, params, context);
  const state = new CrossValidationState(grid, { perTaxon: false }, context);
  checkGrid(state, params, context);
  return { protocol: grid.dataset.protocol, configurationCount: state.pendingConfigurations.length };
}

/** `warnings` accumulates the messages passed to `context.warn`. */
export async function crossValidate(
  reference: OpenedReference,
  params: ValidateParams,
  context: JobContext<Run>,
  warnings: string[],
): Promise<Validation> {
  const grid = await loadGrid(reference, params, context);
  const info = {
    protocol: grid.dataset.protocol,
    params,
    files: reference.files,
    notes: warnings,
    version: VERSION,
  };
  const directory =
    params.out &&
    prepareValidationDirectory(params.out, info, reference.taxonomy, packLabelledReads(grid.dataset));
  const state = new CrossValidationState(grid, params, context);
  const learnerRunner = checkGrid(state, params, context);
  const reportedSkipCount = state.skipped.length;
  if (directory) await directory.create(context);

  await learnerRunner.run();
  if (state.pendingConfigurations.length) {
    const { runMethodConfigurations } = await import('./method-runner.ts');
    await runMethodConfigurations(state.pendingConfigurations, state, params, context);
  }
  assertRunnableConfiguration(state);
  for (const message of explainSkipped(state.skipped.slice(reportedSkipCount))) context.warn(message);
  return { ...info, runs: state.runs, skipped: state.skipped };
}
