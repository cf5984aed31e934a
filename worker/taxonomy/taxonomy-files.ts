/** Groups taxonomy files by kind, detected from their first line. */
import { existsSync } from 'node:fs';
import { basename } from 'node:path';
import { InputError } from '../contract/common/failure.ts';
import { readRawHead } from '../io/paths.ts';
import { isZip } from '../io/signatures.ts';
import { readTextHead } from '../io/source.ts';

/** The first matching pattern wins. A file that matches none is a label table. */
const FILE_KIND_PATTERNS = {
  assemblyReports: /^\{"/,
  merged: /^\d+\t\|\t\d+\t\|[\t ]*$/,
  nodes: /^\d+\t\|\t\d+\t\|\t(?!\t\|\tscientific name)/,
  names: /^\d+(\t\|\t[^\t]*){2}\t\|\t[a-z -]+(\t\|)?\s*$/,
  otherDump: /^[^\t]+\t\|(\t|$)/,
  rdpRanks: /^\d+\*[^*]*\*-?\d+\*\d+\*/,
  silvaRanks: /^[^\t]+;\t\d+\t[a-z_]+(\t|$)/,
  accessions: /^(accession\t)?accession\.version\ttaxid|^(\w+)\t\2\.\d+\t\d+(\t|$)/,
  maps: /^[^\s,;"]+[\t ]\d+\s*$/,
  sequences: /^>[^\t,]*$/,
};

export type TaxonomyFiles = Record<keyof typeof FILE_KIND_PATTERNS | 'tables', string[]>;

async function detectFileKind(file: string): Promise<keyof TaxonomyFiles> {
  if (existsSync(file) && isZip(readRawHead(file))) return 'tables';
  const line = /.*/.exec((await readTextHead(file)).text.trimStart())![0];
  // A dump with no merged taxa has an empty merged.dmp.
  if (!line && /\.dmp/.test(basename(file))) return 'otherDump';
  return (
    (Object.keys(FILE_KIND_PATTERNS) as (keyof typeof FILE_KIND_PATTERNS)[]).find((kind) =>
      FILE_KIND_PATTERNS[kind].test(line),
    ) ?? 'tables'
  );
}

export async function groupTaxonomyFiles(paths: string[]): Promise<TaxonomyFiles> {
  const kinds = [...Object.keys(FILE_KIND_PATTERNS), 'tables'];
  const files = Object.fromEntries(kinds.map((kind) => [kind, [] as string[]])) as TaxonomyFiles;
  for (const file of paths) files[await detectFileKind(file)].push(file);
  const { nodes, names, accessions, sequences } = files;
  if (sequences.length)
    throw new InputError('expected a label table, found a sequence file.', { file: sequences[0] });
  if (!nodes.length !== !names.length) {
    throw new InputError(`NCBI’s ${nodes.length ? 'names' : 'nodes'}.dmp must be given with this file.`, {
      file: nodes[0] ?? names[0],
    });
  }
  if (accessions.length && !nodes.length) {
    throw new InputError('NCBI’s nodes.dmp and names.dmp must be given with this map.', {
      file: accessions[0],
    });
  }
  // Without a dump to resolve taxids, numbers are treated as group names.
  if (!nodes.length) files.tables.push(...files.maps.splice(0));
  return files;
}
