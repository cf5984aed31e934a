/** Finds a classifier's references that are nearest to one sequence: by shared 8-mers, and then by alignment. */
import { join } from 'node:path';
import { readClassifier } from '../classifier/stored-classifier.ts';
import { InputError } from '../contract/common/failure.ts';
import { sum } from '../contract/common/numbers.ts';
import { referenceSchema } from '../contract/data/reference.ts';
import { getTaxonPath, type Taxonomy } from '../contract/data/taxonomy.ts';
import { scoringSchema } from '../contract/jobs/compare.ts';
import type { NearestReference } from '../contract/queries/variants.ts';
import { getSequence, type Batch } from '../io/batch.ts';
import type { Library } from '../methods/pcmer/library.ts';
import { LIBRARY_FILE } from '../methods/pcmer/stored.ts';
import { SILENT_REPORTER } from '../runtime/context.ts';
import { BASE_CODES, reverseComplement } from '../sequence/bases.ts';
import { readArrays } from '../storage/array-file.ts';
import { openReference } from '../taxonomy/open-reference.ts';
import { traceAlignment } from './traceback.ts';

const K = 8;
const ALIGNED_TAXA = 10;
const LISTED_TAXA = 5;

interface LabelledBatches {
  taxonomy: Taxonomy;
  taxa: Int32Array;
  batches: Iterable<Sequences> | AsyncIterable<Sequences>;
}
type Sequences = Pick<Batch, 'first' | 'count' | 'bases' | 'starts'>;

/** PC-mer stores its references. CoMeta stores only their k-mers, so its reference files are read again. */
async function openSequences(directory: string): Promise<LabelledBatches> {
  const { info, taxonomy } = readClassifier(directory);
  if (info.method === 'pcmer') {
    const library = readArrays<Library>(join(directory, LIBRARY_FILE));
    return { taxonomy, taxa: library.taxa, batches: [{ ...library, first: 0, count: library.taxa.length }] };
  }
  if (info.reference.kind === 'genomes')
    throw new InputError('Nearest references are listed only for a classifier of marker genes.');
  const reference = await openReference(referenceSchema.parse(info.params), SILENT_REPORTER);
  return { ...reference, batches: reference.batches() };
}

function visitKmers(bases: Uint8Array, visit: (kmer: number) => void): void {
  for (let position = 0, kmer = 0; position < bases.length; position++) {
    kmer = ((kmer << 2) | (BASE_CODES[bases[position]] & 3)) & (4 ** K - 1);
    if (position >= K - 1) visit(kmer);
  }
}

function alignSegments(segments: Uint8Array[], reference: Uint8Array) {
  const alignments = segments.map((segment) => traceAlignment(segment, reference, scoringSchema.parse({})));
  const columnCount = sum(alignments.map(({ rows }) => rows[0].length));
  const matchCount = sum(
    alignments.map(({ rows: [a, b] }) => [...a].filter((base, i) => base === b[i]).length),
  );
  const alignedCount = sum(alignments.map(({ rows }) => rows[0].replaceAll('-', '').length));
  return {
    score: sum(alignments.map(({ score }) => score)),
    identity: matchCount / Math.max(1, columnCount),
    differences: columnCount - matchCount,
    coverage: alignedCount / sum(segments.map(({ length }) => length)),
  };
}

/** A run of N in `sequence` separates mates that do not overlap, which are aligned one by one. */
export async function findNearestReferences(
  directory: string,
  sequence: string,
): Promise<NearestReference[]> {
  const { taxonomy, taxa, batches } = await openSequences(directory);
  const forward = sequence.split(/N+/).map((segment) => Buffer.from(segment));
  const strands = [forward, forward.map(reverseComplement)];
  /** By 8-mer: a bit for each strand of the query that has it. */
  const strandBits = new Uint8Array(4 ** K);
  strands.forEach((segments, strand) => {
    for (const segment of segments) visitKmers(segment, (kmer) => (strandBits[kmer] |= 1 << strand));
  });
  const bestByTaxon = new Map<number, { sharedCount: number; strand: number; bases: Uint8Array }>();
  const lastSeenIn = new Int32Array(4 ** K).fill(-1);
  for await (const batch of batches) {
    for (let record = 0; record < batch.count; record++) {
      const [index, bases] = [batch.first + record, getSequence(batch, record)];
      let [forwardCount, reverseCount] = [0, 0];
      visitKmers(bases, (kmer) => {
        if (strandBits[kmer] === 0 || lastSeenIn[kmer] === index) return;
        lastSeenIn[kmer] = index;
        forwardCount += strandBits[kmer] & 1;
        reverseCount += strandBits[kmer] >> 1;
      });
      const sharedCount = Math.max(forwardCount, reverseCount);
      if (sharedCount > (bestByTaxon.get(taxa[index])?.sharedCount ?? 0))
        bestByTaxon.set(taxa[index], { sharedCount, strand: +(reverseCount > forwardCount), bases });
    }
  }
  return [...bestByTaxon]
    .sort(([, a], [, b]) => b.sharedCount - a.sharedCount)
    .slice(0, ALIGNED_TAXA)
    .map(([taxon, { strand, bases }]) => ({
      lineage: getTaxonPath(taxonomy, taxon).map((ancestor) => taxonomy.names[ancestor]),
      ...alignSegments(strands[strand], bases),
    }))
    .sort((a, b) => b.score - a.score)
    .slice(0, LISTED_TAXA);
}
