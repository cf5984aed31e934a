/** The rows of the editable sample sheet, and the edits that the user can make. */
import { createNameAllocator } from '../../../worker/contract/common/names.ts';
import type { Discovery } from '../../../worker/contract/data/discovery.ts';
import type { Sample } from '../../../worker/contract/data/files.ts';

export interface SheetRow extends Sample {
  key: string;
  /** The project's sample that this row replaces. */
  id?: string;
  isIncluded: boolean;
  /** Why the row starts excluded, or what it adds to the project's sample. */
  note?: string;
}

type ExistingSample = Sample & { id: string };

const FASTA_FILE = /\.(fasta|fa|fas|fna|ffn|frn|fsa|align)(\.gz)?$/i;

export const createRow = (sample: Omit<SheetRow, 'key' | 'isIncluded'>, isIncluded = true): SheetRow => ({
  ...sample,
  key: crypto.randomUUID(),
  isIncluded,
});

/** Returns `row` with its files added to `sample`. A new lane replaces a lane that it has a file of. */
export function addToExisting(row: SheetRow, { id, name, lanes }: ExistingSample): SheetRow {
  const existingFiles = new Set(lanes.flat());
  const newLanes = row.lanes.filter((lane) => lane.some((file) => !existingFiles.has(file)));
  const newLaneFiles = new Set(newLanes.flat());
  const newFileCount = newLaneFiles.difference(existingFiles).size;
  const note = `Adds ${newFileCount} new ${newFileCount === 1 ? 'file' : 'files'} to the project’s sample`;
  return {
    ...row,
    id,
    name,
    note,
    lanes: [
      ...lanes.filter(([first, second]) => !newLaneFiles.has(first) && !newLaneFiles.has(second)),
      ...newLanes,
    ],
  };
}

/**
 * Returns a row for each discovered sample that has files which are not yet in the project, followed by the
 * excluded reads. `isExplicit` is set if the samples come from the user's sample sheet.
 */
export function createRows(
  { samples, excluded }: Discovery,
  existing: ExistingSample[],
  isExplicit = false,
): SheetRow[] {
  const ownerByFile = new Map(
    existing.flatMap((sample) => sample.lanes.flat().map((file) => [file, sample])),
  );
  const hasNewFiles = ({ lanes }: Sample) => lanes.flat().some((file) => !ownerByFile.has(file));
  const isFasta = ({ lanes }: Sample) => FASTA_FILE.test(lanes[0][0]);
  const hasFastq = !samples.every(isFasta);
  const extendedSamples = new Set<ExistingSample>();
  const sampleRows = samples.filter(hasNewFiles).map(({ name, lanes, ambiguity }) => {
    if (ambiguity)
      return createRow(
        { name, lanes, note: `Ambiguous: ${ambiguity} Split it, and choose the files to use.` },
        false,
      );
    const [owner, otherOwner] = new Set(lanes.flat().flatMap((file) => ownerByFile.get(file) ?? []));
    if (owner && !otherOwner && !extendedSamples.has(owner)) {
      extendedSamples.add(owner);
      return addToExisting(createRow({ name, lanes }), owner);
    }
    const newLanes = lanes.filter((lane) => hasNewFiles({ name, lanes: [lane] }));
    if (!isExplicit && hasFastq && isFasta({ name, lanes }))
      return createRow(
        { name, lanes: newLanes, note: 'FASTA among FASTQ files: usually a reference or adapters' },
        false,
      );
    return createRow({ name, lanes: newLanes });
  });
  const capitalize = (text: string) => text[0].toUpperCase() + text.slice(1);
  const excludedRows = excluded
    .filter(hasNewFiles)
    .map(({ name, lanes, reason }) => createRow({ name, lanes, note: capitalize(reason) }, false));
  return [...sampleRows, ...excludedRows];
}

/** Returns the words that `names` start with, such as "pond" for "pond_A" and "pond_B". */
function getCommonName(names: string[]): string {
  const words = names.map((name) => name.split(/(?=[._ -])/));
  const mismatchIndex = words[0].findIndex((word, index) => words.some((other) => other[index] !== word));
  return mismatchIndex > 0 ? words[0].slice(0, mismatchIndex).join('') : names[0];
}

/** A sample of the project keeps its id and name. */
function combineRows(rows: SheetRow[], lanes: string[][]): SheetRow {
  const existing = rows.find(({ id }) => id);
  return createRow({
    id: existing?.id,
    name: existing?.name ?? getCommonName(rows.map(({ name }) => name)),
    lanes,
  });
}

const getMateCount = ({ lanes }: Sample) => lanes[0].length;

interface SheetEdit {
  label: string;
  /** Describes the edit and the selection that it needs. */
  help: string;
  isApplicable(selected: SheetRow[]): boolean;
  /** Returns the rows that replace `selected`. */
  apply(selected: SheetRow[]): SheetRow[];
}

export const SHEET_EDITS = {
  pair: {
    label: 'Pair',
    help: 'Make each two selected single-end samples the forward and reverse reads of one sample',
    isApplicable: (rows) =>
      rows.length > 0 &&
      rows.length % 2 === 0 &&
      rows.every(
        (row, index) => getMateCount(row) === 1 && row.lanes.length === rows[index ^ 1].lanes.length,
      ),
    apply: (rows) =>
      Array.from({ length: rows.length / 2 }, (_, pair) => {
        const [forward, reverse] = rows.slice(2 * pair, 2 * pair + 2);
        return combineRows(
          [forward, reverse],
          forward.lanes.map(([file], lane) => [file, reverse.lanes[lane][0]]),
        );
      }),
  },
  merge: {
    label: 'Merge',
    help: 'Join the selected samples as lanes of one sample. All must be paired, or all single-end',
    isApplicable: (rows) =>
      rows.length > 1 && rows.every((row) => getMateCount(row) === getMateCount(rows[0])),
    apply: (rows) => [
      combineRows(
        rows,
        rows.flatMap(({ lanes }) => lanes),
      ),
    ],
  },
  split: {
    label: 'Split',
    help: 'Make a sample of each lane or, with one lane, of each mate',
    isApplicable: (rows) => rows.length > 0 && rows.every(({ lanes }) => lanes.flat().length > 1),
    apply: (rows) =>
      rows.flatMap(({ name, lanes }) => {
        const parts = lanes.length > 1 ? lanes : lanes[0].map((file) => [file]);
        return parts.map((lane, index) => createRow({ name: `${name}_${index + 1}`, lanes: [lane] }));
      }),
  },
  exclude: {
    label: 'Exclude',
    help: 'Leave the selected samples out',
    isApplicable: (rows) => rows.some(({ isIncluded }) => isIncluded),
    apply: (rows) => rows.map((row) => ({ ...row, isIncluded: false })),
  },
  include: {
    label: 'Include',
    help: 'Use the selected samples',
    isApplicable: (rows) => rows.some(({ isIncluded }) => !isIncluded),
    apply: (rows) => rows.map((row) => ({ ...row, isIncluded: true })),
  },
} satisfies Record<string, SheetEdit>;

/** Applies `edit` to the rows with `selectedKeys`. New rows take the position of the first, and unique names. */
export function applyEdit(rows: SheetRow[], selectedKeys: Set<string>, edit: SheetEdit): SheetRow[] {
  const isSelected = ({ key }: SheetRow) => selectedKeys.has(key);
  const edited = edit.apply(rows.filter(isSelected));
  if (edited.every(isSelected)) {
    const editedByKey = new Map(edited.map((row) => [row.key, row]));
    return rows.map((row) => editedByKey.get(row.key) ?? row);
  }
  const others = rows.filter((row) => !isSelected(row));
  const allocateName = createNameAllocator({
    reservedNames: others.filter((row) => row.isIncluded).map(({ name }) => name),
  });
  const position = rows.findIndex(isSelected);
  return [
    ...others.slice(0, position),
    ...edited.map((row) => ({ ...row, name: allocateName(row.name) })),
    ...others.slice(position),
  ];
}
