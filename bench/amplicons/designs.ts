import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import { SimulatedRun, V4_DESIGN, type RunDesign } from './simulate.ts';

/** The kinds of run that denoising must handle. */
export const DESIGNS = {
  'V4 pairs': V4_DESIGN,
  'Binned qualities, spacers': { ...V4_DESIGN, isBinned: true, maxSpacerLength: 7 },
  'Single reads': { ...V4_DESIGN, isPaired: false, maxSpacerLength: 3 },
  'Mates that do not overlap': {
    ...V4_DESIGN,
    lengths: [402, 428],
    readLength: 150,
    primers: ['CCTACGGGNGGCWGCAG', 'GACTACHVGGGTATCTAATCC'],
  },
  'ITS of 140 to 520 bases': {
    ...V4_DESIGN,
    lengths: [140, 520],
    maxSpacerLength: 4,
    primers: ['GTGARTCATCGARTCTTTG', 'TCCTCCGCTTATTGATATGC'],
  },
  'Unknown primers, spacers': {
    ...V4_DESIGN,
    maxSpacerLength: 5,
    primers: ['GTCGGTAAARCTCGTGCCAGC', 'CATAGTGGGGYATCTAATCCCAGTTTG'],
  },
  HiFi: {
    ...V4_DESIGN,
    variantCount: 60,
    lengths: [1420, 1480],
    readLength: 0,
    isPaired: false,
    primers: ['AGRGTTYGATYMTGGCTCAG', 'RGYTACCTTGTTACGACTT'],
  },
} satisfies Record<string, RunDesign>;

export function writeRun(
  directory: string,
  design: RunDesign,
  {
    sampleCount,
    readCount,
    isCompressed = false,
  }: { sampleCount: number; readCount: number; isCompressed?: boolean },
): SimulatedRun {
  const run = new SimulatedRun(design);
  mkdirSync(directory, { recursive: true });
  for (let sample = 1; sample <= sampleCount; sample++) {
    run.createSample(`s${sample}`, readCount).forEach((text, mate) => {
      const path = join(directory, `s${sample}${design.isPaired ? `_R${mate + 1}` : ''}.fastq`);
      if (isCompressed) writeFileSync(`${path}.gz`, gzipSync(Buffer.from(text, 'latin1'), { level: 1 }));
      else writeFileSync(path, text, 'latin1');
    });
  }
  return run;
}
