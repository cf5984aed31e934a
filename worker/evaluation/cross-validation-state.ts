import { toFailure } from '../contract/common/failure.ts';
import {
  getConfigurationId,
  formatConfigurationTitle,
  type Configuration,
  type Run,
  type SkippedConfiguration,
} from '../contract/data/validation.ts';
import type { JobContext } from '../runtime/context.ts';
import type { Dataset } from './dataset.ts';
import { computeBreakdown, computeScores } from './metrics.ts';
import type { Split } from './split.ts';
import {
  readFold,
  readFinishedRun,
  toFoldPredictions,
  writeFold,
  writeRun,
  type FoldCalls,
} from './store.ts';

/** The time and memory used to encode a configuration's reads. */
type EncodingCost = { seconds: number } & Pick<Run, 'vectors'>;

export interface Grid {
  dataset: Dataset;
  /** Keyed by rank. */
  splits: Map<string, Split>;
  configurations: Configuration[];
}

/** Tracks the completed folds of a grid, and the scores of each finished configuration. */
export class CrossValidationState {
  readonly dataset: Dataset;
  readonly skipped: SkippedConfiguration[] = [];
  private readonly grid: Grid;
  private readonly options: { out?: string; perTaxon: boolean };
  private readonly context: JobContext<Run>;
  /** The calls of each completed fold, keyed by the id of an unfinished configuration. */
  private readonly pendingFolds = new Map<string, (FoldCalls | undefined)[]>();
  private readonly finishedRuns = new Map<string, Run>();
  private completedFoldCount = 0;

  /** Resumes from the folds and runs that are stored in `options.out`. */
  constructor(grid: Grid, options: CrossValidationState['options'], context: JobContext<Run>) {
    [this.grid, this.dataset, this.options, this.context] = [grid, grid.dataset, options, context];
    const { out } = options;
    const { folds } = grid.dataset.protocol;
    for (const id of grid.configurations.map(getConfigurationId)) {
      const storedFolds = Array.from({ length: folds }, (_, fold) =>
        out ? readFold(out, id, fold) : undefined,
      );
      this.pendingFolds.set(id, storedFolds);
      if (!out || !storedFolds.every(Boolean)) continue;
      const run = readFinishedRun(out, id);
      if (run) this.publishRun(run);
      // The job stopped after the last fold but before the scores were stored. Rerunning one fold stores
      // them.
      else storedFolds[folds - 1] = undefined;
    }
  }

  get runs(): Run[] {
    return this.grid.configurations.flatMap(
      (configuration) => this.finishedRuns.get(getConfigurationId(configuration)) ?? [],
    );
  }

  get pendingConfigurations(): Configuration[] {
    return this.grid.configurations.filter((configuration) =>
      this.pendingFolds.has(getConfigurationId(configuration)),
    );
  }

  getSplit({ rank }: Configuration): Split {
    return this.grid.splits.get(rank)!;
  }

  getMissingFolds(configuration: Configuration): number[] {
    return (
      this.pendingFolds
        .get(getConfigurationId(configuration))
        ?.flatMap((calls, fold) => (calls ? [] : fold)) ?? []
    );
  }

  reportFoldStart(configuration: Configuration, fold: number): void {
    const remainingFoldCount = this.pendingFolds
      .values()
      .reduce((sum, folds) => sum + folds.filter((calls) => !calls).length, 0);
    const stage = `${formatConfigurationTitle(configuration)}: fold ${fold + 1} of ${this.dataset.protocol.folds}`;
    this.context.progress(this.completedFoldCount / (this.completedFoldCount + remainingFoldCount), stage);
  }

  /** Records a fold's calls. After the last fold, the configuration is scored, stored and emitted. */
  async addFold(
    configuration: Configuration,
    fold: number,
    calls: FoldCalls,
    cost: EncodingCost = { seconds: 0 },
  ): Promise<void> {
    const id = getConfigurationId(configuration);
    const { out } = this.options;
    if (out) await writeFold(out, id, fold, calls, this.context);
    const folds = this.pendingFolds.get(id);
    if (!folds) return;
    folds[fold] = calls;
    this.completedFoldCount++;
    if (!folds.every(Boolean)) return;
    const getMeanSeconds = (phaseIndex: number) =>
      folds.reduce((sum, foldCalls) => sum + foldCalls!.seconds[phaseIndex], 0) / folds.length;
    const run: Run = {
      ...configuration,
      ...computeScores(this.getFoldPredictions(configuration)),
      seconds: { encode: cost.seconds, train: getMeanSeconds(0), test: getMeanSeconds(1) },
      vectors: cost.vectors,
      protocol: this.dataset.protocol,
      id,
    };
    if (out) await writeRun(out, run, this.context);
    this.publishRun(run);
  }

  skip(configuration: Configuration, reason: string): void {
    if (this.pendingFolds.delete(getConfigurationId(configuration)))
      this.skipped.push({ ...configuration, reason });
  }

  /**
   * Runs `task` if any of `configurations` is pending. On an input error they are skipped, and the rest of
   * the grid continues.
   */
  async runOrSkip(configurations: Configuration[], task: () => Promise<void>): Promise<void> {
    if (!configurations.some((configuration) => this.pendingFolds.has(getConfigurationId(configuration))))
      return;
    try {
      await task();
    } catch (error) {
      const { kind, message } = toFailure(error);
      if (kind !== 'input') throw error;
      for (const configuration of configurations) this.skip(configuration, message);
    }
  }

  private getFoldPredictions(configuration: Configuration) {
    return this.pendingFolds
      .get(getConfigurationId(configuration))!
      .map((calls) => toFoldPredictions(calls!, this.getSplit(configuration).truth));
  }

  private publishRun(run: Run): void {
    const breakdown =
      this.options.perTaxon &&
      computeBreakdown(this.dataset.reference.taxonomy, this.getFoldPredictions(run));
    this.pendingFolds.delete(run.id);
    this.finishedRuns.set(run.id, { ...run, ...breakdown });
    this.context.emit(run);
  }
}
