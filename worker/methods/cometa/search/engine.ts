/** A loaded index. One that exceeds the memory limit needs one pass over the reads per shard. */
import { listInputArrays, type DeferredBatch } from '../../../classifier/batch-stages.ts';
import type { KmerCounts } from '../../../contract/data/cometa.ts';
import type { Batch } from '../../../io/batch.ts';
import type { ProbeAnalyzer } from '../../../preprocess/stage.ts';
import { runTask } from '../../../runtime/concurrency.ts';
import type { JobContext } from '../../../runtime/context.ts';
import { markForTransfer, type Remote } from '../../../runtime/threads.ts';
import { loadColours, type Colours } from '../index/colours.ts';
import { getBatchSignature, HitFile, type Hits } from './hits.ts';
import { withIndexFile, type Index } from '../index/index-file.ts';
import { KmerCounter } from '../index/kmer-counts.ts';
import type { Taxonomy } from '../../../contract/data/taxonomy.ts';
import type { CometaCalibration } from '../calibration-features.ts';
import type { Groups } from '../index/groups.ts';
import type { Rule } from '../score/rule.ts';
import { writeTaxonTable } from '../score/taxon-table.ts';
import { getMaxListLength } from './list-batches.ts';
import { planMatching } from './match-plan.ts';
import { createMatcherApi, type MatcherApi, type SearchState } from './matcher.ts';
import { Shards } from './shards.ts';
import { ShardScheduler } from './shard-scheduler.ts';
import { startWorkers } from '../workers.ts';

type Task<Input, Result> = (matcher: Remote<MatcherApi>, input: Input, state: SearchState) => Promise<Result>;

/** What a sample marked in the loaded shard. */
export interface ObservedShard {
  /** See `Shards.countObservedKmers`. */
  colourCounts: Uint32Array;
  /** Runs `Searcher.findObservedKmers` on each list, and yields the results in order. */
  findObservedKmers(kmerLists: Iterable<Uint32Array>): AsyncIterable<Uint32Array>;
}

export interface Engine {
  colours: Colours;
  /** By colour: its distinct k-mers. Complete once a sample has finished. */
  colourKmerCounts: Uint32Array;
  /** Estimated number of passes over the reads of a sample. */
  passCount: number;
  /** How many samples can be searched at once. */
  concurrentSampleCount: number;
  /**
   * Runs `task` on every batch once all its hits are known. Resolves to the distinct k-mers observed.
   * Concurrent samples share each shard load.
   */
  run<Input extends Batch | DeferredBatch, Result>(
    sample: {
      readBatches(pass: number, passCount: number): AsyncIterable<Input>;
      temporaryDirectory: string;
    },
    task: Task<Input, Result>,
    accept: (input: Input, result: Result) => void,
    onShardSearched?: (shard: ObservedShard) => Promise<void>,
  ): Promise<KmerCounts>;
  analyzeProbe: ProbeAnalyzer;
  close(): Promise<void>;
}

interface EngineSetup {
  taxonomy: Taxonomy;
  groups: Groups;
  rule: Rule;
  /** If absent, confidence is the match rate. */
  calibration?: CometaCalibration;
  /** Whether the reads are likely to contain duplicates. */
  amplicons?: boolean;
  /** By taxon: the probability that it contains a random k-mer. If present, batches get read classes. */
  kmerDensities?: Float64Array;
  /** Whether the reads are calibration reads, which need less memory than a sample. */
  isCalibration?: boolean;
}

/** `maxShardBytes` limits the shard size below what the memory limit allows. */
export async function openEngine(
  index: Index,
  { taxonomy, groups, rule, calibration, amplicons, kmerDensities, isCalibration }: EngineSetup,
  context: JobContext,
  maxShardBytes = Infinity,
): Promise<Engine> {
  const { file, k } = index;
  const { threads, planner, shardCapacityBytes } = withIndexFile(file, (reader) =>
    planMatching(index, reader, groups, context, isCalibration),
  );
  const matchers = startWorkers('cometa-match', threads, createMatcherApi);
  let shards: Shards;
  let colours: Colours;
  try {
    colours = withIndexFile(file, (reader) => loadColours(reader, taxonomy, groups));
    shards = new Shards(planner, colours, threads, Math.min(shardCapacityBytes, maxShardBytes));
    const searchSetup = {
      memory: shards.memory,
      file,
      k,
      minimizerLength: planner.minimizerLength,
      taxonCount: taxonomy.parents.length,
    };
    const matchSetup = {
      colours,
      taxonTable: writeTaxonTable(colours.memory, taxonomy, groups, kmerDensities),
      rule,
      maxListLength: getMaxListLength(groups, rule),
      calibration: calibration && { model: calibration, taxonomy },
      amplicons,
    };
    await matchers.runOnEachThread(async (matcher, thread) =>
      matcher.start({ ...searchSetup, tile: shards.tiles[thread] }, matchSetup),
    );
    await shards.load(0, matchers, context.progress);
  } catch (error) {
    await matchers.close();
    throw error;
  }

  const runPass = <Input extends Batch | DeferredBatch, Result>(
    inputs: AsyncIterable<Input>,
    task: Task<Input, Result>,
    marksAddress: number,
    previousHits?: HitFile,
  ) =>
    matchers.map(inputs, async (matcher, input) => {
      const signature = getBatchSignature(input);
      const hits = previousHits?.readNext(signature);
      const state = markForTransfer({ marksAddress, previousHits: hits }, ...(hits ? [hits] : []));
      markForTransfer(input, ...listInputArrays(input));
      return { input, signature, result: await task(matcher, input, state) };
    });

  // One gzip stream keeps about two threads busy, and a second sample fills the gaps between samples.
  const concurrentSampleCount = shards.addSampleSlots(threads > 1 ? Math.max(2, Math.ceil(threads / 2)) : 1);
  const scheduler = new ShardScheduler(concurrentSampleCount);
  return {
    passCount: shards.estimateShardCount(0),
    concurrentSampleCount,
    colours,
    colourKmerCounts: shards.colourKmerCounts,
    async run(sample, task, accept, onShardSearched) {
      const observedKmers = new KmerCounter(taxonomy);
      let previousHits: HitFile | undefined;
      let nextHits: HitFile | undefined;
      let slotIndex = await scheduler.acquire();
      try {
        for (let firstBlock = 0, passIndex = 0; firstBlock < planner.blocks.length; passIndex++) {
          if (firstBlock) slotIndex = await scheduler.reacquireAt(slotIndex, firstBlock);
          firstBlock = await shards.load(firstBlock, matchers, () => {});
          const slot = shards.getSampleSlot(slotIndex);
          const marksAddress = slot.marks.fill(0).byteOffset;
          const batches = sample.readBatches(
            passIndex,
            passIndex + 1 + shards.estimateShardCount(firstBlock),
          );
          if (firstBlock < planner.blocks.length) {
            nextHits = new HitFile(sample.temporaryDirectory, passIndex);
            const searchBatch: Task<Batch | DeferredBatch, Hits> = (matcher, reads, state) =>
              matcher.search(reads, state);
            for await (const { signature, result } of runPass(
              batches,
              searchBatch,
              marksAddress,
              previousHits,
            ))
              nextHits.add(signature, result);
            previousHits?.remove();
            [previousHits, nextHits] = [nextHits, undefined];
          } else {
            for await (const { input, result } of runPass(batches, task, marksAddress, previousHits))
              accept(input, result);
          }
          await runTask(matchers, async (matcher) => matcher.countMarks(slot));
          const colourCounts = shards.countObservedKmers(slot, observedKmers);
          await onShardSearched?.({
            colourCounts,
            findObservedKmers: (kmerLists) =>
              matchers.map(kmerLists, async (matcher, kmers) =>
                matcher.findObservedKmers(kmers, marksAddress),
              ),
          });
        }
        return observedKmers.finish();
      } finally {
        // Batches of a failed sample may still be queued, and must not mark k-mers for the next sample.
        await matchers
          .runOnEachThread(async (matcher) => matcher.drainQueue())
          .finally(() => scheduler.release(slotIndex));
        previousHits?.remove();
        nextHits?.remove();
      }
    },
    analyzeProbe: (...request) => runTask(matchers, async (matcher) => matcher.analyzeProbe(...request)),
    close: () => matchers.close(),
  };
}
