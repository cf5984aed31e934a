import * as z from 'zod';

/** Forward and reverse primer, each written 5' to 3' as it is ordered. */
export const primersSchema = z
  .array(
    z
      .string()
      .trim()
      .regex(/^[ACGTUIRYKMSWBDHVN]{10,}$/i, 'a primer is 10 or more bases, in IUPAC letters'),
  )
  .length(2, 'give two primers: forward, then reverse');

interface PrimerPreset {
  region: string;
  name: string;
  primers: [forward: string, reverse: string];
}

/** Widely used pairs for the 16S rRNA gene. */
export const PRIMER_PRESETS: PrimerPreset[] = [
  { region: 'V4', name: '515F/806R', primers: ['GTGYCAGCMGCCGCGGTAA', 'GGACTACNVGGGTWTCTAAT'] },
  { region: 'V3-V4', name: '341F/805R', primers: ['CCTACGGGNGGCWGCAG', 'GACTACHVGGGTATCTAATCC'] },
  { region: 'V4-V5', name: '515F/926R', primers: ['GTGYCAGCMGCCGCGGTAA', 'CCGYCAATTYMTTTRAGTTT'] },
  { region: 'V1-V2', name: '27F/338R', primers: ['AGAGTTTGATCMTGGCTCAG', 'TGCTGCCTCCCGTAGGAGT'] },
  { region: 'V1-V3', name: '27F/534R', primers: ['AGAGTTTGATCMTGGCTCAG', 'ATTACCGCGGCTGCTGG'] },
  { region: 'V1-V9', name: '27F/1492R', primers: ['AGAGTTTGATCMTGGCTCAG', 'TACGGYTACCTTGTTACGACTT'] },
];
