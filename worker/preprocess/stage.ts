/** Preprocessing as a stage of classification: planned once for a sample, and then applied to each batch. */
import type { Sample } from '../contract/data/files.ts';
import type { PreprocessPlan, ReadQc } from '../contract/data/preprocessing.ts';
import type { Batch } from '../io/batch.ts';
import { releaseArrays } from '../runtime/memory.ts';
import type { GeneFilter } from './gene-filter.ts';
import { planPreprocessing, type PlanOptions } from './plan.ts';
import { preprocessReads, type Reads } from './preprocessor.ts';
import { readProbe } from './probe.ts';
import { createReadQc } from './read-qc.ts';

/** It can be posted to a thread. */
export interface Preprocessing {
  plan: PreprocessPlan;
  /** Present if the plan cuts overhangs. */
  geneFilter?: GeneFilter;
}

export interface PreprocessStage {
  preprocessing: Preprocessing;
  /** Qualities decide between mates that disagree. Single reads are classified without them. */
  needsQualities: boolean;
  qc: ReadQc;
}

/** Returns the plan for a sample whose first reads are `probe`, with their QC. It can run in a worker thread. */
export function analyzeProbe(probe: Reads, options: PlanOptions): ReadQc {
  const plan = planPreprocessing(probe, options);
  return createReadQc(probe, plan, plan.overhangs.length ? options.geneFilter : undefined);
}

/** `analyzeProbe`, or a call of it in another thread. */
export type ProbeAnalyzer = (probe: Reads, options: PlanOptions) => ReadQc | Promise<ReadQc>;

export async function planPreprocessStage(
  sample: Pick<Sample, 'lanes'>,
  options: PlanOptions,
  analyze: ProbeAnalyzer = analyzeProbe,
): Promise<PreprocessStage> {
  const probe = await readProbe(sample);
  const qc = await analyze(probe, options);
  const { plan } = qc;
  const geneFilter = plan.overhangs.length ? options.geneFilter : undefined;
  return { preprocessing: { plan, geneFilter }, needsQualities: probe.mates === 2, qc };
}

/** Returns the trimmed and merged batch, without qualities. It takes over the arrays of `batch`. */
export function preprocessBatch(batch: Batch, { plan, geneFilter }: Preprocessing): Batch {
  const { bases, starts, flags } = preprocessReads(plan, batch, geneFilter);
  releaseArrays(batch.qualities);
  return { ...batch, bases, starts, qualities: undefined, untrimmed: { starts: batch.starts, flags } };
}
