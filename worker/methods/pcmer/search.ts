/**
 * Finds a read's nearest references in two steps: shared PC-mer features select a few candidates, and each
 * candidate is then aligned to the read to locate the differences.
 */
import { sum } from '../../contract/common/numbers.ts';
import { Reason } from '../../contract/data/reason.ts';
import { reverseComplement } from '../../sequence/bases.ts';
import type { Batch } from '../../io/batch.ts';
import type { Heap } from '../../runtime/heap.ts';
import { MAX_ENTRY_LENGTH, TILE_ENTRIES, type FeatureIndex } from './feature-index.ts';
import { loadNeighbourKernel, type NeighbourKernel } from './kernel.ts';

/** One bit of a 32-bit mask per candidate. */
const MAX_CANDIDATES = 32;
/** Prevents a well-sampled taxon from displacing its competitors. */
const MAX_CANDIDATES_PER_TAXON = 6;

/** Reads that search the index together. Small enough that a small sample still occupies every thread. */
export const QUERY_BATCH_SIZE = 256;
/** Each entry has one bit per query, which excludes it from that query's results. */
const HELD_OUT_BYTES = QUERY_BATCH_SIZE / 8;
/** Offsets and size of a query in 32-bit words, as in kernels/neighbours/feature-search.ts. */
const QUERY_LAYOUT = { size: 1, ranking: 4, words: 4 + 3 * MAX_CANDIDATES + 1000 };

/** A longer read must first be cut to its gene. */
export const MAX_MATE_LENGTH = 6000;
const MATE_CAPACITY = MAX_MATE_LENGTH + 64;
const ROW_CAPACITY = 2 * MATE_CAPACITY;

/** Unrelated DNA is always more distant than this, and the most divergent 16S genes rarely are. */
const MAX_DISTANCE = 0.3;
/** A match's bit score must exceed that of a random match by this margin, which short reads may fail. */
const MARGIN_BITS = 12;
/**
 * A spacer such as ITS can be more distant than MAX_DISTANCE and still have conserved flanks. Such a local match
 * needs this additional margin, which covers the choice of interval and an untrimmed primer.
 */
const LOCAL_MARGIN_BITS = 20;
const MATCH_BITS = Math.log2(0.8 / 0.25);
const MISMATCH_BITS = Math.log2(0.2 / 0.75);

export type Reads = Pick<Batch, 'bases' | 'starts' | 'mates' | 'count'>;

/** One thread's working memory. */
export function allocateScratch(heap: Heap, index: FeatureIndex) {
  const allocateBytes = (length: number) => heap.allocate(Uint8Array, length + 64);
  return {
    mates: allocateBytes(2 * MATE_CAPACITY),
    cleaned: allocateBytes(3 * MATE_CAPACITY),
    strands: allocateBytes(2 * ROW_CAPACITY),
    states: allocateBytes(2 * ROW_CAPACITY),
    featureRows: allocateBytes(12 * ROW_CAPACITY),
    counts: allocateBytes(2 * TILE_ENTRIES + 128),
    seedTable: allocateBytes(4 << 16),
    runs: allocateBytes(2 * MAX_ENTRY_LENGTH),
    pileup: allocateBytes(MAX_CANDIDATES * ROW_CAPACITY),
    sites: allocateBytes(16 * ROW_CAPACITY),
    heldOut: allocateBytes(index.taxa.length * HELD_OUT_BYTES),
    segmentLengths: heap.allocate(Int32Array, 2),
    queries: heap.allocate(Int32Array, QUERY_BATCH_SIZE * QUERY_LAYOUT.words),
    summary: heap.allocate(Float64Array, 16),
  };
}
export type Scratch = ReturnType<typeof allocateScratch>;

export interface Neighbour {
  sequence: number;
  taxon: number;
  /** Fraction of the read's bases that differ. Imputed where the reference does not cover the read. */
  distance: number;
  differences: number;
  /** Bases compared. */
  coveredBases: number;
  /** The bit of its row in the pile-up. */
  bit: number;
}

export interface Neighbourhood {
  /** A `Reason`. There are neighbours only if it is `none`. */
  reason: number;
  /** Nearest first. */
  neighbours: Neighbour[];
  /** Number of read bases covered by at least one candidate. */
  columnCount: number;
  /**
   * Number of covered bases that match no candidate: sequencing errors, or a lineage absent from the
   * reference.
   */
  unmatchedColumnCount: number;
}

/** Fit of the read to the base profile of a set of neighbours. */
interface Profile {
  /** Of the read under the profile. */
  negativeLogLikelihood: number;
  /** Number of read bases that match no member. */
  unexplained: number;
  /**
   * The same bases, each weighted by its frequency in the other candidates, so that sequencing errors have
   * little weight.
   */
  weightedUnexplained: number;
  /** Number of read bases that match only some members. */
  variable: number;
}

const createEmptyNeighbourhood = (reason: number): Neighbourhood => ({
  reason,
  neighbours: [],
  columnCount: 0,
  unmatchedColumnCount: 0,
});

export class NeighbourSearch {
  private readonly index: FeatureIndex;
  private readonly scratch: Scratch;
  private readonly kernel: NeighbourKernel;
  private readonly minBitScore: number;
  private readonly acceptsAnyMatch: boolean;
  private length = 0;
  /** Record index of the first query. */
  private firstRankedRecord = 0;
  /** For each segment of the read, whether it is on the strand of the first candidate. */
  private readonly forward = [1, 1];

  /** With `acceptsAnyMatch`, the significance test is skipped. */
  constructor(index: FeatureIndex, scratch: Scratch, acceptsAnyMatch = false) {
    this.acceptsAnyMatch = acceptsAnyMatch;
    this.index = index;
    this.scratch = scratch;
    this.minBitScore = MARGIN_BITS + Math.log2(2 * sum(index.lengths));
    this.kernel = loadNeighbourKernel(index.memory);
    this.kernel.setIndex(
      index.k,
      index.rowByFeature.byteOffset,
      index.tilesAddress,
      index.tileBytes,
      index.taxa.length,
      ...[index.taxa, scratch.heldOut, scratch.featureRows, scratch.counts].map((array) => array.byteOffset),
    );
  }

  fillTile(tile: number): void {
    const { addresses, lengths } = this.index;
    const end = Math.min(lengths.length, (tile + 1) * TILE_ENTRIES);
    for (let entry = tile * TILE_ENTRIES; entry < end; entry++)
      this.kernel.indexEntry(entry, addresses[entry], lengths[entry]);
  }

  private toggleHeldOut(heldOutByQuery: number[][]): void {
    const { firstEntries } = this.index;
    const { heldOut } = this.scratch;
    heldOutByQuery.forEach((sequences, query) => {
      for (const sequence of sequences)
        for (let entry = firstEntries[sequence]; entry < firstEntries[sequence + 1]; entry++)
          heldOut[entry * HELD_OUT_BYTES + (query >> 3)] ^= 1 << (query & 7);
    });
  }

  /** Selects the candidates of the records [first, end), at most `QUERY_BATCH_SIZE` of them. `heldOutByQuery[i]` lists the sequences that record `first + i` must not find. */
  rankCandidates(reads: Reads, first: number, end: number, heldOutByQuery: number[][] = []): void {
    const { queries, strands } = this.scratch;
    const queryBytes = 4 * QUERY_LAYOUT.words;
    let query = queries.byteOffset;
    for (let record = first; record < end; record++, query += queryBytes) {
      const length = this.preprocessRead(reads, record) === Reason.none ? this.length : 0;
      this.kernel.startQuery(query, MAX_CANDIDATES, strands.byteOffset, length);
    }
    this.toggleHeldOut(heldOutByQuery);
    this.kernel.rankEntries(queries.byteOffset, query, queryBytes, MAX_CANDIDATES, MAX_CANDIDATES_PER_TAXON);
    this.toggleHeldOut(heldOutByQuery);
    this.firstRankedRecord = first;
  }

  /**
   * `record` must be in the range last passed to `rankCandidates`. The pile-up is valid until the next call.
   */
  findNeighbours(reads: Reads, record: number): Neighbourhood {
    const reason = this.preprocessRead(reads, record);
    if (reason !== Reason.none) return createEmptyNeighbourhood(reason);
    const ranking = this.getRanking(record);
    this.alignCandidates(ranking);
    const neighbourhood = this.measureDistances(ranking);
    return this.hasSignificantMatch(neighbourhood.neighbours)
      ? neighbourhood
      : createEmptyNeighbourhood(Reason.noMatch);
  }

  /** `memberMask`: the union of some neighbours' bits. */
  scoreProfile(memberMask: number): Profile {
    const { summary } = this.scratch;
    this.kernel.scoreProfile(memberMask, summary.byteOffset);
    const negativeLogLikelihood = summary[1] * 200 * Math.LN10 - Math.log(summary[0]);
    return {
      negativeLogLikelihood,
      unexplained: summary[2],
      weightedUnexplained: summary[3],
      variable: summary[4],
    };
  }

  /** Counts the read bases that match a row of `matchingMask` and no row of `otherMask`. */
  countExclusiveMatches(matchingMask: number, otherMask: number): number {
    return this.kernel.countExclusiveMatches(matchingMask, otherMask);
  }

  /** The read as it was compared: trimmed, its mates joined if they overlap, and on the reference's strand. */
  getSegments(): Uint8Array[] {
    const { strands, segmentLengths } = this.scratch;
    return [strands.subarray(0, segmentLengths[0]), strands.subarray(segmentLengths[0], this.length)]
      .filter((segment) => segment.length)
      .map((segment, i) => (this.forward[i] ? segment : reverseComplement(segment)));
  }

  private preprocessRead({ bases, starts, mates }: Reads, record: number): number {
    const { scratch } = this;
    const lengths = [0, 0];
    for (let mate = 0; mate < mates; mate++) {
      const sequence = record * mates + mate;
      lengths[mate] = Math.min(MAX_MATE_LENGTH, starts[sequence + 1] - starts[sequence]);
      scratch.mates.set(
        bases.subarray(starts[sequence], starts[sequence] + lengths[mate]),
        mate * lengths[0],
      );
    }
    const reason = this.kernel.preprocessRead(
      scratch.mates.byteOffset,
      lengths[0],
      lengths[1],
      scratch.strands.byteOffset,
      scratch.segmentLengths.byteOffset,
      scratch.cleaned.byteOffset,
      MATE_CAPACITY,
    );
    this.length = scratch.segmentLengths[0] + scratch.segmentLengths[1];
    return reason;
  }

  /** Returns triples of entry, shared feature count and taxon, best first. */
  getRanking(record: number): Int32Array {
    const { queries } = this.scratch;
    const query = (record - this.firstRankedRecord) * QUERY_LAYOUT.words;
    return queries.subarray(
      query + QUERY_LAYOUT.ranking,
      query + QUERY_LAYOUT.ranking + 3 * queries[query + QUERY_LAYOUT.size],
    );
  }

  /** Fills a row of the pile-up for each candidate. */
  private alignCandidates(ranking: Int32Array): void {
    const { kernel, length } = this;
    const { addresses, lengths } = this.index;
    const { strands, seedTable, runs, states, pileup, segmentLengths } = this.scratch;
    const read = strands.byteOffset;
    kernel.indexRead(read, length, seedTable.byteOffset, runs.byteOffset, states.byteOffset);
    for (let candidateIndex = ranking.length / 3 - 1; candidateIndex >= 0; candidateIndex--) {
      const row = pileup.byteOffset + candidateIndex * ROW_CAPACITY;
      const entry = ranking[3 * candidateIndex];
      this.forward[0] = kernel.alignSegment(row, 0, segmentLengths[0], addresses[entry], lengths[entry]);
      if (segmentLengths[1])
        this.forward[1] = kernel.alignSegment(
          row,
          segmentLengths[0],
          length,
          addresses[entry],
          lengths[entry],
        );
    }
  }

  private measureDistances(ranking: Int32Array): Neighbourhood {
    const count = ranking.length / 3;
    const { kernel, length, index } = this;
    const { pileup, sites, summary } = this.scratch;
    kernel.findSites(pileup.byteOffset, ROW_CAPACITY, count, length, sites.byteOffset, summary.byteOffset);
    const [columnCount, totalRate, unmatchedColumnCount] = [summary[0], summary[1], summary[2]];
    const neighbours: Neighbour[] = [];
    let maxCoveredBases = 1;
    for (
      let candidateIndex = 0, row = pileup.byteOffset;
      candidateIndex < count;
      candidateIndex++, row += ROW_CAPACITY
    ) {
      kernel.summariseRow(row, candidateIndex, length, summary.byteOffset);
      const [coveredBases, differences, uncoveredRate] = [summary[0], summary[1], summary[2]];
      // Uncovered sites are imputed from the other candidates' mismatch rates, scaled by this reference's
      // observed differences.
      const imputedDifferences = (uncoveredRate * (differences + 1)) / (totalRate - uncoveredRate + 1);
      const entry = ranking[3 * candidateIndex];
      neighbours.push({
        sequence: index.sequences[entry],
        taxon: index.taxa[entry],
        distance: (differences + imputedDifferences) / columnCount,
        differences,
        coveredBases,
        bit: 1 << candidateIndex,
      });
      maxCoveredBases = Math.max(maxCoveredBases, coveredBases);
    }
    const wellCovered = neighbours.filter(({ coveredBases }) => 2 * coveredBases >= maxCoveredBases);
    wellCovered.sort((a, b) => a.distance - b.distance);
    return { reason: Reason.none, neighbours: wellCovered, columnCount, unmatchedColumnCount };
  }

  private hasSignificantMatch(neighbours: Neighbour[]): boolean {
    if (neighbours.length === 0) return false;
    const { coveredBases, differences } = neighbours[0];
    const bitScore = (coveredBases - differences) * MATCH_BITS + differences * MISMATCH_BITS;
    if (this.acceptsAnyMatch || (differences <= MAX_DISTANCE * coveredBases && bitScore >= this.minBitScore))
      return true;
    return neighbours.some(({ bit }) => {
      const row = this.scratch.pileup.byteOffset + (31 - Math.clz32(bit)) * ROW_CAPACITY;
      const localScore = this.kernel.scoreBestInterval(row, this.length, MATCH_BITS, MISMATCH_BITS);
      return localScore >= this.minBitScore + LOCAL_MARGIN_BITS;
    });
  }
}
