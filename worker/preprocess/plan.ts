/** Decides from a sample's first reads how all of its reads are preprocessed. */
import type { PreprocessPlan, Primer } from '../contract/data/preprocessing.ts';
import { getSequence } from '../io/batch.ts';
import { reverseComplement } from '../sequence/bases.ts';
import { estimateOverhang, type GeneFilter } from './gene-filter.ts';
import { CHUNK_BASES, MAX_PRIMERS } from './kernel.ts';
import { detectKnownPrimers, toPrimers, type DetectedPrimer } from './known-primers.ts';
import { MIN_INSERT_LENGTH, PHRED_33, preprocessReads, type Reads } from './preprocessor.ts';
import { copyReads } from './probe.ts';
import { inferPrimer } from './unknown-primers.ts';

/** Covers a nanopore adapter, a barcode and their flanks, which Illumina's tags and spacers are shorter than. */
const PRIMER_WINDOW = 200;
const MAX_DETECTION_RECORDS = Math.floor(CHUNK_BASES / (2 * PRIMER_WINDOW));
/** Most reads have no primer, which this many records suffice to show. */
const SCREENED_RECORDS = 64;
const MIN_HEAD_LENGTH = 60;
const MAX_OVERHANG = 150;
const [N] = Buffer.from('N');

/** The two ends of a record, each read inwards: its mates, or a single read and its reverse complement. */
export type RecordEnds = [Uint8Array, Uint8Array];

/** Phred+64 is ';' (Solexa's -5) to 'i' (41). Phred+33 reads have lower characters, or none above ']' (60). */
function detectPhredOffset(qualities: Uint8Array): number {
  let max = 0;
  for (let i = 0; i < qualities.length; i++) {
    if (qualities[i] < 59) return PHRED_33;
    if (qualities[i] > max) max = qualities[i];
  }
  return max > 93 && max <= 105 ? 64 : PHRED_33;
}

/** Returns the ends of up to `maxCount` evenly spaced records of `reads`, except those too short or all N. */
export function listRecordEnds(reads: Reads, maxCount = MAX_DETECTION_RECORDS): RecordEnds[] {
  const { count, mates } = reads;
  const ends: RecordEnds[] = [];
  for (let record = 0; record < count; record += Math.ceil(count / maxCount)) {
    const first = getSequence(reads, record * mates);
    if (first.length < MIN_INSERT_LENGTH || first.every((base) => base === N)) continue;
    const second = getSequence(reads, (record + 1) * mates - 1);
    const isSingle = mates === 1 || second.length === 0;
    ends.push([first, isSingle ? reverseComplement(first.subarray(-2 * PRIMER_WINDOW)) : second]);
  }
  return ends;
}

/** Returns a plan that cuts only adapters and tails. */
export function createBasicPlan({ qualities }: Reads): PreprocessPlan {
  return {
    phredOffset: qualities && detectPhredOffset(qualities),
    primers: [],
    primerWindow: PRIMER_WINDOW,
    overhangs: [],
  };
}

/** Returns record ends for primer detection. Single reads lose their adapters first, to expose the other primer. */
export function listDetectionEnds(probe: Reads, plan: PreprocessPlan): RecordEnds[] {
  return listRecordEnds(
    probe.mates === 1 ? preprocessReads({ ...plan, primers: [] }, copyReads(probe)) : probe,
  );
}

export function detectTablePrimers(ends: RecordEnds[]): DetectedPrimer[] {
  const stride = Math.ceil(ends.length / MAX_DETECTION_RECORDS);
  const sampledEnds = ends.filter((_, index) => index % stride === 0);
  // The far half may have the other primer's reverse complement, which can be a primer of the table too.
  const heads = sampledEnds
    .flat()
    .map((bases) => bases.subarray(0, Math.max(MIN_HEAD_LENGTH, bases.length >> 1)));
  const screenStride = Math.ceil(sampledEnds.length / SCREENED_RECORDS);
  const screenedHeads = heads.filter((_, index) => (index >> 1) % screenStride === 0);
  if (screenStride > 1 && detectKnownPrimers(screenedHeads, PRIMER_WINDOW).length === 0) return [];
  return detectKnownPrimers(heads, PRIMER_WINDOW).slice(0, MAX_PRIMERS);
}

/** Returns primers inferred from the reads, for each direction that `known` lacks. */
export function inferMissingPrimers(ends: RecordEnds[], known: Primer[]): Primer[] {
  const hasKnownPrimer = (side: number) =>
    detectTablePrimers(ends.map((record) => [record[side], new Uint8Array()])).length > 0;
  const directions = [false, true].filter(
    (isReverse) => !known.some((primer) => primer.isReverse === isReverse),
  );
  const sides = [0, 1].filter((side) => known.length === 0 || !hasKnownPrimer(side));
  return sides.slice(0, directions.length).flatMap((side, index) => {
    const sequence = inferPrimer(ends.map((record) => record[side]));
    return sequence ? { name: sequence, sequence, isReverse: directions[index] } : [];
  });
}

export interface PlanOptions {
  /** The user's forward and reverse primer, which replace detection. */
  primers?: string[];
  /** The k-mers of a marker-gene reference. */
  geneFilter?: GeneFilter;
}

/** Plans the preprocessing of a sample that is classified read by read. */
export function planPreprocessing(probe: Reads, { primers, geneFilter }: PlanOptions = {}): PreprocessPlan {
  const plan = createBasicPlan(probe);
  const detected = primers ? toPrimers(primers) : detectTablePrimers(listDetectionEnds(probe, plan));
  plan.primers = detected.map(({ name, sequence, isReverse, gene }) => ({ name, sequence, isReverse, gene }));
  if (!geneFilter) return plan;
  // Only an end at which no primer is found is compared with the reference.
  const ends = listDetectionEnds(probe, plan);
  const overhangs = [0, 1].map((side) =>
    estimateOverhang(
      ends.map((record) => record[side]),
      geneFilter,
      MAX_OVERHANG,
    ),
  );
  return overhangs.some(({ max }) => max > 0) ? { ...plan, overhangs } : plan;
}
