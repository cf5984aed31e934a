/**
 * Records as bytes. Each array owns its buffer, so any of them can be transferred to another thread alone.
 * A record is one read, or one pair: sequence `record * mates + mate` is bases[starts[s], starts[s + 1]).
 */
export interface Batch {
  /** Zero-based index of this batch's first record in its stream. */
  first: number;
  count: number;
  mates: 1 | 2;
  /** Upper-case ASCII with T for U and no gaps. Ambiguity codes stay. */
  bases: Uint8Array;
  starts: Uint32Array;
  /** UTF-8, one entry per record: the header's first word, without a pair's `/1` suffix. */
  ids: Uint8Array;
  idStarts: Uint32Array;
  /** Summed over a stream, equals the sum of all Phred scores; 0 for FASTA. */
  qualitySum: number;
  /** Read count of each record, if the input is dereplicated (`;size=`). */
  sizes?: Uint32Array;
  /** FASTQ quality characters, indexed like `bases`. Present with the `qualities` or `full` read option. */
  qualities?: Uint8Array;
  /** Present after preprocessing: the records' original `starts`, and what was cut from each (`RecordFlag`). */
  untrimmed?: { starts: Uint32Array; flags: Uint8Array };
  /** Present with the `full` read option: complete header lines, one per sequence. */
  full?: { headers: Uint8Array; headerStarts: Uint32Array };
}

/** A batch is flushed once it reaches this many bases or records. A record is never split. */
export const BATCH_BASES = 1 << 20;
/** A longer record is outside every memory plan. Its batch may have resizable buffers. */
export const LONG_RECORD_BYTES = 4 * BATCH_BASES;
export const BATCH_RECORDS = 1 << 14;

const decoder = new TextDecoder();

export function getRecordId({ ids, idStarts }: Pick<Batch, 'ids' | 'idStarts'>, recordIndex: number): string {
  return decoder.decode(ids.subarray(idStarts[recordIndex], idStarts[recordIndex + 1]));
}

/** Returns the header line without its `>` or `@`. The batch must have been read with the `full` option. */
export function getHeader({ full }: Pick<Batch, 'full'>, sequenceIndex: number): string {
  const { headers, headerStarts } = full!;
  return decoder
    .decode(headers.subarray(headerStarts[sequenceIndex], headerStarts[sequenceIndex + 1]))
    .trimEnd();
}

export function getSequence(
  { bases, starts }: Pick<Batch, 'bases' | 'starts'>,
  sequenceIndex: number,
): Uint8Array {
  return bases.subarray(starts[sequenceIndex], starts[sequenceIndex + 1]);
}

export function getSequenceText(batch: Pick<Batch, 'bases' | 'starts'>, sequenceIndex: number): string {
  return decoder.decode(getSequence(batch, sequenceIndex));
}

/** Removes the `;size=N` annotation of dereplication from an id or a header. */
export const removeSizeAnnotation = (header: string) => header.replace(/;size=\d+;?/, '');

/** Concatenates byte strings and returns their start offsets. */
export function packByteStrings(parts: Uint8Array[]): { bytes: Uint8Array; starts: Uint32Array } {
  const starts = new Uint32Array(parts.length + 1);
  parts.forEach((part, i) => (starts[i + 1] = starts[i] + part.length));
  const bytes = new Uint8Array(starts[parts.length]);
  parts.forEach((part, i) => bytes.set(part, starts[i]));
  return { bytes, starts };
}

export function packSequences(sequences: Uint8Array[]): Pick<Batch, 'bases' | 'starts'> {
  const { bytes, starts } = packByteStrings(sequences);
  return { bases: bytes, starts };
}

export function packIds(ids: string[]): Pick<Batch, 'ids' | 'idStarts'> {
  const { bytes, starts } = packByteStrings(ids.map((id) => Buffer.from(id)));
  return { ids: bytes, idStarts: starts };
}

/** Creates a batch from normalized in-memory sequences. Mates are adjacent in `sequences`. */
export function createBatch(sequences: Uint8Array[], ids: string[], first = 0): Batch {
  return {
    first,
    count: ids.length,
    mates: sequences.length > ids.length ? 2 : 1,
    ...packSequences(sequences),
    ...packIds(ids),
    qualitySum: 0,
  };
}

function sliceByteStrings(bytes: Uint8Array, starts: Uint32Array, start: number, end: number) {
  const rebasedStarts = starts.subarray(start, end + 1).map((offset) => offset - starts[start]);
  return [new Uint8Array(bytes.subarray(starts[start], starts[end])), rebasedStarts] as const;
}

/** Copies the records [`start`, `end`), without `full`. The slice that starts at 0 gets the `qualitySum`. */
export function sliceBatch(batch: Batch, start: number, end: number): Batch {
  const { first, mates, sizes, qualities, untrimmed } = batch;
  const [bases, starts] = sliceByteStrings(batch.bases, batch.starts, start * mates, end * mates);
  const [ids, idStarts] = sliceByteStrings(batch.ids, batch.idStarts, start, end);
  return {
    first: first + start,
    count: end - start,
    mates,
    bases,
    starts,
    ids,
    idStarts,
    qualitySum: start ? 0 : batch.qualitySum,
    sizes: sizes?.slice(start, end),
    qualities: qualities?.slice(batch.starts[start * mates], batch.starts[end * mates]),
    untrimmed: untrimmed && {
      starts: untrimmed.starts
        .slice(start * mates, end * mates + 1)
        .map((offset) => offset - untrimmed.starts[start * mates]),
      flags: untrimmed.flags.slice(start, end),
    },
  };
}
