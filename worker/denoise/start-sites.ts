/** Finds samples whose primers were cut beforehand, and whose reads cover another region than the study's. */
import { MIN_PROBE_READS } from './read-kind.ts';

const K = 10;
/** The bases after a primer, which are usually conserved. */
const START_LENGTH = 24;
const MIN_SHARED_FRACTION = 0.05;

/** Returns the 10-mers at the start of each read. */
export function listStartKmers(reads: Uint8Array[]): string[][] {
  return reads
    .filter((bases) => bases.length >= START_LENGTH)
    .map((bases) => {
      const start = String.fromCharCode(...bases.subarray(0, START_LENGTH));
      return Array.from({ length: START_LENGTH - K + 1 }, (_, offset) => start.slice(offset, offset + K));
    });
}

/** Returns for each sample whether almost none of its reads start like those of the largest group of samples. */
export function findForeignStarts(samples: string[][][]): boolean[] {
  const kmerSets = samples.map((reads) => new Set(reads.flat()));
  const sampleCounts = new Map<string, number>();
  for (const kmers of kmerSets)
    for (const kmer of kmers) sampleCounts.set(kmer, (sampleCounts.get(kmer) ?? 0) + 1);
  const [commonKmer] = [...sampleCounts].sort(([, a], [, b]) => b - a)[0] ?? [''];
  const studyKmers = new Set(
    kmerSets.filter((kmers) => kmers.has(commonKmer)).flatMap((kmers) => [...kmers]),
  );
  return samples.map(
    (reads) =>
      reads.length >= MIN_PROBE_READS &&
      reads.filter((kmers) => kmers.some((kmer) => studyKmers.has(kmer))).length <
        MIN_SHARED_FRACTION * reads.length,
  );
}
