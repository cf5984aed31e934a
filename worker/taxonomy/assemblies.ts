/** Finds the genome assembly that each reference sequence belongs to. */
import { basename } from 'node:path';
import { getFileStem } from '../io/paths.ts';
import type { ReferenceEntry } from './labelling.ts';

export interface AssemblySource {
  /** The same for all sequences of one assembly. */
  key: string;
  /** Empty for a file that has several taxa, and so does not name a genome. */
  name: string;
  /** False if only the file is known, which may contain several genomes. */
  isNamed: boolean;
}

const ASSEMBLY_COLUMN_PATTERN = /^(assembly|genome)([ _]?(accession|id|name))?$/i;
const ACCESSION_PATTERN = /GC[AF]_\d{9}(\.\d+)?/;

/** By sequence: the value of an `assembly` column, or else an accession in its header or path, or else its file. */
export function findAssemblies(entries: ReferenceEntry[], taxa: Int32Array): AssemblySource[] {
  const sources = new Map<string, AssemblySource>();
  const firstTaxa = new Map<string, number>();
  return entries.map(({ file, header, row }, sequence) => {
    const cell = row?.cells[row.names.findIndex((column) => ASSEMBLY_COLUMN_PATTERN.test(column))];
    const name =
      cell?.trim() || (ACCESSION_PATTERN.exec(header) ?? ACCESSION_PATTERN.exec(basename(file)))?.[0];
    if (name) return sources.getOrInsertComputed(name, () => ({ key: name, name, isNamed: true }));
    const source = sources.getOrInsertComputed(file, () => ({
      key: file,
      name: getFileStem(file),
      isNamed: false,
    }));
    if (firstTaxa.getOrInsert(file, taxa[sequence]) !== taxa[sequence]) source.name = '';
    return source;
  });
}
