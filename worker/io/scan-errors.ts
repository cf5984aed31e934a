/** Formats the error codes of kernels/records.ts as messages. */
import { formatBases, formatCount } from '../contract/common/format.ts';
import { LIMITS } from '../contract/common/limits.ts';

/** Indexed by the kernel's error code. */
const ERROR_KINDS = [
  'none',
  'header',
  'base',
  'quality',
  'length',
  'binary',
  'long header',
  'long sequence',
  'end',
] as const;

export function formatScanError(errorCode: number, chunk: Buffer, offset: number, isFastq: boolean): string {
  const character = String.fromCharCode(chunk[offset]);
  const characterLabel = /[!-~]/.test(character) ? `"${character}"` : `number ${chunk[offset]}`;
  switch (ERROR_KINDS[errorCode]) {
    case 'header':
      return `a FASTQ record must start with "@", but this one starts with the character ${characterLabel}.`;
    case 'base':
      if (isProteinLike(chunk, offset))
        return 'this looks like protein, not DNA. Metamer needs nucleotide sequences.';
      if (isFastq && character === '@')
        return 'the record has no "+" line and no quality before the next header.';
      return `the sequence contains the character ${characterLabel}, which is not a base.${character === '>' ? ' Two files may have been joined with no line end between them.' : ''}`;
    case 'quality':
      return `the quality string contains the character ${characterLabel}, which is not a Phred score.`;
    case 'length':
      return 'the sequence and its quality have different lengths.';
    case 'binary':
      return 'a header contains a zero byte, so the file is corrupt. Copy it again.';
    case 'long header':
      return `the header is longer than the limit of ${formatCount(LIMITS.headerBytes)} bytes.`;
    case 'long sequence':
      return `the sequence is longer than the limit of ${formatBases(LIMITS.bases)}. Split it.`;
    default:
      return 'the file ends in the middle of this record: it is truncated. Copy or download it again.';
  }
}

/** Tests whether over a third of the letters around `offset` are not bases. */
function isProteinLike(chunk: Buffer, offset: number): boolean {
  const precedingLetters = /[a-z]*$/i.exec(chunk.toString('latin1', Math.max(0, offset - 60), offset))![0];
  const followingLetters = /^[a-z*]+/i.exec(chunk.toString('latin1', offset, offset + 60))?.[0];
  return (
    followingLetters !== undefined &&
    (precedingLetters + followingLetters).replace(/[ACGTUN]/gi, '').length >
      (precedingLetters + followingLetters).length / 3
  );
}
