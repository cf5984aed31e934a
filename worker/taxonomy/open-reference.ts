import { InputError } from '../contract/common/failure.ts';
import type { FileFingerprint } from '../contract/data/files.ts';
import { formatCount, pluralize } from '../contract/common/format.ts';
import { LIMITS } from '../contract/common/limits.ts';
import { sum } from '../contract/common/numbers.ts';
import type { RankSource, ReferenceParams, UnlabelledSummary } from '../contract/data/reference.ts';
import { ROOT } from '../contract/data/taxonomy.ts';
import { getHeader, type Batch } from '../io/batch.ts';
import { getTotalBytes } from '../io/inputs.ts';
import { readSequences } from '../io/reads.ts';
import type { SourceOptions } from '../io/source.ts';
import type { Reporter } from '../runtime/context.ts';
import { assertMemoryAvailable, releaseArrays } from '../runtime/memory.ts';
import { findAssemblies } from './assemblies.ts';
import { createHeaderParser } from './header-dialects.ts';
import { hasColumn, labelEntries, createUnknownColumnError, type ReferenceEntry } from './labelling.ts';
import { findNearDuplicateNames, buildLabelTree } from './label-tree.ts';
import { isPlaceholder } from './placeholders.ts';
import { listReferenceFiles } from './reference-files.ts';
import { readRankFiles } from './rank-files.ts';
import { detectReferenceKind, type Reference } from './reference.ts';
import { readReferenceBatches } from './reference-batches.ts';
import { groupTaxonomyFiles } from './taxonomy-files.ts';

export interface OpenedReference extends Reference {
  /** Names of the label formats that were detected. */
  dialects: string[];
  rankSource: RankSource;
  /** The rank of each position, which the `ranks` parameter overrides. Empty if the files name every rank. */
  levels: string[];
  unlabelled: UnlabelledSummary;
  /** The columns of the label tables. */
  columns: string[];
  /** Returns one column's value for each sequence; '' if it has none. */
  getColumn(name: string): string[];
}

interface OpenOptions {
  /** With `optional`, a sequence with no valid label is assigned to the root instead of causing an error. */
  labels?: 'required' | 'optional';
  /** Report names such as "uncultured" as written, instead of as empty ranks. */
  keepPlaceholders?: boolean;
}

const MAX_PREVIEW_ERRORS = 1000;
const MAX_MESSAGE_IDS = 10;
/** Measured memory in bytes per sequence during labelling, excluding its header. */
const ENTRY_BYTES = 500;

type HeaderBatch = Pick<Batch, 'first' | 'count' | 'starts' | 'full'> & { file: string };

const estimateEntryBytes = ({ count, full }: HeaderBatch) => ENTRY_BYTES * count + 2 * full!.headers.length;

/** Parses no header, so that a reference with too many sequences is refused quickly. */
async function readHeaders(files: string[], options: SourceOptions): Promise<HeaderBatch[]> {
  const batches: HeaderBatch[] = [];
  let [sequenceCount, requiredBytes] = [0, 0];
  for (const file of files) {
    for await (const { first, count, starts, full, bases } of readSequences(file, {
      ...options,
      full: true,
    })) {
      releaseArrays(bases);
      if ((sequenceCount += count) > LIMITS.referenceSequences) {
        throw new InputError(
          `the reference has more than the limit of ${formatCount(LIMITS.referenceSequences)} sequences.`,
          { file },
        );
      }
      const batch = { file, first, count, starts, full };
      assertMemoryAvailable((requiredBytes += estimateEntryBytes(batch)), 'reading the labels', { file });
      batches.push(batch);
    }
  }
  return batches;
}

function parseEntries(batches: HeaderBatch[], ranks: string[] | undefined): ReferenceEntry[] {
  const entries: ReferenceEntry[] = [];
  const parseHeader = createHeaderParser(ranks);
  for (const batch of batches) {
    const { file, first, count, starts, full } = batch;
    assertMemoryAvailable(estimateEntryBytes(batch), 'reading the labels', { file });
    for (let recordIndex = 0; recordIndex < count; recordIndex++) {
      const header = getHeader(batch, recordIndex);
      const { id, label } = parseHeader(header);
      entries.push({
        file,
        record: first + recordIndex + 1,
        id: id || String(entries.length + 1),
        header,
        length: starts[recordIndex + 1] - starts[recordIndex],
        label,
        row: undefined,
      });
    }
    releaseArrays(starts, full!.headers, full!.headerStarts);
  }
  return entries;
}

export function createUnlabelledError(
  { count, listed }: UnlabelledSummary,
  sequenceCount: number,
): InputError {
  const [first, ...others] = listed;
  const listedIds = others.slice(0, MAX_MESSAGE_IDS).map(({ id }) => id);
  const ellipsis = count - 1 > listedIds.length ? ', …' : '';
  const otherIdsText = listedIds.length
    ? ` ${pluralize(count - 1, 'other sequence')} cannot be labelled either: ${listedIds.join(', ')}${ellipsis}.`
    : '';
  const advice =
    count < sequenceCount
      ? `Correct the labels, or skip these ${formatCount(count)} of ${pluralize(sequenceCount, 'sequence')} (--skip-unlabelled).`
      : 'Give a label table (--taxonomy), or use groups that are not taxa (--label-by). If the words after each id are one name for each rank, name those ranks (--ranks).';
  return new InputError(`${first.cause}.${otherIdsText} ${advice}`, first);
}

function createColumnGetter(columns: string[], entries: ReferenceEntry[]): OpenedReference['getColumn'] {
  const rows = columns.length ? entries.map((entry) => entry.row) : [];
  return (name) => {
    if (!hasColumn(columns, name)) throw createUnknownColumnError(name, columns);
    return rows.map((row) => row?.cells[row.names.indexOf(name.toLowerCase())] ?? '');
  };
}

/** Reads a reference's labels and validates all its sequences, without retaining their bases. */
export async function openReference(
  params: ReferenceParams,
  context: Reporter,
  { labels = 'required', keepPlaceholders = false }: OpenOptions = {},
): Promise<OpenedReference> {
  const { sequences: sequenceFiles, taxonomy: taxonomyPaths, bundled } = await listReferenceFiles(params);
  let taxonomyFiles = await groupTaxonomyFiles(taxonomyPaths);
  const { tables, maps, accessions, assemblyReports } = taxonomyFiles;
  if (bundled.length && [tables, maps, accessions, assemblyReports].flat().length === 0)
    taxonomyFiles = await groupTaxonomyFiles([...taxonomyPaths, ...bundled]);
  const ranks = params.ranks?.length ? params.ranks.map((rank) => rank.trim().toLowerCase()) : undefined;
  if (ranks && new Set(ranks).size < ranks.length)
    throw new InputError(`Rank names must be unique: --ranks is "${ranks.join(',')}".`);
  const totalBytes = 1 + (await getTotalBytes([sequenceFiles, ...Object.values(taxonomyFiles)].flat()));
  const files: FileFingerprint[] = [];
  let completedBytes = 0;
  const options = {
    onBytes: (bytes: number) =>
      context.progress(Math.min(1, (completedBytes += bytes) / totalBytes), 'Reading the reference'),
    onFile: (fingerprint: FileFingerprint) => void files.push(fingerprint),
    note: (text: string) => context.warn(text),
  };

  const entries = parseEntries(await readHeaders(sequenceFiles, options), ranks);
  const sequenceFingerprints = [...files];
  const columns = await labelEntries(entries, taxonomyFiles, { ...params, ranks }, options);
  const allLengths = Uint32Array.from(entries, (entry) => entry.length);
  const kind = detectReferenceKind(allLengths);
  const { taxonomy, taxa, labelErrors, dialects, rankSource, levels } = buildLabelTree(
    entries,
    await readRankFiles(taxonomyFiles, options),
    ranks,
    (name, parentName) => !keepPlaceholders && isPlaceholder(name, parentName, kind),
  );

  const listed = labelErrors
    .slice(0, MAX_PREVIEW_ERRORS)
    .map(({ entry: { file, record, id }, cause }) => ({ file, record, id, cause }));
  const unlabelled = { count: labelErrors.length, listed };
  const shouldSkip = params.skipUnlabelled && labelErrors.length < entries.length;
  if (labelErrors.length && !shouldSkip && labels === 'required')
    throw createUnlabelledError(unlabelled, entries.length);
  if (labelErrors.length && shouldSkip)
    context.warn(
      `Left out ${pluralize(labelErrors.length, 'sequence')} with no usable label, the first being ${listed[0].id}.`,
    );
  if (rankSource === 'unnamed')
    context.warn(
      'The files do not say what rank each level is, so levels are numbered. You can name them (--ranks).',
    );
  if (ranks && rankSource === 'files' && taxonomy.rankOrder.some((rank) => !ranks.includes(rank)))
    context.warn('The files name their own ranks, so the names that you gave were not used.');
  const nearDuplicates = findNearDuplicateNames(taxonomy);
  if (nearDuplicates)
    context.warn(
      `"${nearDuplicates[0]}" and "${nearDuplicates[1]}" differ only in case or punctuation, and count as two taxa.`,
    );

  const excludesRoot = shouldSkip || labels === 'required';
  const placeholderCount = taxa.filter((taxon) => taxon === ROOT).length - labelErrors.length;
  if (excludesRoot && taxonomy.height === 0)
    throw new InputError('Every label of the reference is a placeholder, such as "unidentified".');
  if (excludesRoot && placeholderCount)
    context.warn(
      `Left out ${pluralize(placeholderCount, 'sequence')} labelled only with placeholders, such as "unidentified".`,
    );

  const includedMask = Uint8Array.from(taxa, (taxon) => Number(taxon !== ROOT || !excludesRoot));
  const isIncluded = (_: unknown, sequence: number) => includedMask[sequence] === 1;
  const lengths = allLengths.filter(isIncluded);
  const ids = entries.filter(isIncluded).map((entry) => entry.id);
  return {
    taxonomy,
    ids,
    taxa: taxa.filter(isIncluded),
    lengths,
    bases: sum(lengths),
    kind: detectReferenceKind(lengths),
    files,
    assemblies:
      detectReferenceKind(lengths) === 'genomes'
        ? findAssemblies(entries.filter(isIncluded), taxa.filter(isIncluded))
        : undefined,
    dialects,
    rankSource,
    levels,
    unlabelled,
    columns,
    getColumn: createColumnGetter(columns, entries.filter(isIncluded)),
    batches: readReferenceBatches.bind(null, sequenceFingerprints, allLengths, includedMask, ids),
  };
}
