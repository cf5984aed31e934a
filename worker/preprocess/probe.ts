/** A sample's first records, from which its preprocessing is planned and its quality is profiled. */
import type { Sample } from '../contract/data/files.ts';
import { BatchBuilder } from '../io/batch-builder.ts';
import { getSequence } from '../io/batch.ts';
import { LongRecordError, readSample } from '../io/reads.ts';
import { releaseArrays } from '../runtime/memory.ts';
import type { Reads } from './preprocessor.ts';

const MAX_PROBE_RECORDS = 2000;
const MAX_PROBE_BASES = 2e6;

let lastProbe: Promise<unknown> = Promise.resolve();

/**
 * Reads the first records of `sample`, with their qualities. Contigs end the probe. Concurrent samples are probed
 * one at a time, because open files take up to 20 MB a sample.
 */
export function readProbe(sample: Pick<Sample, 'lanes'>): Promise<Reads> {
  const probe = lastProbe.then(() => readFirstRecords(sample));
  lastProbe = probe.then(
    () => {},
    () => {},
  );
  return probe;
}

async function readFirstRecords(sample: Pick<Sample, 'lanes'>): Promise<Reads> {
  let builder: BatchBuilder | undefined;
  let baseCount = 0;
  try {
    for await (const batch of readSample(sample, {
      qualities: true,
      allowEmpty: true,
      rejectsLongRecords: true,
    })) {
      const { mates, starts } = batch;
      builder ??= new BatchBuilder(mates);
      using cleanup = new DisposableStack();
      cleanup.defer(() => releaseArrays(batch.bases, batch.qualities));
      for (let record = 0; record < batch.count; record++) {
        baseCount += starts[(record + 1) * mates] - starts[record * mates];
        if (builder.count === MAX_PROBE_RECORDS || baseCount > MAX_PROBE_BASES) return builder.flush();
        builder.addRecord(batch, record);
        for (let mate = 0; mate < mates; mate++) builder.addSequence(batch, record * mates + mate);
      }
    }
  } catch (error) {
    if (!(error instanceof LongRecordError)) throw error;
  }
  return (builder ?? new BatchBuilder(1)).flush();
}

/** Returns a copy of `reads` that `preprocessReads` may overwrite. */
export const copyReads = (reads: Reads): Reads => ({
  ...reads,
  bases: reads.bases.slice(),
  qualities: reads.qualities?.slice(),
});

/** Returns mate `mate` of each record. */
export function listMates(reads: Reads, mate: number): Uint8Array[] {
  return Array.from({ length: reads.count }, (_, record) => getSequence(reads, record * reads.mates + mate));
}

export function getMedianLength(reads: Reads): number {
  const lengths = Uint32Array.from(listMates(reads, 0), (bases) => bases.length).sort();
  return lengths[lengths.length >> 1] ?? 0;
}
