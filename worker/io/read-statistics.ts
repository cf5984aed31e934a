import type { ClassifiedInfo } from '../contract/data/result.ts';
import type { Batch } from './batch.ts';
import { PHRED_OFFSET } from './scanner.ts';

/** Accumulates a sample's record count, read lengths and mean quality, batch by batch. */
export class ReadStatistics {
  private records = 0;
  private paired = false;
  private qualitySum = 0;
  private readonly lengths = { sequences: 0, bases: 0, shortest: Infinity, longest: 0 };

  addBatch({ count, mates, qualitySum, ...batch }: Omit<Batch, 'bases' | 'ids' | 'idStarts'>): void {
    const { starts } = batch.untrimmed ?? batch;
    const sequenceCount = count * mates;
    let { shortest, longest } = this.lengths;
    for (let sequence = 0; sequence < sequenceCount; sequence++) {
      const length = starts[sequence + 1] - starts[sequence];
      if (length < shortest) shortest = length;
      if (length > longest) longest = length;
    }
    Object.assign(this.lengths, { shortest, longest });
    this.lengths.sequences += sequenceCount;
    this.lengths.bases += starts[sequenceCount] - starts[0];
    this.records += count;
    this.paired ||= mates === 2;
    this.qualitySum += qualitySum;
  }

  /** `phredOffset` is that of the sample's quality characters. */
  finish(phredOffset = PHRED_OFFSET): Pick<ClassifiedInfo, 'records' | 'paired' | 'lengths' | 'meanQuality'> {
    const { records, paired, lengths, qualitySum } = this;
    return {
      records,
      paired,
      lengths: { ...lengths, shortest: Math.min(lengths.shortest, lengths.longest) },
      meanQuality: qualitySum ? qualitySum / lengths.bases + PHRED_OFFSET - phredOffset : undefined,
    };
  }
}
