import { COMPARE_LIMITS, type CompareParams } from '../contract/jobs/compare.ts';
import { InputError } from '../contract/common/failure.ts';
import type { FileFingerprint } from '../contract/data/files.ts';
import { formatBases, formatBytes, formatCount, pluralize } from '../contract/common/format.ts';
import { isInClade, getLineage, ROOT, type Taxonomy } from '../contract/data/taxonomy.ts';
import { getMaxEntryCount } from '../encoding/encoder.ts';
import { getSequence } from '../io/batch.ts';
import { getFileStem } from '../io/paths.ts';
import type { JobContext } from '../runtime/context.ts';
import { openReference } from '../taxonomy/open-reference.ts';
import type { Reference } from '../taxonomy/reference.ts';
import { buildTree } from '../taxonomy/tree.ts';
import { createNameAllocator } from '../contract/common/names.ts';
import { findClade } from './clades.ts';
import { orientSequences } from './orientation.ts';
import { countPairs } from './pairs.ts';

/** The sequences to compare, all on one strand. */
export interface SequenceSet {
  name: string;
  files: FileFingerprint[];
  /** Unique, because they label matrix rows and tree leaves. */
  ids: string[];
  sequences: Uint8Array[];
  /** 1 where the file had the other strand. */
  reversed: Uint8Array;
  /** Only the taxa of these sequences. An unlabelled sequence has the root. */
  taxonomy: Taxonomy;
  taxa: number[];
}

/**
 * Upper bounds in bytes: per pair (distances, plus a copy for the trees), per aligned pair, per vector entry,
 * and fixed overhead.
 */
const BYTES = { pair: 8, alignedPair: 40, entry: 20, fixed: 150e6 };

function checkLimits(
  { ids, lengths, files }: Reference,
  selectedIndices: number[],
  params: CompareParams,
  memory: number,
): void {
  const file = files.length === 1 ? files[0].path : undefined;
  const createInputError = (cause: string) => new InputError(cause, { file });
  const countText = pluralize(selectedIndices.length, 'sequence');
  const subjectText = params.clade ? `${params.clade} has` : 'the input has';
  if (selectedIndices.length < COMPARE_LIMITS.minSequences)
    throw createInputError(
      `a comparison needs at least ${COMPARE_LIMITS.minSequences} sequences, and ${subjectText} only ${selectedIndices.length}.`,
    );
  if (selectedIndices.length > COMPARE_LIMITS.sequences) {
    throw createInputError(
      `${subjectText} ${countText}, and the limit is ${formatCount(COMPARE_LIMITS.sequences)}. Choose a smaller clade.`,
    );
  }
  const tooLongIndex = params.align
    ? selectedIndices.find((i) => lengths[i] > COMPARE_LIMITS.alignedLength)
    : undefined;
  if (tooLongIndex !== undefined) {
    throw new InputError(
      `at ${formatCount(lengths[tooLongIndex])} bases this is too long to align. The limit is ${formatCount(COMPARE_LIMITS.alignedLength)}. Remove it, or compare without alignment.`,
      { file, id: ids[tooLongIndex] },
    );
  }
  const bases = selectedIndices.reduce((sum, i) => sum + lengths[i], 0);
  if (bases > COMPARE_LIMITS.bases) {
    throw createInputError(
      `${subjectText} ${formatBases(bases)}, and the limit is ${formatBases(COMPARE_LIMITS.bases)}.`,
    );
  }
  const fcgr = { encoding: 'fcgr', k: params.k, strand: 'forward' } as const;
  const entries = selectedIndices.reduce((sum, i) => sum + getMaxEntryCount(fcgr, lengths[i]), 0);
  const pairs = countPairs(selectedIndices.length);
  const alignedPairCount = params.align && pairs <= COMPARE_LIMITS.alignedPairs ? pairs : 0;
  const requiredBytes =
    BYTES.fixed +
    3 * bases +
    BYTES.pair * pairs +
    BYTES.alignedPair * alignedPairCount +
    BYTES.entry * entries;
  if (requiredBytes > memory) {
    throw createInputError(
      `comparing ${countText} at k = ${params.k} may need ${formatBytes(requiredBytes)} of memory, and the limit is ${formatBytes(memory)}. Raise --memory, or compare fewer sequences.`,
    );
  }
}

function makeIdsUnique(ids: string[], context: JobContext): string[] {
  const renumber = createNameAllocator({
    formatDuplicate: (id, copy) => `${id}.${copy}`,
    reservedNames: ids,
  });
  const usedIds = new Set<string>();
  const unique = ids.map((id) => {
    if (usedIds.has(id)) return renumber(id);
    usedIds.add(id);
    return id;
  });
  const renamedCount = ids.length - usedIds.size;
  if (renamedCount)
    context.warn(`Duplicate ids in ${pluralize(renamedCount, 'sequence')}. They are numbered: id.2, id.3.`);
  return unique;
}

export async function loadSequenceSet(params: CompareParams, context: JobContext): Promise<SequenceSet> {
  const reference = await openReference(params, context, { labels: 'optional' });
  const { taxonomy, files } = reference;
  const clade = params.clade ? findClade(taxonomy, params.clade) : ROOT;
  const isSelected = (sequence: number) => isInClade(taxonomy, reference.taxa[sequence], clade);
  const selectedIndices = [...reference.ids.keys()].filter(isSelected);
  checkLimits(reference, selectedIndices, params, context.memory);
  const [fault] = reference.unlabelled.listed;
  if (fault && !params.clade && (params.taxonomy.length || taxonomy.height)) {
    context.warn(
      `Found no label for ${pluralize(reference.unlabelled.count, 'sequence')}. The first is ${fault.id}: ${fault.cause}.`,
    );
  }

  const inputSequences: Uint8Array[] = [];
  for await (const batch of reference.batches()) {
    for (let record = 0; record < batch.count; record++) {
      if (isSelected(batch.first + record)) inputSequences.push(new Uint8Array(getSequence(batch, record)));
    }
  }
  const sequences = orientSequences(inputSequences);
  const tree = buildTree(selectedIndices.map((sequence) => getLineage(taxonomy, reference.taxa[sequence])));
  return {
    name: params.clade ? taxonomy.names[clade] : getFileStem(params.reference[0]),
    files,
    ids: makeIdsUnique(
      selectedIndices.map((sequence) => reference.ids[sequence]),
      context,
    ),
    sequences,
    reversed: Uint8Array.from(sequences, (bases, i) =>
      Number(Buffer.compare(bases, inputSequences[i]) !== 0),
    ),
    taxonomy: tree.taxonomy,
    taxa: [...tree.taxa],
  };
}
