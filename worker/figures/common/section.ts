import type { FileFingerprint } from '../../contract/data/files.ts';
import type { Cell, FigureFactory } from './figure.ts';

/** A string is a paragraph, and a table's header comes first. */
export type Block =
  | string
  | FigureFactory
  | { title?: string; table: Cell[][] }
  | { stats: { label: string; value: string }[] }
  | { notes: string[] }
  | { code: string };

/** A part of the report. */
export interface Section {
  title: string;
  blocks: Block[];
  /** Its sentences for the methods paragraph. */
  methods?: string;
  /** The command that made what it shows, and the kind of its job where that has another name. */
  provenance?: { command: string; job?: string; params: object; files: FileFingerprint[] };
}
