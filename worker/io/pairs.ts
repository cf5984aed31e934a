/** Joins mates from two files or from one interleaved file. */
import { InputError } from '../contract/common/failure.ts';
import { pluralize } from '../contract/common/format.ts';
import { BatchBuilder } from './batch-builder.ts';
import { getRecordId, type Batch } from './batch.ts';

const [SLASH, DOT, ONE, TWO] = Buffer.from('/.12');
export const NOT_MATES = -1;

/**
 * Returns the suffix length to remove to make two ids equal: 0, or 2 for `/1` and `/2` or `.1` and `.2`.
 * Returns NOT_MATES otherwise.
 */
export function getMateSuffixLength(a: Batch, recordA: number, b: Batch, recordB: number): number {
  const [idsA, idsB] = [a.ids, b.ids];
  const startA = a.idStarts[recordA];
  const startB = b.idStarts[recordB];
  const length = a.idStarts[recordA + 1] - startA;
  if (length !== b.idStarts[recordB + 1] - startB) return NOT_MATES;
  let commonPrefixLength = 0;
  while (
    commonPrefixLength < length &&
    idsA[startA + commonPrefixLength] === idsB[startB + commonPrefixLength]
  )
    commonPrefixLength++;
  if (commonPrefixLength === length) return 0;
  if (commonPrefixLength < 1 || commonPrefixLength < length - 1) return NOT_MATES;
  const separator = idsA[startA + commonPrefixLength - 1];
  const isNumbered = idsA[startA + commonPrefixLength] === ONE && idsB[startB + commonPrefixLength] === TWO;
  return isNumbered && (separator === SLASH || separator === DOT) ? 2 : NOT_MATES;
}

const PROBE_PAIR_COUNT = 16;

/**
 * Tests whether a file's first reads alternate between mates. `/1` and `/2` suffixes are conclusive. Equal
 * ids need two pairs to distinguish them from a repeated id. `.1` and `.2` count only in FASTQ, since gene
 * copies use them too.
 */
export function isInterleaved(batch: Batch, isFastq: boolean): boolean {
  const pairCount = Math.min(PROBE_PAIR_COUNT, batch.count >> 1);
  for (let record = 0; record < 2 * pairCount; record += 2) {
    const suffixLength = getMateSuffixLength(batch, record, batch, record + 1);
    if (suffixLength === NOT_MATES) return false;
    if (suffixLength && getRecordId(batch, record).endsWith('/1')) continue;
    if (
      pairCount < 2 ||
      (suffixLength && !isFastq) ||
      (record && getRecordId(batch, record) === getRecordId(batch, record - 2))
    )
      return false;
  }
  return pairCount > 0;
}

/** A position in a stream of single reads. */
export class RecordCursor {
  readonly file: string;
  batch: Batch | undefined;
  record = 0;
  private readonly batches: AsyncIterator<Batch> | Iterator<Batch>;

  constructor(file: string, batches: AsyncIterator<Batch> | Iterator<Batch>) {
    this.file = file;
    this.batches = batches;
  }

  get isExhausted(): boolean {
    return !this.batch || this.record === this.batch.count;
  }

  /** Returns undefined at the end of the stream. */
  async readNextBatch(): Promise<Batch | undefined> {
    this.record = 0;
    return (this.batch = (await this.batches.next()).value);
  }

  /** Creates an error that identifies the read at index `record` of `batch`. */
  createRecordError(message: string, batch: Batch, record: number): InputError {
    return new InputError(message, {
      file: this.file,
      record: batch.first + record + 1,
      id: getRecordId(batch, record),
    });
  }
}

/** For an interleaved file, `forward` and `reverse` are the same cursor. */
export async function* joinMates(forward: RecordCursor, reverse: RecordCursor): AsyncGenerator<Batch> {
  const builder = new BatchBuilder(2);
  const isSingleFile = forward === reverse;
  builder.qualitySum = forward.batch?.qualitySum ?? 0;
  const refillCursor = async (cursor: RecordCursor) => {
    const batch = await cursor.readNextBatch();
    builder.qualitySum += batch?.qualitySum ?? 0;
  };
  const formatCountMismatch = (shorter: RecordCursor) =>
    isSingleFile
      ? 'the file contains interleaved pairs, but its last read has no mate.'
      : `the mate files contain different numbers of reads: this read has no mate, because ${shorter.file} ends after ${pluralize(builder.totalRecordCount, 'read')}.`;
  for (;;) {
    if (forward.isExhausted) await refillCursor(forward);
    const a = forward.batch;
    const recordA = forward.record++;
    if (!a && isSingleFile) break;
    if (reverse.isExhausted) await refillCursor(reverse);
    const b = reverse.batch;
    const recordB = reverse.record++;
    if (a && !b) throw forward.createRecordError(formatCountMismatch(reverse), a, recordA);
    if (b && !a) throw reverse.createRecordError(formatCountMismatch(forward), b, recordB);
    if (!a || !b) break;
    const suffixLength = getMateSuffixLength(a, recordA, b, recordB);
    if (suffixLength === NOT_MATES) {
      const message = isSingleFile
        ? `the file contains interleaved pairs, but the read after this one has a different name (${getRecordId(b, recordB)}). Remove the unpaired reads.`
        : `the mate files are not in the same order: the read at the same index in ${reverse.file} has a different name (${getRecordId(b, recordB)}). Use files that were filtered together or, if these are two samples, rename them.`;
      throw forward.createRecordError(message, a, recordA);
    }
    if (!a.qualities !== !b.qualities)
      throw forward.createRecordError(
        `this file and its mate ${reverse.file} differ in format: one is FASTA and the other FASTQ.`,
        a,
        recordA,
      );
    builder.addRecord(a, recordA, suffixLength);
    builder.addSequence(a, recordA);
    builder.addSequence(b, recordB);
    if (builder.isFull) yield builder.flush();
  }
  if (builder.count) yield builder.flush();
}
