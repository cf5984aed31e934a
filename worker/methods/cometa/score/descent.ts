/** Runs kernels/cometa/descent.ts on batches. */
import { LONG_RECORD_BYTES, type Batch } from '../../../io/batch.ts';
import { isResizable, loadKernel, moveBytes } from '../../../runtime/heap.ts';
import { assertMemoryAvailable } from '../../../runtime/memory.ts';
import { Arena, countWords } from '../arena.ts';
import type { Colours } from '../index/colours.ts';
import { HIT_WORDS, type Hits } from '../search/hits.ts';
import { LIST_WORDS, type CometaCalls } from './calls.ts';
import { ClassBuffers, type BatchClasses } from './class-buffers.ts';
import type { ScoreKernel } from './kernel.ts';
import { PROBE_WORDS, type Margins } from './margins.ts';
import type { Rule } from './rule.ts';
import type { TaxonTable } from './taxon-table.ts';

export type Reads = Pick<Batch, 'first' | 'count' | 'mates' | 'bases' | 'starts'>;

export interface DescentSetup {
  colours: Colours;
  taxonTable: TaxonTable;
  rule: Rule;
  /** The most entries in one record's match list; 0 if the rule stores none. */
  maxListLength: number;
}

export interface DescentOutput {
  /** Their confidence is the match rate. */
  calls: CometaCalls;
  /** Present if the rule merges mates. */
  margins?: Margins;
  /** Present if the taxon table has k-mer densities. */
  classes?: BatchClasses;
}

const COVER_BYTES = 20;
const INTERVAL_BYTES = 12;
/** A hit gives at most one span of the prediction, and one of the runner-up. */
const SPAN_BYTES_PER_HIT = 16;
/** Exceeds the maximum length of a mate that is searched for an overlap. */
const MATE_BYTES = 1024;
/** Size of the maximum number of probes of a pair. */
const PROBE_BYTES = 12 * 128;

export class Descent {
  private readonly setup: DescentSetup;
  private readonly kernel: ScoreKernel;
  private readonly inputArena: Arena;
  private readonly outputArena: Arena;
  private readonly classBuffers: ClassBuffers | undefined;

  constructor(setup: DescentSetup, k: number) {
    const { colours, taxonTable, rule } = (this.setup = setup);
    const { memory, addresses, minBitsetTaxa, bitsetWords, slotClades, taxonSlots } = colours;
    const { address, taxonCount, height, levelCount, hasKmerDensities } = taxonTable;
    const kernel = (this.kernel = loadKernel<ScoreKernel>('cometa-score', memory));
    kernel.useColours(addresses.byteOffset, minBitsetTaxa, 4 * bitsetWords);
    kernel.useGroups(slotClades.byteOffset, taxonSlots.byteOffset, levelCount);
    kernel.useTaxa(address, taxonCount, height);
    kernel.useRule(
      k,
      rule.stride,
      rule.seed,
      rule.cutoff,
      rule.ties === 'all',
      rule.ties === 'random',
      rule.compareOnly,
      rule.stopsAtCutoff,
      rule.filtersLowComplexity,
      rule.mergesMates,
      rule.storesMatchLists,
      hasKmerDensities,
    );
    this.inputArena = new Arena(memory);
    this.outputArena = new Arena(memory);
    this.classBuffers = hasKmerDensities ? new ClassBuffers(kernel, colours, taxonCount) : undefined;
  }

  private loadBatch({ bases, starts }: Reads, hits: Hits): void {
    const { kernel, inputArena } = this;
    const hitCount = hits.length / HIT_WORDS;
    // The memory plan covers batches of ordinary reads, not a chromosome.
    if (bases.length > LONG_RECORD_BYTES)
      assertMemoryAvailable(
        (isResizable(bases) ? 0 : bases.length) +
          hits.byteLength +
          (COVER_BYTES + INTERVAL_BYTES + SPAN_BYTES_PER_HIT) * hitCount,
        'Classifying a long sequence',
      );
    const addresses = inputArena.allocateRegions({
      probes: PROBE_BYTES,
      bases: bases.length,
      starts: starts.byteLength,
      hits: hits.byteLength,
      covers: COVER_BYTES * hitCount,
      intervals: INTERVAL_BYTES * hitCount,
      results: 8 * this.setup.taxonTable.groupCount + 32,
      mergeBuffer: Math.max(MATE_BYTES, COVER_BYTES * (hitCount + 1)),
    });
    moveBytes(bases, inputArena.viewBytes(addresses.bases, bases.length));
    inputArena.writeArray(addresses.starts, starts);
    inputArena.writeArray(addresses.hits, hits);
    kernel.useHits(addresses.bases, addresses.starts, addresses.hits, hitCount, addresses.covers);
    kernel.useIntervals(addresses.intervals);
    kernel.useWorkBuffers(addresses.results, addresses.mergeBuffer, addresses.probes);
  }

  classifyBatch(reads: Reads, hits: Hits): DescentOutput {
    const { first, count, mates } = reads;
    const { kernel, outputArena: arena } = this;
    const { rule, taxonTable, maxListLength } = this.setup;
    const { mergesMates, storesMatchLists } = rule;
    const cellCount = count * taxonTable.height;
    const marginCount = mergesMates ? cellCount : 0;
    const hasMergedScores = mergesMates && mates > 1;
    this.loadBatch(reads, hits);
    const addresses = arena.allocateRegions({
      confidence: cellCount,
      reasons: count,
      scores: 4 * cellCount,
      spanCounts: 8 * count,
      listStarts: storesMatchLists ? 4 * (count + 1) : 0,
      mergedScores: hasMergedScores ? 4 * cellCount : 0,
      runnerUpScores: 4 * marginCount,
      // The regions from here on need not be zeroed.
      taxa: 4 * count,
      runnerUps: 4 * count,
      lengths: mergesMates ? 4 * count : 0,
      probes: 4 * PROBE_WORDS * marginCount,
      spans: (SPAN_BYTES_PER_HIT * hits.length) / HIT_WORDS,
      lists: 4 * LIST_WORDS * maxListLength * count,
    });
    const { taxa, confidence, reasons, scores, runnerUps, spanCounts, spans, listStarts, lists } = addresses;
    const { lengths, runnerUpScores, probes } = addresses;
    const stepScores = hasMergedScores ? addresses.mergedScores : scores;
    arena.zeroRange(confidence, taxa);
    kernel.useCalls(taxa, confidence, reasons, scores, runnerUps, spanCounts, spans, listStarts, lists);
    kernel.useMargins(lengths, stepScores, runnerUpScores, probes);
    const copyClasses = this.classBuffers?.startBatch(count);

    const CountArray = kernel.classifyRecords(first, count, mates) < 1 << 16 ? Uint16Array : Uint32Array;
    const copyCounts = (address: number, length: number) =>
      new CountArray(arena.viewArray(Uint32Array, address, length));
    const calls: CometaCalls = {
      taxa: arena.copyArray(Int32Array, taxa, count),
      confidence: arena.copyArray(Uint8Array, confidence, cellCount),
      reasons: arena.copyArray(Uint8Array, reasons, count),
      scores: copyCounts(scores, cellCount),
      runnerUps: arena.copyArray(Int32Array, runnerUps, count),
      spanCounts: copyCounts(spanCounts, 2 * count),
      spans: copyCounts(spans, countWords(spans, kernel.spanEnd)),
    };
    if (storesMatchLists) {
      calls.listStarts = arena.copyArray(Uint32Array, listStarts, count + 1);
      calls.lists = arena.copyArray(Uint32Array, lists, countWords(lists, kernel.listEnd));
    }
    if (!mergesMates) return { calls, classes: copyClasses?.() };
    const margins = {
      taxa: calls.taxa,
      runnerUps: calls.runnerUps,
      lengths: arena.copyArray(Uint32Array, lengths, count),
      scores: arena.copyArray(Uint32Array, stepScores, cellCount),
      runnerUpScores: arena.copyArray(Uint32Array, runnerUpScores, cellCount),
      probes: arena.copyArray(Float32Array, probes, PROBE_WORDS * cellCount),
    };
    return { calls, margins, classes: copyClasses?.() };
  }
}
