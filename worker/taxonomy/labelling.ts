/** Assigns each reference sequence a label from a table, a taxid map, its header or its file name. */
import { basename, dirname, join } from 'node:path';
import { InputError } from '../contract/common/failure.ts';
import { GROUPINGS, type ReferenceParams } from '../contract/data/reference.ts';
import { getFileStem } from '../io/paths.ts';
import type { SourceOptions } from '../io/source.ts';
import { readAssemblyReport } from './assembly-report.ts';
import { getFirstWord } from './header-dialects.ts';
import { readLabelTable, reconcileRows, type LabelRow, type LabelTable } from './label-table.ts';
import { createInvalidLabel, createGroupLabel, type Label } from './label.ts';
import { lookUpTaxids } from './ncbi-dump.ts';
import { getTaxidMapKeys, readTaxidMaps } from './taxid-map.ts';
import type { TaxonomyFiles } from './taxonomy-files.ts';

export interface ReferenceEntry {
  file: string;
  /** One-based record number in `file`. */
  record: number;
  id: string;
  header: string;
  length: number;
  label?: Label;
  row?: LabelRow;
}

/** A database accession identifies one sequence wherever it occurs. */
const ACCESSION = /^[A-Z][A-Z_]*\d{5,}/;

const MISSING_DUMP_LABEL = createInvalidLabel(
  'its label is an NCBI taxid: add nodes.dmp and names.dmp as taxonomy',
);

/** Returns the lookup keys of an entry. A table may use the complete header as the id. */
function getEntryKeys({ id, header }: ReferenceEntry): string[] {
  const keys = getTaxidMapKeys(id, getFirstWord(header));
  // Emu's ids start with the taxid that keys its table.
  const emuTaxid = /^(\d+):[^:]+:\d+$/.exec(id)?.[1];
  if (emuTaxid) keys.push(emuTaxid);
  return header === keys[0] ? keys : [header, ...keys];
}

/** Genome tables have one row per file, keyed by file name or by the assembly accession that starts it or names its directory. */
function getFileKeys(file: string): string[] {
  const accession =
    /^GC[AF]_\d{9}\.\d+/.exec(basename(file))?.[0] ?? /GC[AF]_\d{9}\.\d+$/.exec(dirname(file))?.[0];
  const accessions = accession ? ['', 'RS_', 'GB_'].map((prefix) => prefix + accession) : [];
  return [basename(file), getFileStem(file), ...accessions];
}

function findRow(tables: LabelTable[], keys: string[]): LabelRow | undefined {
  let matchingRow: LabelRow | undefined;
  for (const key of keys) {
    for (const { rows } of tables) {
      const row = rows.get(key);
      if (row) matchingRow = matchingRow ? reconcileRows(matchingRow, row) : row;
    }
    if (matchingRow) return matchingRow;
  }
}

/**
 * All labels of one file come from one kind of source, so a missing row is reported instead of being filled
 * from another taxonomy. Returns false if no table or map matches the file.
 */
function applyTables(
  entries: ReferenceEntry[],
  tables: LabelTable[],
  labelsByKey: Map<string, Label>,
  missingLabel: Label,
): boolean {
  const labels = entries.map((entry) => {
    const keys = getEntryKeys(entry);
    entry.row = findRow(tables, keys);
    return entry.row?.label ?? keys.map((key) => labelsByKey.get(key)).find(Boolean);
  });
  if (!labels.some(Boolean)) {
    const row = findRow(tables, getFileKeys(entries[0].file));
    if (!row) return false;
    for (const entry of entries) entry.row = row;
    labels.fill(row.label);
  }
  // A taxid in a header refers to the same dump as a taxid in a map.
  entries.forEach(
    (entry, index) => (entry.label = labels[index] ?? (entry.label?.taxid ? entry.label : missingLabel)),
  );
  return true;
}

/** A row that is keyed by a sequence id cannot label different sequences that have this id in several files. */
function invalidateSharedIds(
  entries: ReferenceEntry[],
  tables: LabelTable[],
  labelsByKey: Map<string, Label>,
): void {
  const firstEntries = new Map<string, ReferenceEntry>();
  for (const entry of entries) {
    const key = getEntryKeys(entry).find(
      (id) => labelsByKey.has(id) || tables.some(({ rows }) => rows.has(id)),
    );
    if (key === undefined) continue;
    const first = firstEntries.getOrInsert(key, entry);
    if (first.file === entry.file || (first.length === entry.length && ACCESSION.test(key))) continue;
    first.label = entry.label = createInvalidLabel(
      `its id is ambiguous: "${key}" is in both ${first.file} and ${entry.file}, and the taxonomy has one label for it. ` +
        'Key the table by file name, or make the ids unique',
    );
  }
}

/** Labels each group with its shortest unique name. */
function applyGrouping(entries: ReferenceEntry[], grouping: (typeof GROUPINGS)[number]): void {
  const getCandidateNames = ({ file, id, record }: ReferenceEntry): string[] => {
    const directory = dirname(file);
    if (grouping === 'sequence')
      return [id, `${id} (${basename(file)}, record ${record})`, `${id} (${file}, record ${record})`];
    if (grouping === 'file') return [getFileStem(file), join(basename(directory), basename(file)), file];
    return [basename(directory), join(basename(dirname(directory)), basename(directory)), directory];
  };
  const groups = [...Map.groupBy(entries, (entry) => getCandidateNames(entry)[2]).values()].map(
    (members) => ({
      members,
      names: getCandidateNames(members[0]),
    }),
  );
  const namesByValue = Map.groupBy(
    groups.flatMap(({ names }) => names.slice(0, 2)),
    (name) => name,
  );
  for (const { members, names } of groups) {
    const label = createGroupLabel(
      grouping,
      names.find((name) => namesByValue.get(name)?.length === 1) ?? names[2],
    );
    for (const entry of members) entry.label = label;
  }
}

async function resolveTaxids(
  entries: ReferenceEntry[],
  files: TaxonomyFiles,
  options: SourceOptions,
): Promise<void> {
  const taxidEntries = entries.filter(({ label }) => label?.taxid !== undefined);
  const taxids = new Set(taxidEntries.map(({ label }) => label!.taxid!));
  const labels = taxids.size && files.nodes.length ? await lookUpTaxids(taxids, files, options) : undefined;
  for (const entry of taxidEntries) entry.label = labels?.get(entry.label!.taxid!) ?? MISSING_DUMP_LABEL;
}

export function hasColumn(columns: string[], name: string): boolean {
  return columns.some((column) => column.toLowerCase() === name.toLowerCase());
}

export function createUnknownColumnError(name: string, columns: string[]): InputError {
  const hint = columns.length
    ? `The columns are: ${columns.join(', ')}.`
    : 'Give a label table with a header as taxonomy.';
  return new InputError(`No label table has a column "${name}". ${hint}`);
}

/** Sets each entry's label, and returns the column names of the tables. */
export async function labelEntries(
  entries: ReferenceEntry[],
  files: TaxonomyFiles,
  { ranks, labelBy }: Pick<ReferenceParams, 'ranks' | 'labelBy'>,
  options: SourceOptions & { note(text: string): void },
): Promise<string[]> {
  const entriesByFile = Map.groupBy(entries, (entry) => entry.file);
  const maps = labelBy ? [] : [...files.accessions, ...files.maps];
  const requestedIds = new Set([...entriesByFile.keys()].flatMap(getFileKeys));
  if (files.tables.length + files.assemblyReports.length + maps.length)
    for (const entry of entries) for (const key of getEntryKeys(entry)) requestedIds.add(key);

  let tables: LabelTable[] = [];
  const settings = { ranks, labelBy, hasNcbiDump: files.nodes.length > 0 };
  for (const file of files.tables) tables.push(await readLabelTable(file, requestedIds, settings, options));
  for (const file of files.assemblyReports) tables.push(await readAssemblyReport(file, settings, options));
  const columns = [...new Set(tables.flatMap((table) => table.columns))].filter(Boolean);
  const isColumnGrouping = labelBy !== undefined && hasColumn(columns, labelBy);
  const grouping = isColumnGrouping ? undefined : GROUPINGS.find((name) => name === labelBy);
  if (labelBy && !isColumnGrouping && !grouping) throw createUnknownColumnError(labelBy, columns);
  if (isColumnGrouping) tables = tables.filter((table) => hasColumn(table.columns, labelBy));

  const sources = [...tables.map((table) => table.file), ...maps].map((file) => basename(file)).join(' or ');
  const labelsByKey = maps.length
    ? await readTaxidMaps(maps, requestedIds, options)
    : new Map<string, Label>();
  const missingLabel = createInvalidLabel(`it has no taxonomy: its id has no row in ${sources}`);
  const unmatchedFiles: string[] = [];
  for (const [file, members] of sources ? entriesByFile : []) {
    if (applyTables(members, tables, labelsByKey, missingLabel) || grouping) continue;
    for (const entry of members) entry.label = (!isColumnGrouping && entry.label) || missingLabel;
    if (members[0].label!.levels.length) unmatchedFiles.push(basename(file));
  }
  if (unmatchedFiles.length)
    options.note(
      `No id in ${unmatchedFiles.slice(0, 3).join(', ')} has a row in ${sources}, so the labels in the headers were used.`,
    );
  if (grouping) applyGrouping(entries, grouping);
  else if (sources && entriesByFile.size > 1) invalidateSharedIds(entries, tables, labelsByKey);
  await resolveTaxids(entries, files, options);
  return columns;
}
