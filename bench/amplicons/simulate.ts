/** Simulated amplicon runs with a known answer, for the benchmarks and the tests. */
import { Random } from '../../worker/runtime/random.ts';
import { reverseComplement } from '../../worker/sequence/bases.ts';
import { IUPAC_BASES } from '../../worker/sequence/primers.ts';

export interface RunDesign {
  seed: number;
  variantCount: number;
  /** The shortest and the longest insert. */
  lengths: [number, number];
  /** Cycles of each mate, or 0 for whole molecules in either orientation, as from HiFi. */
  readLength: number;
  isPaired: boolean;
  primers?: [string, string];
  /** Each primer is preceded by up to this many spacer bases. */
  maxSpacerLength?: number;
  /** Reports four quality values, as NovaSeq does. */
  isBinned?: boolean;
  chimeraFraction?: number;
}

export const V4_DESIGN: RunDesign = {
  seed: 1,
  variantCount: 200,
  lengths: [252, 254],
  readLength: 250,
  isPaired: true,
  primers: ['GTGYCAGCMGCCGCGGTAA', 'GGACTACNVGGGTWTCTAAT'],
  chimeraFraction: 0.05,
};

const BASES = Buffer.from('ACGT');
const ADAPTER = 'AGATCGGAAGAGCACACGTCTGAACTCCAGTCAC';
const PCR_ERROR_RATE = 3e-4;
const HOMOPOLYMER_INDEL_RATE = 2e-3;
/** This fraction of the variants is one substitution from another. */
const SIBLING_FRACTION = 0.25;
const QUALITY_PATTERN_COUNT = 512;

const pickItem = <Item>(random: Random, items: ArrayLike<Item>) =>
  items[Math.floor(random.nextFloat() * items.length)];
const generateBases = (random: Random, length: number) =>
  Array.from({ length }, () => pickItem(random, 'ACGT')).join('');
const nextGaussian = (random: Random) =>
  Math.sqrt(-2 * Math.log(1 - random.nextFloat())) * Math.cos(2 * Math.PI * random.nextFloat());
const substituteAt = (random: Random, dna: string, position: number) =>
  dna.slice(0, position) + pickItem(random, 'ACGT'.replace(dna[position], '')) + dna.slice(position + 1);

/** Returns variants that descend from each other, with alternating conserved and variable stretches. */
function evolveVariants(
  random: Random,
  { variantCount, lengths: [minLength, maxLength] }: RunDesign,
): string[] {
  const variants = new Set([generateBases(random, minLength)]);
  while (variants.size < variantCount) {
    let dna = pickItem(random, [...variants]);
    if (random.nextFloat() < SIBLING_FRACTION) {
      variants.add(substituteAt(random, dna, random.nextInt(dna.length)));
      continue;
    }
    const divergence = 0.05 + 0.2 * random.nextFloat();
    for (let position = 0; position < dna.length; position++)
      if (random.nextFloat() < divergence * (position % 60 < 25 ? 0.05 : 1))
        dna = substituteAt(random, dna, position);
    const middle = dna.length >> 1;
    const extraLength = minLength + random.nextInt(maxLength - minLength + 1) - dna.length;
    const cutLength = Math.max(0, -extraLength);
    const head = dna.slice(0, middle - (cutLength >> 1));
    variants.add(head + generateBases(random, Math.max(0, extraLength)) + dna.slice(head.length + cutLength));
  }
  return [...variants];
}

/** Returns one read's quality characters, and the running sum of its true error probabilities. */
function createQualityPattern(
  random: Random,
  length: number,
  mate: number,
  { isBinned, readLength }: RunDesign,
) {
  const poorness = Math.exp(nextGaussian(random)) * (1 + mate);
  const qualities = Buffer.alloc(length);
  const cumulativeErrors = new Float64Array(length);
  for (let position = 0, total = 0; position < length; position++) {
    const lowChance = readLength ? poorness * (0.003 + 0.05 * (position / length) ** 4) : poorness * 0.001;
    const highScore = readLength ? 33 + random.nextInt(7) : 60 + random.nextInt(34);
    const score = random.nextFloat() < lowChance ? 8 + random.nextInt(18) : highScore;
    qualities[position] = 33 + (isBinned ? (score < 15 ? 11 : score < 30 ? 25 : 37) : score);
    cumulativeErrors[position] = total += 10 ** (-score / 10);
  }
  return { qualities, cumulativeErrors };
}

export class SimulatedRun {
  readonly variants: string[];
  /** By variant: its reads so far, over all samples, without chimeras. */
  readonly readCounts: number[];
  private readonly design: RunDesign;
  private readonly random: Random;
  private readonly abundances: number[];
  private readonly patterns: ReturnType<typeof createQualityPattern>[][];

  constructor(design: RunDesign) {
    const random = (this.random = new Random(design.seed));
    this.design = design;
    this.variants = evolveVariants(random, design);
    this.readCounts = this.variants.map(() => 0);
    this.abundances = this.variants.map(() => Math.exp(1.2 * nextGaussian(random)));
    const length = design.readLength || design.lengths[1] + 100;
    this.patterns = [0, 1].map((mate) =>
      Array.from({ length: QUALITY_PATTERN_COUNT }, () => createQualityPattern(random, length, mate, design)),
    );
  }

  private createPrimer(side: number): string {
    const { primers, maxSpacerLength = 0 } = this.design;
    if (!primers) return '';
    const spacer = 'TCAGCATCGA'.slice(0, Math.floor(this.random.nextFloat() * (maxSpacerLength + 1)));
    return spacer + primers[side].replace(/[^ACGT]/g, (letter) => pickItem(this.random, IUPAC_BASES[letter]));
  }

  private addPcrErrors(dna: string): string {
    const { random } = this;
    const nextGap = () => Math.floor(-Math.log(1 - random.nextFloat()) / PCR_ERROR_RATE);
    for (let position = nextGap(); position < dna.length; position += 1 + nextGap())
      dna = substituteAt(random, dna, position);
    if (this.design.readLength) return dna;
    return dna.replace(/(.)\1{3,}/g, (run) =>
      random.nextFloat() < HOMOPOLYMER_INDEL_RATE * run.length
        ? pickItem(random, [run.slice(1), run + run[0]])
        : run,
    );
  }

  private formatRead(id: string, molecule: Uint8Array, mate: number): string {
    const { random } = this;
    const { qualities, cumulativeErrors } = pickItem(random, this.patterns[mate]);
    const length = this.design.readLength || molecule.length;
    const read = Buffer.allocUnsafe(length);
    read.set(molecule.subarray(0, length));
    if (molecule.length < length) read.write(ADAPTER.padEnd(length, 'G'), molecule.length);
    let nextError = -Math.log(1 - random.nextFloat());
    for (let position = 0; nextError < cumulativeErrors[length - 1]; position++) {
      if (cumulativeErrors[position] <= nextError) continue;
      read[position] = BASES[(BASES.indexOf(read[position]) + 1 + random.nextInt(3)) % 4];
      nextError = cumulativeErrors[position] - Math.log(1 - random.nextFloat());
    }
    return `@${id}\n${read.toString('latin1')}\n+\n${qualities.toString('latin1', 0, length)}\n`;
  }

  /** Returns the FASTQ text of each mate of a new sample. Its abundances vary around the study's. */
  createSample(name: string, readCount: number): string[] {
    const { random, variants, design } = this;
    let total = 0;
    const cumulativeWeights = this.abundances.map(
      (abundance) => (total += abundance * Math.exp(nextGaussian(random))),
    );
    const drawVariant = () => {
      const target = random.nextFloat() * total;
      let low = 0;
      for (let high = variants.length - 1; low < high;) {
        const middle = (low + high) >> 1;
        if (cumulativeWeights[middle] < target) low = middle + 1;
        else high = middle;
      }
      return low;
    };
    const mates: string[][] = design.isPaired ? [[], []] : [[]];
    for (let read = 0; read < readCount; read++) {
      const variant = drawVariant();
      let insert = variants[variant];
      if (random.nextFloat() < (design.chimeraFraction ?? 0)) {
        const breakpoint = 20 + random.nextInt((design.lengths[0] >> 1) - 20);
        insert = variants[drawVariant()].slice(0, breakpoint) + insert.slice(breakpoint);
      } else this.readCounts[variant]++;
      const forward = Buffer.concat([
        Buffer.from(this.createPrimer(0) + this.addPcrErrors(insert), 'latin1'),
        reverseComplement(Buffer.from(this.createPrimer(1), 'latin1')),
      ]);
      const strands = [forward, reverseComplement(forward)];
      if (!design.readLength && random.nextFloat() < 0.5) strands.reverse();
      mates.forEach((records, mate) => records.push(this.formatRead(`${name}:${read}`, strands[mate], mate)));
    }
    return mates.map((records) => records.join(''));
  }
}
