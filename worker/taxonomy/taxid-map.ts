/**
 * Maps from sequence ids to NCBI taxids: accession2taxid, gi_taxid and seqid2taxid. They reach tens of
 * gigabytes, so a line is decoded only if the hash of its first field matches that of a requested id.
 */
import { basename } from 'node:path';
import { readLineBlocks } from '../io/lines.ts';
import type { SourceOptions } from '../io/source.ts';
import { createInvalidLabel, type Label } from './label.ts';

const [LF, CR, SPACE, DOT] = Buffer.from('\n\r .');
const FILTER_BITS = 24;

/** Returns the keys under which a map may list a sequence, most specific first. */
export function getTaxidMapKeys(id: string, firstWord: string): string[] {
  const keys = firstWord === id ? [id] : [firstWord, id];
  const [, gi, accession] = /^gi\|(\d+)(?:\|\w+\|([^|]+))?/.exec(id) ?? [];
  const unversioned = /^([^.]+)\.\d+$/.exec(accession ?? id)?.[1];
  for (const key of [accession, unversioned, gi]) if (key) keys.push(key);
  return keys;
}

/** Hashes the id at `offset` without its version suffix, so all versions of an accession share one hash. */
function hashAccession(bytes: Uint8Array, offset: number): number {
  let hash = 0;
  for (let byte; offset < bytes.length && (byte = bytes[offset]) > SPACE && byte !== DOT; offset++)
    hash = Math.imul(hash ^ byte, 0x9e3779b1);
  return hash >>> (32 - FILTER_BITS);
}

/** Returns a label with an unresolved taxid for each of `keys` that the maps contain. */
export async function readTaxidMaps(
  files: string[],
  keys: Set<string>,
  options: SourceOptions,
): Promise<Map<string, Label>> {
  const filter = new Uint8Array(1 << (FILTER_BITS - 3));
  for (const key of keys) {
    const hash = hashAccession(Buffer.from(key), 0);
    filter[hash >>> 3] |= 1 << (hash & 7);
  }
  const labelsByKey = new Map<string, Label>();
  const parseLine = (line: string, file: string) => {
    // ID TAXID, or accession accession.version taxid gi.
    const fields = line.trim().split(/\s+/);
    const idColumnCount = fields.length > 2 && !/^\d+$/.test(fields[1]) ? 2 : 1;
    if (!/^\d+$/.test(fields[idColumnCount] ?? '')) return;
    const taxid = Number(fields[idColumnCount]);
    for (const key of fields.slice(0, idColumnCount).filter((id) => keys.has(id))) {
      const hasConflict = labelsByKey.has(key) && labelsByKey.get(key)!.taxid !== taxid;
      labelsByKey.set(
        key,
        hasConflict
          ? createInvalidLabel(`it is given two different lineages: its taxids conflict in ${basename(file)}`)
          : { dialect: '', levels: [], taxid },
      );
    }
  };
  for (const file of files) {
    for await (const block of readLineBlocks(file, options)) {
      const lineEnd = block.includes(LF) ? LF : CR;
      for (let offset = 0; offset < block.length;) {
        const hash = hashAccession(block, offset);
        const end = block.indexOf(lineEnd, offset) + 1 || block.length;
        if (filter[hash >>> 3] & (1 << (hash & 7))) parseLine(block.toString('utf8', offset, end), file);
        offset = end;
      }
    }
  }
  return labelsByKey;
}
