/** The reads that a cross-validation tests, and the source sequence of each. */
import { InputError } from '../contract/common/failure.ts';
import {
  formatBases,
  formatBytes,
  formatCount,
  formatPercent,
  pluralize,
} from '../contract/common/format.ts';
import type { ValidateParams } from '../contract/jobs/validate.ts';
import type { Protocol } from '../contract/data/validation.ts';
import type { JobContext } from '../runtime/context.ts';
import { assertMemoryAvailable } from '../runtime/memory.ts';
import type { OpenedReference } from '../taxonomy/open-reference.ts';
import { loadSequences, type Reference } from '../taxonomy/reference.ts';
import { NO_GROUPING } from '../contract/jobs/validate.ts';
import { resolveGroups, findSourceColumn } from './groups.ts';
import { simulateReads } from '../sequence/simulate.ts';

export interface Dataset {
  protocol: Protocol;
  reference: Reference;
  sequences: Uint8Array[];
  /** Group index of each sequence. Sequences of one group are assigned to the same fold. */
  groups: Int32Array;
  reads: Uint8Array[];
  /** Source sequence index of each read. It equals the read's index unless the reads are simulated. */
  sources: Int32Array;
}

/** Upper bound on the length of a short read, including merged mates. A full-length 16S gene is longer. */
const MAX_SHORT_READ_LENGTH = 1000;
const DEFAULT_READ_COUNT = 30_000;
const READS_PER_GENE = 30;
const SHOTGUN_READ_LENGTHS = { 'marker-genes': 250, genomes: 150 };

/** Resolves `--reads auto` when no primers are specified. */
function getDefaultReadKind({ lengths, kind }: Reference): 'given' | 'shotgun' {
  const medianLength = lengths.toSorted()[lengths.length >> 1];
  return kind === 'genomes' || medianLength > MAX_SHORT_READ_LENGTH ? 'shotgun' : 'given';
}

function resolveReadKind(reference: Reference, { reads, primers, readLength, readCount }: ValidateParams) {
  if (reads === 'amplicon' && !primers) throw new InputError('--reads amplicon requires --primers FWD,REV.');
  if (reads === 'auto')
    return primers ? 'amplicon' : readLength || readCount ? 'shotgun' : getDefaultReadKind(reference);
  if (primers && reads !== 'amplicon')
    throw new InputError(`--primers applies only to --reads amplicon, not to --reads ${reads}.`);
  return reads;
}

/**
 * Returns the read count of each sequence: proportional to length for genomes, equal for genes and amplicons.
 */
function computeReadCounts(
  { kind, lengths, bases }: Reference,
  { readCount, primers }: ValidateParams,
): Int32Array {
  const isLengthWeighted = kind === 'genomes' && !primers;
  const totalReadCount =
    readCount ??
    (isLengthWeighted ? DEFAULT_READ_COUNT : Math.min(DEFAULT_READ_COUNT, READS_PER_GENE * lengths.length));
  return Int32Array.from(lengths, (length) =>
    Math.max(1, Math.round(totalReadCount * (isLengthWeighted ? length / bases : 1 / lengths.length))),
  );
}

function describeProtocol(
  { reads, simulation, folds, groupBy }: Omit<Protocol, 'summary'>,
  readCount: number,
): string {
  const method = `Stratified ${folds}-fold cross-validation of`;
  const groupingText = groupBy && `Reads with the same ${groupBy} stay in one fold.`;
  if (!simulation) {
    const ungroupedText = 'Reads are not grouped, so one source may be in both training and test.';
    return `${method} ${pluralize(readCount, 'labelled sequence')} as given. ${groupingText ?? ungroupedText}`;
  }
  const details = [
    simulation.primers?.join(' to '),
    simulation.length && `${formatCount(simulation.length)} bp`,
    `${formatPercent(simulation.errorRate)} errors`,
    'both strands',
  ];
  const foldText = groupingText ?? 'The reads of each source sequence stay in one fold.';
  return `${method} ${pluralize(readCount, `simulated ${reads} read`)} (${details.filter(Boolean).join(', ')}). ${foldText}`;
}

export async function loadDataset(
  reference: OpenedReference,
  params: ValidateParams,
  context: Pick<JobContext, 'memory' | 'warn'>,
): Promise<Dataset> {
  const { folds, seed, strand, errorRate, primers } = params;
  const readKind = resolveReadKind(reference, params);
  const length =
    params.readLength ?? (readKind === 'shotgun' ? SHOTGUN_READ_LENGTHS[reference.kind] : undefined);
  const readCounts = readKind === 'given' ? undefined : computeReadCounts(reference, params);
  const readBases = readCounts?.reduce(
    (sum, count, source) =>
      sum + count * Math.min(length ?? MAX_SHORT_READ_LENGTH, reference.lengths[source]),
    0,
  );
  // Reads are stored twice: as separate arrays, and concatenated.
  const requiredBytes = reference.bases + 2 * (readBases ?? reference.bases / 2);
  if (requiredBytes > context.memory / 2) {
    throw new InputError(
      `Validation loads the sequences (${formatBases(reference.bases)}) and their reads into memory, which takes ` +
        `over half of the ${formatBytes(context.memory)} limit. Raise the memory limit (--memory), or use a subset.`,
    );
  }
  assertMemoryAvailable(requiredBytes, 'Loading the sequences and their reads');
  const sourceColumn = params.groupBy ? undefined : findSourceColumn(reference);
  const groupingColumn = params.groupBy === NO_GROUPING ? undefined : (params.groupBy ?? sourceColumn);
  const { groups, groupBy } = resolveGroups(reference, groupingColumn, context);
  if (sourceColumn) {
    context.warn(
      `The column "${sourceColumn}" looks like each sequence’s source, so equal values stay in one fold. ` +
        `To split them, which inflates accuracy, use --group-by ${NO_GROUPING}.`,
    );
  }
  const sequences = await loadSequences(reference);
  const { reads, sources } = readCounts
    ? simulateReads(sequences, { reads: readCounts, length, errorRate, primers, seed })
    : { reads: sequences, sources: Int32Array.from(sequences.keys()) };
  const unamplifiedCount = primers ? sequences.length - new Set(sources).size : 0;
  if (unamplifiedCount === sequences.length) {
    throw new InputError('The primers bind none of the sequences. Write both 5′ to 3′, without adapters.');
  }
  if (unamplifiedCount)
    context.warn(
      `The primers do not bind ${pluralize(unamplifiedCount, 'sequence')}, from which no reads were made.`,
    );
  const protocol = {
    reads: readKind,
    sourcesKeptTogether: Boolean(readCounts || groupBy),
    groupBy,
    simulation: readCounts && { length, errorRate, primers },
    folds,
    seed,
    strand,
  };
  return {
    protocol: { ...protocol, summary: describeProtocol(protocol, reads.length) },
    reference,
    sequences,
    groups,
    reads,
    sources,
  };
}

/** A simulated read's id is its source's id plus a 1-based index within that source. */
export function createReadIds({ protocol, reference, sources }: Dataset): string[] {
  if (!protocol.simulation) return reference.ids;
  const readCountsBySource = new Int32Array(reference.ids.length);
  return Array.from(sources, (source) => `${reference.ids[source]}_read${++readCountsBySource[source]}`);
}
