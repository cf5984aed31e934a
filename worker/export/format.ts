import type { ExportSettings } from '../contract/jobs/export.ts';
import type { Metadata } from '../contract/data/metadata.ts';
import type { Cell } from '../figures/common/figure.ts';
import { formatCsv, formatTsv } from '../io/delimited.ts';
import type { Reporter } from '../runtime/context.ts';
import type { Study } from '../study/study.ts';

export type Chunk = string | Uint8Array;
export type Stream<Item> = Iterable<Item> | AsyncIterable<Item>;

/** `rank` has the taxonomy's spelling. */
export interface FormatSettings extends ExportSettings {
  /** The sample metadata, from the metadata file or the project. */
  sampleData: Metadata;

  /** Which samples and taxa the selection omitted, in sentences. */
  selectionNotes: string[];

  /** One message for each sample that has no usable result. */
  omissions: string[];
}

/** The default export of a module in formats/. A per-sample format gets a study of one sample at a time. */
export type FileFormat = (study: Study, settings: FormatSettings, context: Reporter) => Stream<Chunk>;

/** A multi-file format. Each chunk is appended to the named file. */
export type DirectoryFormat = (...request: Parameters<FileFormat>) => Stream<[file: string, piece: Chunk]>;

/** Formats `rows` as CSV if the settings or the output file's extension ask for it, and otherwise as TSV. */
export function formatTable(rows: Cell[][], { csv, out = '' }: FormatSettings): string {
  return (csv || /\.csv$/i.test(out) ? formatCsv : formatTsv)(rows);
}

const CELLS_PER_CHUNK = 1 << 14;

/** `formatTable` in chunks, so that neither all cells nor the whole text is in memory. */
export function* formatTableChunks(rows: Iterable<Cell[]>, settings: FormatSettings): Generator<string> {
  const chunk: Cell[][] = [];
  for (const row of rows)
    if (chunk.push(row) * row.length >= CELLS_PER_CHUNK) yield formatTable(chunk.splice(0), settings);
  if (chunk.length) yield formatTable(chunk, settings);
}
