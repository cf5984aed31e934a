/** Lenient, text-level access to FASTA and FASTQ records. The scanner validates them afterwards. */
import { InputError } from '../contract/common/failure.ts';
import { LIMITS } from '../contract/common/limits.ts';

export interface TextRecord {
  id: string;
  /** The header without its `>` or `@`. */
  header: string;
  bases: string;
  /** Absent in FASTA. */
  qualities?: string;
}

const FASTA_RECORD = /\s*>[ \t]*((\S*).*)\n([^>]*)/gy;
const FASTQ_RECORD = /\s*@[ \t]*((\S*).*)\n([^+]*)(?:\+.*\n(.*))?/gy;

/** Parses the records at the start of `text`. The last one may be incomplete. */
export function* parseTextRecords(text: string): Generator<TextRecord> {
  const lines = text.replace(/\r\n?/g, '\n');
  const pattern = /^\s*>/.test(lines) ? FASTA_RECORD : FASTQ_RECORD;
  for (const [, header, id, sequenceLines, qualities] of lines.matchAll(pattern)) {
    const bases = sequenceLines.replace(/\s/g, '').toUpperCase();
    yield { id, header, bases, qualities };
    // After a wrapped quality string, a line that starts with @ need not be a header.
    if (pattern === FASTQ_RECORD && qualities?.length !== bases.length) return;
  }
}

const [LINE_FEED, FASTA_MARKER, FASTQ_MARKER] = Buffer.from('\n>@');

/** Returns the end offset of the FASTA or four-line FASTQ record at `offset`, or 0 if it is incomplete. */
function findRecordEnd(bytes: Buffer, offset: number): number {
  if (bytes[offset] === FASTA_MARKER) {
    do offset = bytes.indexOf(FASTA_MARKER, offset + 1);
    while (offset > 0 && bytes[offset - 1] !== LINE_FEED);
    return Math.max(0, offset);
  }
  const lineCount = bytes[offset] === FASTQ_MARKER ? 4 : 1;
  for (let line = 0; line < lineCount; line++) if (!(offset = bytes.indexOf(LINE_FEED, offset) + 1)) break;
  return offset;
}

/**
 * Replaces each record of `chunks` with `rewrite(record)`, in Latin-1. Records that lack `requiredText` are
 * dropped without being decoded.
 */
export async function* rewriteRecords(
  chunks: AsyncIterable<Buffer>,
  file: string,
  rewrite: (record: TextRecord) => string,
  requiredText = '',
): AsyncGenerator<Buffer> {
  let recordCount = 0;
  const rewriteText = (text: string) => {
    if (!text.trim()) return '';
    const [record] = parseTextRecords(text);
    if (record && (/^\s*>/.test(text) || record.qualities?.length === record.bases.length))
      return rewrite(record);
    const location = { file, record: recordCount };
    throw new InputError('expected FASTA or four-line FASTQ: the record is wrapped or truncated.', location);
  };
  let pending: Buffer[] = [];
  let [pendingBytes, retryBytes] = [0, 0];
  const flushRecords = (isAtEnd: boolean) => {
    const bytes = Buffer.concat(pending);
    let [offset, matchOffset, output] = [0, -1, ''];
    for (
      let end;
      offset < bytes.length && (end = findRecordEnd(bytes, offset) || +isAtEnd * bytes.length);
      offset = end
    ) {
      const hasMarker = bytes[offset] === FASTA_MARKER || bytes[offset] === FASTQ_MARKER;
      recordCount += +hasMarker;
      if (matchOffset < offset) matchOffset = bytes.indexOf(requiredText, offset, 'latin1') >>> 0;
      if (matchOffset < end || !hasMarker) output += rewriteText(bytes.toString('latin1', offset, end));
    }
    pending = [bytes.subarray(offset)];
    pendingBytes = bytes.length - offset;
    // Doubling keeps a record that spans many chunks from being concatenated once for each.
    retryBytes = 2 * pendingBytes;
    return Buffer.from(output, 'latin1');
  };
  for await (const chunk of chunks) {
    pending.push(chunk);
    if ((pendingBytes += chunk.length) > LIMITS.tableBytes)
      throw new InputError('the record is too long to be a read.', { file, record: recordCount + 1 });
    if (pendingBytes >= retryBytes) yield flushRecords(false);
  }
  yield flushRecords(true);
}

export function formatRecord({ header, bases, qualities }: Omit<TextRecord, 'id'>): string {
  return qualities === undefined ? `>${header}\n${bases}\n` : `@${header}\n${bases}\n+\n${qualities}\n`;
}

const OVERLAP_K = 20;
const COMPLEMENTS: Record<string, string> = { A: 'T', C: 'G', G: 'C', T: 'A' };

/** Tests whether `a` and `b` have a k-mer in common that has all four bases, which excludes simple repeats. */
export function haveCommonKmer(a: string, b: string): boolean {
  for (let offset = 0; offset + OVERLAP_K <= b.length; offset += 2) {
    const kmer = b.slice(offset, offset + OVERLAP_K);
    if (a.includes(kmer) && new Set(kmer).size === 4) return true;
  }
  return false;
}

/** Tests whether `a` and `b` cover common bases on opposite strands, as the mates of a short fragment do. */
export function overlapAsMates(a: string, b: string): boolean {
  return haveCommonKmer(
    a,
    Array.from(b, (base) => COMPLEMENTS[base] ?? '?')
      .reverse()
      .join(''),
  );
}
