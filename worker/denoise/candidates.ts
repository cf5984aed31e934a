/** Dereplicates across the study, keeping only the sequences with enough reads to be tested as variants. */
import { getSequence } from '../io/batch.ts';
import { Uint32List } from '../runtime/growable.ts';
import { assertMemoryAvailable, releaseArrays } from '../runtime/memory.ts';
import { readUniqueBlocks } from './checkpoint.ts';
import { MATE_SPACER } from './read-filter.ts';
import { UniqueSequenceBuilder, type UniqueSequences } from './unique-sequences.ts';

/** Two copies can be one molecule, duplicated on the flow cell. */
const MIN_CANDIDATE_COUNT = 3;
/** The candidates' total length is kept under this by raising their minimum count. */
const MAX_CANDIDATE_BASES = 32e6;
/** Bytes for each of those bases at the peak: the base, its copy, its score and its sum, and room to grow. */
const BYTES_PER_CANDIDATE_BASE = 12;
const MAX_COUNTER = 255;
const MAX_COUNTER_BITS = 27;

export interface Candidates extends UniqueSequences {
  /** Indices of the candidates, by descending count and then by sequence. */
  order: number[];
  /** Candidate `i` has the pairs of (sample, reads) in `sampleCounts[sampleStarts[i], sampleStarts[i + 1])`. */
  sampleStarts: Uint32Array;
  sampleCounts: Uint32Array;
}

/** Sums read counts by hash. A sequence's counter is at least its study-wide count, or saturated. */
function countByHash(checkpoints: string[], uniqueCount: number) {
  const counters = new Uint8Array(2 ** Math.min(MAX_COUNTER_BITS, Math.ceil(Math.log2(8 * uniqueCount + 1))));
  let baseCount = 0;
  for (const checkpoint of checkpoints) {
    for (const { hashes, counts, starts } of readUniqueBlocks(checkpoint, ['hashes', 'counts', 'starts'])) {
      baseCount += starts.at(-1)!;
      for (let i = 0; i < hashes.length; i++) {
        const slot = hashes[i] & (counters.length - 1);
        counters[slot] = Math.min(MAX_COUNTER, counters[slot] + counts[i]);
      }
    }
  }
  return { counters, meanLength: baseCount / Math.max(1, uniqueCount) };
}

/** Returns the least count, from `MIN_CANDIDATE_COUNT`, at which the candidates fit `MAX_CANDIDATE_BASES`, and their bases. */
function chooseMinCount(counters: Uint8Array, meanLength: number) {
  const histogram = new Float64Array(MAX_COUNTER + 1);
  for (let slot = 0; slot < counters.length; slot++) histogram[counters[slot]]++;
  let minCount = MAX_COUNTER;
  let baseCount = histogram[minCount] * meanLength;
  while (
    minCount > MIN_CANDIDATE_COUNT &&
    baseCount + histogram[minCount - 1] * meanLength <= MAX_CANDIDATE_BASES
  )
    baseCount += histogram[--minCount] * meanLength;
  return { minCount, baseCount };
}

/** Groups triples of (candidate, sample, reads), which are in sample order, by candidate. */
function groupByCandidate(triples: Uint32Array, candidateCount: number) {
  const sampleStarts = new Uint32Array(candidateCount + 2);
  for (let i = 0; i < triples.length; i += 3) sampleStarts[triples[i] + 2] += 2;
  for (let i = 2; i < sampleStarts.length; i++) sampleStarts[i] += sampleStarts[i - 1];
  const sampleCounts = new Uint32Array((2 * triples.length) / 3);
  for (let i = 0; i < triples.length; i += 3) {
    sampleCounts[sampleStarts[triples[i] + 1]++] = triples[i + 1];
    sampleCounts[sampleStarts[triples[i] + 1]++] = triples[i + 2];
  }
  return { sampleStarts, sampleCounts };
}

/** A variant has only A, C, G and T, except for the spacer between unmerged mates. */
const isUnambiguous = (bases: Uint8Array) =>
  /^[ACGT]+$/.test(Buffer.from(bases).toString('latin1').replace(MATE_SPACER, ''));

export function collectCandidates(checkpoints: string[], uniqueCount: number): Candidates {
  const { counters, meanLength } = countByHash(checkpoints, uniqueCount);
  const { minCount, baseCount } = chooseMinCount(counters, meanLength);
  assertMemoryAvailable(BYTES_PER_CANDIDATE_BASE * baseCount, 'Dereplicating the study');
  const builder = new UniqueSequenceBuilder();
  const triples = new Uint32List();
  checkpoints.forEach((checkpoint, sample) => {
    for (const block of readUniqueBlocks(checkpoint)) {
      block.hashes.forEach((hash, unique) => {
        if (counters[hash & (counters.length - 1)] < minCount) return;
        triples.push(builder.addUnique(block, unique));
        triples.push(sample);
        triples.push(block.counts[unique]);
      });
      releaseArrays(block.bases, block.scores);
    }
  });
  const uniques = builder.flush();
  const { counts } = uniques;
  const order = [...counts.keys()]
    .filter((candidate) => counts[candidate] >= minCount && isUnambiguous(getSequence(uniques, candidate)))
    .sort(
      (a, b) => counts[b] - counts[a] || Buffer.compare(getSequence(uniques, a), getSequence(uniques, b)),
    );
  return { ...uniques, order, ...groupByCandidate(triples.drain(), counts.length) };
}
