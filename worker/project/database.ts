import { accessSync, constants, existsSync } from 'node:fs';
import { join } from 'node:path';
import Database from 'better-sqlite3';
import { InputError } from '../contract/common/failure.ts';
import { connectDatabase, DATABASE_HEADER_SQL, readDatabaseVersion } from '../storage/sqlite.ts';
import { createCorruptFileError, FORMAT_VERSION } from '../storage/format.ts';
import { migrateProjectTables } from '../storage/migrations.ts';

export const PROJECT_FILE = 'project.sqlite';

// `json` and `report` hold portable JSON (portable.ts). `directory` is relative to the project, with `/`.
const SCHEMA = `
  CREATE TABLE properties (name TEXT PRIMARY KEY, json TEXT NOT NULL) STRICT;
  CREATE TABLE documents (name TEXT PRIMARY KEY, json TEXT NOT NULL) STRICT;
  CREATE TABLE items (
    id TEXT PRIMARY KEY, kind TEXT NOT NULL, name TEXT NOT NULL, directory TEXT, json TEXT NOT NULL, report TEXT,
    UNIQUE (kind, name)
  ) STRICT;
  CREATE TABLE jobs (id TEXT PRIMARY KEY, directory TEXT, json TEXT NOT NULL, params TEXT NOT NULL) STRICT;
  ${DATABASE_HEADER_SQL}`;

export function createDatabase(directory: string): void {
  const database = connectDatabase(join(directory, PROJECT_FILE));
  try {
    database.exec(`BEGIN; ${SCHEMA} COMMIT;`);
  } finally {
    database.close();
  }
}

const createReadOnlyError = (file: string) =>
  new InputError('this project is read-only. Copy its directory to a writable location, and open the copy.', {
    file,
  });

function isWritable(path: string): boolean {
  try {
    accessSync(path, constants.W_OK);
    return true;
  } catch {
    return false;
  }
}

/**
 * Opens the project database with an exclusive lock, which the operating system releases if the process is
 * killed.
 */
export function openDatabase(directory: string): Database.Database {
  const file = join(directory, PROJECT_FILE);
  if (!existsSync(file)) {
    throw new InputError(`there is no Metamer project here: ${PROJECT_FILE} is missing.`, {
      file: directory,
    });
  }
  // SQLite would open a read-only project and fail at the first write. Its journal is created in the
  // directory.
  if (![directory, file].every(isWritable)) throw createReadOnlyError(directory);
  const database = connectDatabase(file, { timeout: 0 });
  try {
    const version = readDatabaseVersion(database, file, directory);
    database.exec('PRAGMA locking_mode = EXCLUSIVE; BEGIN EXCLUSIVE; COMMIT;');
    if (version < FORMAT_VERSION) {
      database.transaction(() => {
        migrateProjectTables(database, version);
        database.exec(DATABASE_HEADER_SQL);
      })();
    }
    return database;
  } catch (error) {
    database.close();
    if (!(error instanceof Database.SqliteError)) throw error;
    // Windows reports a missing write permission only at this point.
    if (error.code === 'SQLITE_READONLY') throw createReadOnlyError(directory);
    if (error.code === 'SQLITE_BUSY') {
      throw new InputError('this project is open in another Metamer. Close it there first.', {
        file: directory,
      });
    }
    throw ['SQLITE_NOTADB', 'SQLITE_CORRUPT'].includes(error.code) ? createCorruptFileError(file) : error;
  }
}
