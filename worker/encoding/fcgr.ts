import type { EncodingSettings } from '../contract/data/encoding.ts';
import { AMBIGUOUS, BASE_CODES } from '../sequence/bases.ts';
import { ensureCapacity } from '../runtime/growable.ts';
import type { FeatureCounter } from './counter.ts';
import type { Entries } from './sparse.ts';

/**
 * Counts the 4^k k-mers, indexed in lexicographic order. With both strands, the canonical k-mer is counted. A
 * table of 4^16 counters would not fit in memory, so k-mers are collected and sorted.
 */
export class FcgrCounter implements FeatureCounter {
  private readonly settings: EncodingSettings;
  private kmers = new Uint32Array(1024);
  private kmerCount = 0;

  constructor(settings: EncodingSettings) {
    this.settings = settings;
  }

  addSequence(bases: Uint8Array, start: number, end: number): void {
    const { k, strand } = this.settings;
    const kmers = this.reserveCapacity(end - start);
    const mask = 4 ** k - 1;
    const bothStrands = strand === 'both';
    let [forward, reverse, validLength] = [0, 0, 0];
    for (let position = start; position < end; position++) {
      const code = BASE_CODES[bases[position]];
      if (code === AMBIGUOUS) {
        validLength = 0;
        continue;
      }
      forward = ((forward << 2) | code) & mask;
      reverse = (reverse >>> 2) | ((3 - code) << (2 * k - 2));
      if (++validLength >= k)
        kmers[this.kmerCount++] = bothStrands ? Math.min(forward >>> 0, reverse >>> 0) : forward;
    }
  }

  private reserveCapacity(additionalCount: number): Uint32Array {
    return (this.kmers = ensureCapacity(this.kmers, this.kmerCount + additionalCount));
  }

  drain({ columns, values }: Entries, offset: number): number {
    const kmers = this.kmers.subarray(0, this.kmerCount).sort();
    for (let runStart = 0, runEnd = 0; runStart < kmers.length; runStart = runEnd) {
      while (runEnd < kmers.length && kmers[runEnd] === kmers[runStart]) runEnd++;
      columns[offset] = kmers[runStart];
      values[offset++] = runEnd - runStart;
    }
    this.kmerCount = 0;
    return offset;
  }
}
