import type { FileFingerprint } from '../contract/data/files.ts';
import { createBatch, packIds, getSequence, type Batch } from '../io/batch.ts';
import { readSequences } from '../io/reads.ts';
import { createFileChangedError } from '../io/source.ts';

/**
 * Streams the reference files again. `lengths` covers every sequence in them; `includedMask` is 1 for those
 * in the reference.
 */
export async function* readReferenceBatches(
  files: FileFingerprint[],
  lengths: Uint32Array,
  includedMask: Uint8Array,
  ids: string[],
): AsyncGenerator<Batch> {
  let sequenceIndex = 0;
  let first = 0;
  for (const { path, crc32 } of files) {
    const onFile = (fingerprint: FileFingerprint) => {
      if (fingerprint.crc32 !== crc32) throw createFileChangedError(path);
    };
    for await (const { count, bases, starts } of readSequences(path, { onFile })) {
      const records = [];
      for (let record = 0; record < count; record++, sequenceIndex++) {
        // Callers allocate by `lengths`, so a mismatch must be detected before the final checksum.
        if (starts[record + 1] - starts[record] !== lengths[sequenceIndex])
          throw createFileChangedError(path);
        if (includedMask[sequenceIndex]) records.push(record);
      }
      const batchIds = ids.slice(first, first + records.length);
      if (records.length === count) {
        yield { first, count, mates: 1, bases, starts, ...packIds(batchIds), qualitySum: 0 };
      } else if (records.length) {
        yield createBatch(
          records.map((record) => getSequence({ bases, starts }, record)),
          batchIds,
          first,
        );
      }
      first += records.length;
    }
  }
}
