/** A table on disk that is written by rows and read by columns. Each thread adds its rows to its own file. */
import { appendFileSync, closeSync, openSync, readSync } from 'node:fs';
import { sum } from '../../contract/common/numbers.ts';
import { createCorruptFileError } from '../../storage/format.ts';

export interface Row {
  file: string;
  offset: number;
  /** End offset of each column within the row. */
  ends: Uint32Array;
}

/** The file location of each row's segment of one column. */
export interface Column {
  files: string[];
  rowFileIndices: Uint16Array;
  offsets: Float64Array;
  lengths: Uint32Array;
  bytes: number;
}

export class RowWriter {
  private readonly file: string;
  private size = 0;

  constructor(file: string) {
    this.file = file;
  }

  write(bytes: Uint8Array, ends: Uint32Array = Uint32Array.of(bytes.length)): Row {
    appendFileSync(this.file, bytes);
    this.size += bytes.length;
    return { file: this.file, offset: this.size - bytes.length, ends };
  }
}

export function locateColumn(rows: Row[], column: number): Column {
  const files = [...new Set(rows.map((row) => row.file))];
  const getColumnStart = ({ ends }: Row) => (column ? ends[column - 1] : 0);
  const lengths = new Uint32Array(rows.map((row) => row.ends[column] - getColumnStart(row)));
  return {
    files,
    rowFileIndices: new Uint16Array(rows.map((row) => files.indexOf(row.file))),
    offsets: new Float64Array(rows.map((row) => row.offset + getColumnStart(row))),
    lengths,
    bytes: sum(lengths),
  };
}

/** Reads the rows' segments into `target`, concatenated. */
export function readColumn(
  { files, rowFileIndices, offsets, lengths }: Column,
  target: Uint8Array,
): Uint8Array {
  const descriptors = files.map((file) => openSync(file, 'r'));
  try {
    for (let row = 0, targetOffset = 0; row < lengths.length; targetOffset += lengths[row++]) {
      const file = rowFileIndices[row];
      if (readSync(descriptors[file], target, targetOffset, lengths[row], offsets[row]) < lengths[row])
        throw createCorruptFileError(files[file]);
    }
    return target;
  } finally {
    descriptors.forEach((descriptor) => closeSync(descriptor));
  }
}
