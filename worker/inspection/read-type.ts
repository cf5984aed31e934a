/** Recognises from a sample's first reads how it was sequenced, and whether a reference covers its gene. */
import { sum } from '../contract/common/numbers.ts';
import type { ReadType } from '../contract/jobs/plan-analysis.ts';
import { getSequence } from '../io/batch.ts';
import { readSequences } from '../io/reads.ts';
import { reverseComplement } from '../sequence/bases.ts';
import type { ReadKind } from '../contract/jobs/denoise.ts';
import type { Reads } from '../preprocess/preprocessor.ts';
import { getMedianLength, listMates } from '../preprocess/probe.ts';

/** Illumina's longest reads have 300 bases, and a merged pair under 600. */
const MIN_LONG_READ_LENGTH = 600;
const MAX_COMPARED_READS = 200;
const K = 16;
/** The ends of a long read hold adapters and barcodes, which all reads of a shotgun sample share too. */
const LONG_READ_MARGIN = 150;
const MAX_COMPARED_LENGTH = 2000;
/** A k-mer is conserved if this fraction of the reads has it. In a shotgun sample, only a repeat's would be. */
const MIN_CONSERVED_FRACTION = 0.1;
const MAX_REFERENCE_BASES = 1e7;
/** Reads of the reference's gene have several times this fraction of k-mers in it, and other genes far less. */
const MIN_CONTAINMENT = 0.2;

const BASE_CODES = new Int8Array(256).fill(-1);
for (const [code, base] of Buffer.from('ACGT').entries()) BASE_CODES[base] = code;

function forEachKmer(bases: Uint8Array, visit: (kmer: number) => void): void {
  let [kmer, length] = [0, 0];
  for (let i = 0; i < bases.length; i++) {
    const code = BASE_CODES[bases[i]];
    length = code < 0 ? 0 : length + 1;
    kmer = (kmer << 2) | (code & 3);
    if (length >= K) visit(kmer);
  }
}

/** Returns the distinct k-mers, without those of short tandem repeats. */
function listKmers(bases: Uint8Array): number[] {
  const kmers = new Set<number>();
  const isPeriodic = (kmer: number) =>
    [2, 4, 6].some((shift) => kmer >>> shift === (kmer << shift) >>> shift);
  forEachKmer(bases, (kmer) => isPeriodic(kmer) || kmers.add(kmer));
  return [...kmers];
}

/** Amplicons of one gene share its conserved stretches, whatever their errors, adapters and orientation. */
function shareConservedKmers(reads: Uint8Array[], margin: number): boolean {
  const kmersByRead = reads.map((bases) =>
    listKmers(bases.subarray(margin, Math.min(bases.length - margin, MAX_COMPARED_LENGTH))),
  );
  const counts = new Map<number, number>();
  for (const kmer of kmersByRead.flat()) counts.set(kmer, (counts.get(kmer) ?? 0) + 1);
  const minCount = Math.max(2, MIN_CONSERVED_FRACTION * reads.length);
  const isConserved = (kmer: number) => counts.get(kmer)! >= minCount;
  return kmersByRead.filter((kmers) => kmers.some(isConserved)).length >= reads.length / 2;
}

export const listComparedReads = (probe: Reads) => listMates(probe, 0).slice(0, MAX_COMPARED_READS);

export function detectReadType({ probe, kind }: { probe: Reads; kind: ReadKind }): ReadType {
  const medianLength = getMedianLength(probe);
  const isLong = medianLength >= MIN_LONG_READ_LENGTH;
  const isAmplicon =
    isLong || kind === 'no-qualities'
      ? shareConservedKmers(listComparedReads(probe), isLong ? LONG_READ_MARGIN : 0)
      : kind !== 'shotgun';
  return { isAmplicon, isLong, medianLength, canDenoise: isAmplicon && kind === 'amplicons' };
}

/** Tests whether the start of the marker-gene FASTA `referenceFile` has the gene of `reads`, on either strand. */
export async function isGeneInReference(reads: Uint8Array[], referenceFile: string): Promise<boolean> {
  const strands = [reads, reads.map(reverseComplement)].map((strand) =>
    strand.map((bases) => listKmers(bases.subarray(0, MAX_COMPARED_LENGTH))),
  );
  const missingKmers = new Set(strands.flat(2));
  // Most of the reference's k-mers are rejected by their last 12 bases, without a hash lookup.
  const suffixes = new Uint8Array(1 << 24);
  for (const kmer of missingKmers) suffixes[kmer & 0xffffff] = 1;
  let baseCount = 0;
  for await (const batch of readSequences(referenceFile)) {
    for (let record = 0; record < batch.count; record++) {
      const bases = getSequence(batch, record);
      forEachKmer(bases, (kmer) => suffixes[kmer & 0xffffff] && missingKmers.delete(kmer));
      baseCount += bases.length;
    }
    if (baseCount > MAX_REFERENCE_BASES) break;
  }
  const countFound = (kmers: number[]) => kmers.filter((kmer) => !missingKmers.has(kmer)).length;
  const foundCount = sum(
    reads.map((_, read) => Math.max(countFound(strands[0][read]), countFound(strands[1][read]))),
  );
  return foundCount > MIN_CONTAINMENT * sum(strands[0].map(({ length }) => length));
}
