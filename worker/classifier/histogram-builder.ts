import { REASONS } from '../contract/data/reason.ts';
import { PERCENT_BIN_COUNT, type ConfidenceHistogram } from '../contract/data/result.ts';
import { ROOT, type Taxonomy } from '../contract/data/taxonomy.ts';
import { ensureCapacity } from '../runtime/growable.ts';
import type { Calls } from './calls.ts';

/** Most taxa have reads in few bins, so bins are allocated in blocks. */
const BLOCK_BITS = 3;
const BLOCK_BINS = 1 << BLOCK_BITS;
const HISTOGRAM_BLOCKS = Math.ceil(PERCENT_BIN_COUNT / BLOCK_BINS);
/**
 * A taxon's row has two histograms: counts for itself, then from LINEAGE_BIN counts for it and all its ancestors.
 * Most reads have one confidence at every rank, and so are counted once.
 */
const ROW_BLOCKS = 2 * HISTOGRAM_BLOCKS;
const LINEAGE_BIN = HISTOGRAM_BLOCKS * BLOCK_BINS;

/** Counts calls by taxon and confidence. Memory is proportional to the observed taxa, not to the taxonomy. */
export class ConfidenceHistogramBuilder {
  private readonly taxonomy: Taxonomy;
  /** By taxon: the offset of its row in `blockOffsets`. Here and there, 0 means unallocated. */
  private readonly rowOffsets: Uint32Array;
  /** By row and block: the offset of the block in `counts`. */
  private blockOffsets = new Uint32Array(64 * ROW_BLOCKS);
  private counts = new Float64Array(256 * BLOCK_BINS);
  private rowCount = 1;
  private blockCount = 1;
  readonly unclassifiedByReason = REASONS.map(() => 0);
  readCount = 0;

  constructor(taxonomy: Taxonomy) {
    this.taxonomy = taxonomy;
    this.rowOffsets = new Uint32Array(taxonomy.parents.length);
  }

  /** `sizes` holds the read count of each record; the default is 1. */
  addCalls({ taxa, confidence, reasons }: Calls, sizes?: ArrayLike<number>): void {
    const { parents, depths, height } = this.taxonomy;
    for (let record = 0; record < taxa.length; record++) {
      const size = sizes ? sizes[record] : 1;
      if (size === 0) continue;
      this.readCount += size;
      let taxon = taxa[record];
      if (taxon === ROOT) this.unclassifiedByReason[reasons[record]] += size;
      const topIndex = record * height;
      for (let index = topIndex + depths[taxon] - 1; taxon !== ROOT; taxon = parents[taxon], index--) {
        if (confidence[index] === confidence[topIndex]) {
          this.addCount(taxon, LINEAGE_BIN + confidence[index], size);
          break;
        }
        this.addCount(taxon, confidence[index], size);
      }
    }
  }

  /** Allocates the row and the block of `bin` if necessary. */
  private addCount(taxon: number, bin: number, count: number): void {
    const slot = (this.rowOffsets[taxon] || this.addRow(taxon)) + (bin >> BLOCK_BITS);
    const offset = (this.blockOffsets[slot] || this.addBlock(slot)) + (bin & (BLOCK_BINS - 1));
    this.counts[offset] += count;
  }

  /** Visits the nonzero counts of the histogram at `firstBin`, in ascending order. */
  private forEachCount(
    taxon: number,
    firstBin: number,
    visit: (percent: number, count: number) => void,
  ): void {
    for (let block = 0; block < HISTOGRAM_BLOCKS; block++) {
      const offset = this.blockOffsets[this.rowOffsets[taxon] + (firstBin >> BLOCK_BITS) + block];
      for (let bin = 0; offset && bin < BLOCK_BINS; bin++)
        if (this.counts[offset + bin]) visit(block * BLOCK_BINS + bin, this.counts[offset + bin]);
    }
  }

  private addRow(taxon: number): number {
    this.blockOffsets = ensureCapacity(this.blockOffsets, (this.rowCount + 1) * ROW_BLOCKS);
    return (this.rowOffsets[taxon] = ROW_BLOCKS * this.rowCount++);
  }

  private addBlock(slot: number): number {
    this.counts = ensureCapacity(this.counts, (this.blockCount + 1) * BLOCK_BINS);
    return (this.blockOffsets[slot] = BLOCK_BINS * this.blockCount++);
  }

  /** Adds the counts that apply to a taxon's whole lineage to each taxon of it. Children follow their parents. */
  private propagateLineageCounts(): void {
    const { parents } = this.taxonomy;
    for (let taxon = parents.length - 1; taxon > ROOT; taxon--) {
      if (!this.rowOffsets[taxon]) continue;
      this.forEachCount(taxon, LINEAGE_BIN, (percent, count) => {
        this.addCount(taxon, LINEAGE_BIN + percent, -count);
        this.addCount(taxon, percent, count);
        if (parents[taxon] !== ROOT) this.addCount(parents[taxon], LINEAGE_BIN + percent, count);
      });
    }
  }

  finish(): ConfidenceHistogram {
    this.propagateLineageCounts();
    const taxa = new Int32Array(this.rowCount - 1);
    const starts = new Uint32Array(taxa.length + 1);
    const percents: number[] = [];
    const cumulativeCounts: number[] = [];
    for (let taxon = ROOT, row = 0; row < taxa.length; taxon++) {
      if (!this.rowOffsets[taxon]) continue;
      this.forEachCount(taxon, 0, (percent, count) => {
        percents.push(percent);
        cumulativeCounts.push(count);
      });
      for (let index = percents.length - 1; index > starts[row]; index--)
        cumulativeCounts[index - 1] += cumulativeCounts[index];
      taxa[row] = taxon;
      starts[++row] = percents.length;
    }
    return {
      taxa,
      starts,
      percents: Uint8Array.from(percents),
      cumulativeCounts: Float64Array.from(cumulativeCounts),
    };
  }
}
