/** One sample after denoising: its variant counts, and what became of every other read. */
import { divideOrZero, formatCount, formatPercent } from '../contract/common/format.ts';
import { sum } from '../contract/common/numbers.ts';
import type { DenoiseSteps, ReadQc } from '../contract/data/preprocessing.ts';
import { Reason } from '../contract/data/reason.ts';
import { UNASSIGNED } from './assign-reads.ts';
import { readRecordBlocks, type CheckpointSummary, type RecordBlock } from './checkpoint.ts';
import { CHIMERA } from './chimeras.ts';
import { MAX_EXPECTED_ERRORS } from './read-filter.ts';
import { readAssignments } from './sample-tasks.ts';
import type { PlannedSample } from './study-plan.ts';

/** A sample that keeps less than this fraction of its reads gets a warning. */
const MIN_KEPT_FRACTION = 0.5;

export const REMOVAL_CAUSES = [
  { reason: Reason.noPrimer, column: 'no_primer', text: 'lack a primer' },
  { reason: Reason.tooShort, column: 'too_short', text: 'are too short after trimming' },
  {
    reason: Reason.lowQuality,
    column: 'low_quality',
    text: `have low quality (over ${MAX_EXPECTED_ERRORS} expected errors)`,
  },
  {
    reason: Reason.noVariant,
    column: 'no_variant',
    text: 'match no variant, as too few reads share their sequence',
  },
  { reason: Reason.chimera, column: 'chimeric', text: 'are chimeras' },
];

export interface DenoisedSample<Input> extends Pick<CheckpointSummary, 'statistics' | 'lanes'> {
  sample: Input;
  qc: ReadQc & { steps: DenoiseSteps };
  warnings: string[];
  /** Reads by index of the study's variant, ascending. */
  variantCounts: Map<number, number>;
  /** Reads by `Reason`. Those with `none` have a variant. */
  readCounts: number[];
  checkpoint: string;
  /** By variant to which the sample's sequences were assigned: the study's variant, or `CHIMERA`. */
  finalIndices: Int32Array;
}

function describeLoss({ input, nonchimeric }: DenoiseSteps, readCounts: number[]): string[] {
  if (input === 0) return ['The sample has no reads.'];
  if (nonchimeric >= MIN_KEPT_FRACTION * input) return [];
  const causes = REMOVAL_CAUSES.filter(({ reason }) => readCounts[reason] >= input / 20)
    .sort((a, b) => readCounts[b.reason] - readCounts[a.reason])
    .map(({ reason, text }) => `${formatPercent(divideOrZero(readCounts[reason], input), 0)} ${text}`);
  const amount = nonchimeric === 0 ? 'all' : `${formatCount(input - nonchimeric)} of its`;
  return [`Denoising removed ${amount} ${formatCount(input)} reads: ${causes.join(', ')}.`];
}

export function accountForReads<Input>(
  filtered: PlannedSample<Input> & { checkpoint: string; summary: CheckpointSummary },
  finalIndices: Int32Array,
  assignedCounts: Float64Array,
): DenoisedSample<Input> {
  const { sample, checkpoint, summary } = filtered;
  const counts = new Map<number, number>();
  finalIndices.forEach((variant, i) => counts.set(variant, (counts.get(variant) ?? 0) + assignedCounts[i]));
  const readCounts = [...summary.readCounts];
  const input = sum(readCounts);
  const denoised = sum(assignedCounts);
  const steps = {
    input,
    trimmed: input - readCounts[Reason.noPrimer] - readCounts[Reason.tooShort],
    filtered: readCounts[Reason.none],
    denoised,
    nonchimeric: denoised - (counts.get(CHIMERA) ?? 0),
  };
  readCounts[Reason.noVariant] = steps.filtered - denoised;
  readCounts[Reason.chimera] = denoised - steps.nonchimeric;
  readCounts[Reason.none] = steps.nonchimeric;
  return {
    sample,
    statistics: summary.statistics,
    lanes: summary.lanes,
    qc: { ...summary.qc, steps },
    warnings: [...filtered.warnings, ...describeLoss(steps, readCounts)],
    variantCounts: new Map(
      [...counts].filter(([variant, count]) => variant !== CHIMERA && count > 0).sort(([a], [b]) => a - b),
    ),
    readCounts,
    checkpoint,
    finalIndices,
  };
}

/** Yields the sample's records. `variants` has each one's variant in the study, or else its negated `Reason`. */
export function* readRecordVariants({
  checkpoint,
  finalIndices,
}: DenoisedSample<unknown>): Generator<Omit<RecordBlock, 'uniques'> & { variants: Int32Array }> {
  const assignments = readAssignments(checkpoint);
  for (const { uniques, ...records } of readRecordBlocks(checkpoint)) {
    const variants = uniques.map((unique) => {
      if (unique < 0) return unique;
      if (assignments[unique] === UNASSIGNED) return -Reason.noVariant;
      const variant = finalIndices[assignments[unique]];
      return variant === CHIMERA ? -Reason.chimera : variant;
    });
    yield { ...records, variants };
  }
}
