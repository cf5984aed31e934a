/** Stores the rows of a count table as a sample's variants, so that `asv` is a rank of imported tables too. */
import { copyCalls, createEmptyCalls, type Calls } from '../classifier/calls.ts';
import { NO_VARIANT, writeVariants, type VariantSequences } from '../classifier/stored-variants.ts';
import { hash } from 'node:crypto';
import type { Sample } from '../contract/data/files.ts';
import { getRecordId, getSequence, packIds, packSequences, removeSizeAnnotation } from '../io/batch.ts';
import { readSample } from '../io/reads.ts';

const sequenceCache = new WeakMap<Sample['lanes'], Promise<VariantSequences>>();

async function readSequenceFile(sample: Sample): Promise<VariantSequences> {
  const [ids, sequences]: [string[], Uint8Array[]] = [[], []];
  for await (const batch of readSample(sample)) {
    for (let record = 0; record < batch.count; record++) {
      const bases = getSequence(batch, record * batch.mates);
      const id = removeSizeAnnotation(getRecordId(batch, record));
      sequences.push(bases);
      // DADA2 names a variant by its sequence, which is too long to show.
      ids.push(id === Buffer.from(bases).toString() ? hash('md5', bases) : id);
    }
  }
  return { ...packIds(ids), ...packSequences(sequences) };
}

export class TableVariants {
  private readonly calls: Calls;
  private readonly readCounts = new Map<number, number>();
  private readonly countsByRecord: Uint32Array;
  private readonly height: number;

  constructor(countsByRecord: Uint32Array, height: number) {
    this.countsByRecord = countsByRecord;
    this.height = height;
    this.calls = createEmptyCalls(countsByRecord.length, height);
  }

  /** Takes the calls of the records from `first` on, and returns `CallBlock.variants` for them. */
  addCalls(calls: Calls, first: number): Int32Array {
    copyCalls(calls, this.calls, first, this.height);
    return calls.taxa.map((_, index) => {
      const readCount = this.countsByRecord[first + index];
      return readCount ? this.readCounts.set(first + index, readCount).size - 1 : NO_VARIANT;
    });
  }

  /** Returns the number of variants. The samples of one table share `lanes`, which is read once. */
  async write(sample: Sample, directory: string): Promise<number> {
    const sequences = await sequenceCache.getOrInsertComputed(sample.lanes, () => readSequenceFile(sample));
    writeVariants(directory, { sequences, calls: this.calls, height: this.height }, this.readCounts);
    return this.readCounts.size;
  }
}
