import { toNamespacedPath } from 'node:path';
import Database from 'better-sqlite3';
import { assertSupportedVersion, createCorruptFileError, FORMAT_VERSION } from './format.ts';

/** "META" in ASCII. */
const APPLICATION_ID = 0x4d455441;

/** SQL that sets the application id and format version of a new database. */
export const DATABASE_HEADER_SQL = `PRAGMA application_id = ${APPLICATION_ID}; PRAGMA user_version = ${FORMAT_VERSION};`;

/** Node bypasses the 260-character Windows path limit itself, but SQLite needs the namespaced path. */
export const connectDatabase = (file: string, options?: Database.Options) =>
  new Database(toNamespacedPath(file), options);

/**
 * Validates the application id and returns the format version. `displayPath` is the path reported if the
 * version is too new.
 */
export function readDatabaseVersion(database: Database.Database, file: string, displayPath = file): number {
  if (database.pragma('application_id', { simple: true }) !== APPLICATION_ID)
    throw createCorruptFileError(file, 'it is not a Metamer database');
  const version = Number(database.pragma('user_version', { simple: true }));
  assertSupportedVersion(version, displayPath);
  return version;
}
