import type { FileFingerprint } from '../contract/data/files.ts';
import { sum } from '../contract/common/numbers.ts';
import type { ReferenceKind } from '../contract/data/reference.ts';
import type { Taxonomy } from '../contract/data/taxonomy.ts';
import type { AssemblySource } from './assemblies.ts';
import { createBatch, getSequence, type Batch } from '../io/batch.ts';

/** Labelled sequences. The labels are in memory; the bases are streamed, as often as needed. */
export interface Reference {
  taxonomy: Taxonomy;
  /** These three are indexed by sequence, in file order. A sequence may belong to an inner taxon. */
  ids: string[];
  taxa: Int32Array;
  lengths: Uint32Array;
  bases: number;
  kind: ReferenceKind;
  files: FileFingerprint[];
  /** By sequence, for a reference of genomes that was read from files. */
  assemblies?: AssemblySource[];
  /** Record r of a batch is sequence `batch.first + r`. */
  batches(): AsyncIterable<Batch>;
}

/** Longer than any marker gene, and shorter than nearly every genome or contig. */
const MAX_MARKER_LENGTH = 10_000;

export function detectReferenceKind(lengths: Uint32Array): ReferenceKind {
  const longBaseExcess = lengths.reduce(
    (sum, length) => sum + (length > MAX_MARKER_LENGTH ? length : -length),
    0,
  );
  return longBaseExcess > 0 ? 'genomes' : 'marker-genes';
}

const BATCH_SEQUENCES = 1024;

/** Creates a reference from in-memory sequences, such as one fold's training set. */
export function createInMemoryReference(
  taxonomy: Taxonomy,
  taxa: Int32Array,
  sequences: Uint8Array[],
  ids = sequences.map((_, i) => String(i + 1)),
): Reference {
  const lengths = Uint32Array.from(sequences, (sequence) => sequence.length);
  return {
    taxonomy,
    ids,
    taxa,
    lengths,
    bases: sum(lengths),
    kind: detectReferenceKind(lengths),
    files: [],
    async *batches() {
      for (let first = 0; first < sequences.length; first += BATCH_SEQUENCES) {
        const end = first + BATCH_SEQUENCES;
        yield createBatch(sequences.slice(first, end), ids.slice(first, end), first);
      }
    },
  };
}

export async function loadSequences(reference: Reference): Promise<Uint8Array[]> {
  const sequences: Uint8Array[] = [];
  for await (const batch of reference.batches()) {
    for (let record = 0; record < batch.count; record++) sequences.push(getSequence(batch, record));
  }
  return sequences;
}
