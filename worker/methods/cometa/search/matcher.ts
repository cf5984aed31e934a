/** The per-thread part of a classification. */
import type { CometaCalibration } from '../calibration-features.ts';
import type { Taxonomy } from '../../../contract/data/taxonomy.ts';
import { LONG_RECORD_BYTES } from '../../../io/batch.ts';
import { markForTransfer } from '../../../runtime/threads.ts';
import type { CometaCalls } from '../score/calls.ts';
import { Descent, type DescentSetup, type Reads } from '../score/descent.ts';
import {
  finishBatch,
  listOutputArrays,
  prepareBatch,
  type DeferredBatch,
  type FinishedBatch,
} from '../../../classifier/batch-stages.ts';
import { analyzeProbe } from '../../../preprocess/stage.ts';
import { releaseArrays } from '../../../runtime/memory.ts';
import { mergeHits, type Hits } from './hits.ts';
import type { Margins } from '../score/margins.ts';
import { dereplicateReads, expandCalls } from './dereplication.ts';
import { listClassArrays, type BatchClasses } from '../score/class-buffers.ts';
import { Searcher, type Placement, type SampleSlot, type SearchSetup, type ShardArrays } from './searcher.ts';
import type { Workers } from '../workers.ts';

export interface MatchSetup extends DescentSetup {
  /** If absent, confidence is the match rate. */
  calibration?: { model: CometaCalibration; taxonomy: Taxonomy };
  /** Whether the reads are likely to contain duplicates. */
  amplicons?: boolean;
}

/** The state of the sample that a batch belongs to. */
export interface SearchState {
  marksAddress: number;
  /** The hits of the same reads in the preceding shards. */
  previousHits?: Hits;
}

export function createMatcherApi() {
  let searcher: Searcher;
  let descent: Descent;
  let calibrate: ((margins: Margins, confidence: Uint8Array) => void) | undefined;
  let dereplicates = false;
  const tryDereplicate = (reads: Reads) =>
    dereplicates && reads.bases.length <= LONG_RECORD_BYTES ? dereplicateReads(reads) : undefined;
  const descend = (reads: Reads, { marksAddress, previousHits }: SearchState) => {
    const hits = searcher.search(reads, marksAddress);
    const mergedHits = previousHits && mergeHits(previousHits, hits);
    const outcome = descent.classifyBatch(reads, mergedHits ?? hits);
    releaseArrays(previousHits, mergedHits);
    return outcome;
  };
  const classifyReads = (reads: Reads, state: SearchState) => {
    const dereplicated = tryDereplicate(reads);
    const { calls, margins, classes } = descend(dereplicated?.reads ?? reads, state);
    calibrate?.(margins!, calls.confidence);
    releaseArrays(margins?.scores, margins?.runnerUpScores, margins?.probes);
    return { calls: dereplicated ? expandCalls(calls, dereplicated) : calls, classes };
  };
  return {
    async start(searchSetup: SearchSetup, setup: MatchSetup): Promise<void> {
      const { rule, calibration, amplicons } = setup;
      dereplicates = !!amplicons && !rule.storesMatchLists && rule.ties !== 'random';
      searcher = new Searcher(searchSetup);
      descent = new Descent(setup, searchSetup.k);
      if (calibration) {
        const { createCometaCalibrator } = await import('../calibration-features.ts');
        calibrate = createCometaCalibrator(calibration.model, calibration.taxonomy);
      }
    },
    /** Resolves once all previously sent requests are complete. */
    drainQueue() {},
    /** Writes a zero to each page of `bytes`, which are zero. */
    commitPages(bytes: Uint8Array): void {
      for (let offset = 0; offset < bytes.length; offset += 4096) bytes[offset] = 0;
    },
    analyzeProbe,
    useShard: (shard: ShardArrays) => searcher.useShard(shard),
    addBlocks: (placements: Placement[]) => searcher.addBlocks(placements),
    addOverflowKmers: (placements: Placement[]) => searcher.addOverflowKmers(placements),
    findObservedKmers: (kmers: Uint32Array, marksAddress: number) =>
      searcher.findObservedKmers(kmers, marksAddress),
    countMarks: (slot: SampleSlot) => searcher.countMarks(slot),
    async search(
      input: Reads | DeferredBatch,
      { marksAddress, previousHits = new Int32Array() }: SearchState,
    ): Promise<Hits> {
      const reads = 'input' in input ? await prepareBatch(input) : input;
      const hits = mergeHits(
        previousHits,
        searcher.search(tryDereplicate(reads)?.reads ?? reads, marksAddress),
      );
      releaseArrays(reads.bases, previousHits);
      return markForTransfer(hits, hits);
    },
    classify(reads: Reads, state: SearchState): CometaCalls {
      const { calls } = classifyReads(reads, state);
      return markForTransfer(calls, ...Object.values(calls));
    },
    async classifyDeferred(
      deferred: DeferredBatch,
      state: SearchState,
    ): Promise<FinishedBatch<CometaCalls> & { classes?: BatchClasses }> {
      const batch = await prepareBatch(deferred);
      const { calls, classes } = classifyReads(batch, state);
      const finished = finishBatch(batch, calls, deferred.hostRecords);
      releaseArrays(batch.bases, batch.qualities, batch.ids, batch.idStarts);
      return markForTransfer(
        { ...finished, classes },
        ...listOutputArrays(finished),
        ...listClassArrays(classes),
      );
    },
    computeMargins: (reads: Reads, state: SearchState): Margins => descend(reads, state).margins!,
  };
}

export type MatcherApi = ReturnType<typeof createMatcherApi>;
export type Matchers = Workers<MatcherApi>;
