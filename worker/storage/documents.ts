/**
 * The SQLite file of a finished directory: written once, then read-only. It stores the taxonomy as a table,
 * and everything else as named JSON documents. Each has a CRC-32 to detect corruption.
 */
import { existsSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { crc32 } from 'node:zlib';
import Database from 'better-sqlite3';
import * as z from 'zod';
import { InputError } from '../contract/common/failure.ts';
import type { Taxonomy } from '../contract/data/taxonomy.ts';
import { connectDatabase, DATABASE_HEADER_SQL, readDatabaseVersion } from './sqlite.ts';
import { createCorruptFileError, parseDocument } from './format.ts';
import { migrateValue } from './migrations.ts';
import { readArrayFileChecksum, readArrayFileChecksums } from './array-file.ts';
import { readTaxaTable, taxonomyHeaderSchema, writeTaxaTable } from './taxonomy-table.ts';

export type Documents = Record<string, unknown>;

/** The document that lists all the others, to distinguish a lost document from one that was never written. */
const MANIFEST_DOCUMENT = 'contents';

/** The document with the checksum of each .bin file of the directory. Format version 1 has none. */
const FILES_DOCUMENT = 'files';

const checksumsSchema = z.record(z.string(), z.string());
const manifestSchema = z.array(z.string());

const getDatabasePath = (directory: string, kind: string) => join(directory, `${kind}.sqlite`);

export function containsDatabase(directory: string, kind: string): boolean {
  return existsSync(getDatabasePath(directory, kind));
}

/** Writes `<directory>/<kind>.sqlite`, and ties to it the .bin files that are already in `directory`. With `usedTaxa`, only the flagged taxa are named. */
export function writeDocuments(
  directory: string,
  kind: string,
  documents: Documents,
  taxonomy?: Taxonomy,
  usedTaxa?: Uint8Array,
): void {
  // Built in memory, because SQLite cannot write on a file system without locks.
  const database = new Database(':memory:');
  try {
    database.exec(`
      ${DATABASE_HEADER_SQL}
      BEGIN;
      CREATE TABLE documents (name TEXT PRIMARY KEY, json TEXT NOT NULL, crc INTEGER NOT NULL) STRICT;
      CREATE TABLE taxa (
        taxon INTEGER PRIMARY KEY, parent INTEGER NOT NULL, rank TEXT NOT NULL, name TEXT NOT NULL,
        taxid INTEGER NOT NULL
      ) STRICT;`);
    const insert = database.prepare('INSERT INTO documents VALUES (?, ?, ?)');
    const definedEntries = Object.entries({
      ...documents,
      [FILES_DOCUMENT]: readArrayFileChecksums(directory),
      tree: taxonomy && writeTaxaTable(database, taxonomy, usedTaxa),
    }).filter(([, value]) => value !== undefined);
    for (const [name, value] of [
      ...definedEntries,
      [MANIFEST_DOCUMENT, definedEntries.map(([name]) => name)],
    ]) {
      const json = JSON.stringify(value);
      insert.run(name, json, crc32(name + json));
    }
    database.exec('COMMIT');
    writeFileSync(getDatabasePath(directory, kind), database.serialize(), { flag: 'wx' });
  } finally {
    database.close();
  }
}

export interface DocumentReader {
  /** The format version that the database was written in. */
  version: number;
  readOptional<Value>(name: string, schema: z.ZodType<Value>): Value | undefined;
  readRequired<Value>(name: string, schema: z.ZodType<Value>): Value;
  /** `shared` is the same classifier's taxonomy from another file. It is returned, with any names that it lacked. */
  readTaxonomy(shared?: Taxonomy): Taxonomy;
  /**
   * Throws if a .bin file is not the one that the database was written with. Returns false if the database
   * predates these checksums.
   */
  verifyArrayFiles(): boolean;
}

/** Reads the file into memory if SQLite cannot lock it, as on some NFS and Lustre mounts. */
function openWriteOnceDatabase(file: string): Database.Database {
  let database: Database.Database | undefined;
  try {
    database = connectDatabase(file, { readonly: true, timeout: 0 });
    database.pragma('schema_version');
    return database;
  } catch {
    database?.close();
    return new Database(readFileSync(file), { readonly: true });
  }
}

/** Opens `<directory>/<kind>.sqlite` for the duration of `read`. Each document is migrated, then parsed. */
export function readDocuments<Result>(
  directory: string,
  kind: string,
  read: (documents: DocumentReader) => Result,
): Result {
  const file = getDatabasePath(directory, kind);
  if (!statSync(directory).isDirectory() || !containsDatabase(directory, kind)) {
    throw new InputError(`this is not a Metamer ${kind} directory: it has no ${kind}.sqlite.`, {
      file: directory,
    });
  }
  const database = openWriteOnceDatabase(file);
  let version: number;
  let select: Database.Statement<[string], { json: string; crc: number }> | undefined;
  let manifest: string[] | undefined;
  const readRequired = <Value>(name: string, schema: z.ZodType<Value>): Value => {
    select ??= database.prepare('SELECT json, crc FROM documents WHERE name = ?');
    const row = select.get(name);
    if (!row || crc32(name + row.json) !== row.crc)
      throw createCorruptFileError(file, `document "${name}" is missing or fails its CRC-32 check`);
    return parseDocument(schema, migrateValue(`${kind}/${name}`, JSON.parse(row.json), version), file, name);
  };
  const readOptional = <Value>(name: string, schema: z.ZodType<Value>) =>
    (manifest ??= readRequired(MANIFEST_DOCUMENT, manifestSchema)).includes(name)
      ? readRequired(name, schema)
      : undefined;
  const readTaxonomy = (shared?: Taxonomy) =>
    readTaxaTable(database, file, readRequired('tree', taxonomyHeaderSchema), shared);
  function verifyArrayFiles(): boolean {
    const checksums = readOptional(FILES_DOCUMENT, checksumsSchema);
    for (const [name, expected] of Object.entries(checksums ?? {})) {
      const path = join(directory, name);
      const actual = existsSync(path) ? readArrayFileChecksum(path) : 'missing';
      if (actual === expected) continue;
      throw createCorruptFileError(
        path,
        `it is truncated or belongs to another ${kind} (size and checksum ${actual}; ${kind}.sqlite expects ${expected})`,
      );
    }
    return checksums !== undefined;
  }
  try {
    version = readDatabaseVersion(database, file);
    return read({ version, readOptional, readRequired, readTaxonomy, verifyArrayFiles });
  } catch (error) {
    throw error instanceof Database.SqliteError ? createCorruptFileError(file, error.message) : error;
  } finally {
    database.close();
  }
}
