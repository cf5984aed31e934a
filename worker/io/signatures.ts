/** Magic numbers of unsupported file formats, each with an error message. */
import { InputError } from '../contract/common/failure.ts';

const formatCompressionMessage = (format: string, command: string) =>
  `this file is compressed with ${format}, which Metamer does not read. Decompress it first (with 7-Zip, or "${command}"). Plain and gzip files are read as they are.`;
const formatArchiveMessage = (format: string) =>
  `this is a ${format} archive of files. Extract it first, and choose the files inside.`;
const formatConversionMessage = (format: string, advice: string) =>
  `this is ${format}, not FASTA or FASTQ. ${advice}`;

const GZIP_SIGNATURE = '\x1f\x8b';
const ZIP_SIGNATURE = 'PK\x03\x04';

const UNSUPPORTED_FORMATS: [signature: string, cause: string, offset?: number][] = [
  ['ustar\0', formatArchiveMessage('tar'), 257],
  ['ustar  \0', formatArchiveMessage('tar'), 257],
  [
    ZIP_SIGNATURE,
    `${formatArchiveMessage('zip')} A QIIME 2 .qza file is one too: its files are in the directory "data".`,
  ],
  ['7z\xbc\xaf', formatArchiveMessage('7-Zip')],
  ['Rar!\x1a', formatArchiveMessage('RAR')],
  ['BZh', formatCompressionMessage('bzip2', 'bunzip2')],
  ['\xfd7zXZ', formatCompressionMessage('xz', 'unxz')],
  ['\x28\xb5\x2f\xfd', formatCompressionMessage('zstd', 'unzstd')],
  [GZIP_SIGNATURE, 'this file was compressed with gzip twice. Decompress it once first.'],
  ['CRAM\x03', formatConversionMessage('a CRAM file', 'Convert it with "samtools fastq".')],
  ['@HD\tVN:', formatConversionMessage('a SAM file', 'Convert it with "samtools fastq".')],
  ['@SQ\tSN:', formatConversionMessage('a SAM file', 'Convert it with "samtools fastq".')],
  ['NCBI.sra', formatConversionMessage('an SRA file', 'Convert it with "fasterq-dump".')],
  ['\x8bPOD', formatConversionMessage('raw nanopore signal (POD5)', 'Basecall it first.')],
  ['LOCUS   ', formatConversionMessage('a GenBank record', 'Download it as FASTA.')],
  [
    '\xd0\xcf\x11\xe0',
    'this is an old Excel or Word file. Save a table as .xlsx or CSV, and sequences as plain text.',
  ],
];

function hasSignature(head: Buffer, signature: string, offset = 0): boolean {
  return head.toString('latin1', offset, offset + signature.length) === signature;
}

export const isGzip = (head: Buffer) => hasSignature(head, GZIP_SIGNATURE);
export const isZip = (head: Buffer) => hasSignature(head, ZIP_SIGNATURE);

export const isTar = (head: Buffer) => /^ustar( {2})?\0/.test(head.toString('latin1', 257, 265));
export const isBam = (head: Buffer) => hasSignature(head, 'BAM\x01');
/** BGZF, the compression of BAM, is gzip with the extra field "BC". */
export const isBgzf = (head: Buffer) => isGzip(head) && hasSignature(head, 'BC', 12);

export function describeUnsupportedFormat(head: Buffer): string | undefined {
  return UNSUPPORTED_FORMATS.find(([signature, , offset]) => hasSignature(head, signature, offset))?.[1];
}

export function assertSupportedFormat(head: Buffer, file: string): void {
  const message = describeUnsupportedFormat(head);
  if (message) throw new InputError(message, { file });
}
