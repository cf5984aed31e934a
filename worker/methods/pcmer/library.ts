/** The reference sequences stored in a PC-mer classifier, against which reads are aligned. */
import type { LabelledSequences } from '../calibration/calibration-reads.ts';
import { InputError } from '../../contract/common/failure.ts';
import { formatCount, pluralize } from '../../contract/common/format.ts';
import { PrimerPair } from '../../sequence/primers.ts';
import { getSequence } from '../../io/batch.ts';
import type { JobContext } from '../../runtime/context.ts';
import type { Heap } from '../../runtime/heap.ts';
import { assertMemoryAvailable } from '../../runtime/memory.ts';
import type { Reference } from '../../taxonomy/reference.ts';
import { loadNeighbourKernel } from './kernel.ts';

export type Library = {
  /** A, C, G, T and N. Sequence s is bases[starts[s], starts[s + 1]). */
  bases: Uint8Array;
  starts: Uint32Array;
  taxa: Int32Array;
};

const MAX_BASES = 2e9;
/** A sequence without 32 consecutive unambiguous bases cannot match a read. */
const MATCHABLE_PATTERN = /[ACGT]{32}/;

/**
 * Reads the reference into `heap`. `primers` restrict training to the amplified region. Genes are still
 * stored in full, so that those the primers do not match remain candidates. For a genome, only the amplicon
 * is stored.
 */
export async function loadLibrary(
  reference: Reference,
  primers: string[] | undefined,
  heap: Heap,
  context: JobContext,
): Promise<{ library: Library } & Pick<LabelledSequences, 'examples' | 'getSequence'>> {
  if (reference.bases > MAX_BASES)
    throw new InputError(
      'The reference exceeds PC-mer’s limit of 2 Gbp. For genomes, use CoMeta (--method cometa).',
    );
  const storesAmplicons = primers && reference.kind === 'genomes';
  if (!storesAmplicons) assertMemoryAvailable(reference.bases, 'Loading the reference');
  const primerPair = primers && new PrimerPair(primers);
  const kernel = loadNeighbourKernel(heap.memory);
  const { taxa } = reference;
  const buffer = heap.allocate(Uint8Array, reference.bases + 16);
  const starts = new Uint32Array(taxa.length + 1);
  for await (const batch of reference.batches()) {
    for (let record = 0, sequence = batch.first; record < batch.count; record++, sequence++) {
      const fullSequence = getSequence(batch, record);
      const storedBases =
        primerPair && storesAmplicons
          ? (primerPair.findAmplicons(fullSequence)[0]?.product ?? [])
          : fullSequence;
      const address = buffer.byteOffset + starts[sequence];
      buffer.set(storedBases, starts[sequence]);
      kernel.copyMaskingAmbiguous(address, address, storedBases.length);
      starts[sequence + 1] = starts[sequence] + storedBases.length;
    }
    context.progress((batch.first + batch.count) / taxa.length, 'Reading the reference');
  }
  const library = { bases: buffer.subarray(0, starts[taxa.length]), starts, taxa };
  const sequenceOf = (sequence: number) => {
    const storedBases = getSequence(library, sequence);
    return primerPair ? (primerPair.findRegion(storedBases) ?? new Uint8Array()) : storedBases;
  };
  const examples = [...taxa.keys()].filter((sequence) => sequenceOf(sequence).length);
  if (primerPair) reportPrimerMatches(examples.length, taxa.length, context);
  if (
    !examples.some((example) => MATCHABLE_PATTERN.test(Buffer.from(sequenceOf(example)).toString('latin1')))
  )
    throw new InputError(
      'No reference sequence has 32 unambiguous bases in a row, so no read could match one.',
    );
  return { library, examples, getSequence: sequenceOf };
}

function reportPrimerMatches(matchedCount: number, totalCount: number, context: JobContext): void {
  if (matchedCount === 0) {
    throw new InputError(
      'The primers match none of the reference sequences. Write each from 5′ to 3′, without adapters; ' +
        'or give none, if the sequences are already cut to their region.',
    );
  }
  if (matchedCount < totalCount)
    context.warn(
      `The primers match ${formatCount(matchedCount)} of ${pluralize(totalCount, 'reference sequence')}. Only those are used for training.`,
    );
}
