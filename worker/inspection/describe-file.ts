import { readTextHead } from '../io/source.ts';

export async function describeFile(file: string): Promise<{ format: string; firstHeader: string }> {
  const { text, gzip, bam } = await readTextHead(file);
  const [, marker, header = ''] = /^\s*([>@])(.{0,500})/.exec(text) ?? [];
  return {
    format: bam ? 'BAM' : `${marker === '@' ? 'FASTQ' : 'FASTA'}${gzip ? ', gzip' : ''}`,
    firstHeader: header.trim(),
  };
}
