/**
 * Upgrades from earlier format versions. Write-once files are upgraded in memory as they are read, and never
 * modified; project.sqlite is upgraded in place when it is opened.
 */
import type Database from 'better-sqlite3';

interface Migration {
  /** The step applies to data of any lower format version. */
  version: number;
  /**
   * What it applies to: `<kind>/<document>` in a write-once database, `project/<table>.<column>` in
   * project.sqlite, `preferences`, or the name of a .bin file, whose arrays are the keys of each block.
   */
  target: string;
  upgrade(value: unknown): unknown;
}

/** Creates an upgrade that renames object keys at any depth. `newKeys` is keyed by old key. */
function createKeyRenamer(newKeys: Record<string, string>): Migration['upgrade'] {
  return function renameKeys(value): unknown {
    if (typeof value !== 'object' || !value) return value;
    if (Array.isArray(value)) return value.map(renameKeys);
    return Object.fromEntries(
      Object.entries(value).map(([key, child]) => [
        Object.hasOwn(newKeys, key) ? newKeys[key] : key,
        renameKeys(child),
      ]),
    );
  };
}

const renameFolderKeys = createKeyRenamer({
  folder: 'directory',
  folders: 'directories',
  lastFolder: 'lastDirectory',
});

const renameOutcomeKeys = createKeyRenamer({ named: 'classifiedCount', misfit: 'referenceMismatch' });
const renameCalibrationKeys = createKeyRenamer({ reach: 'maxDistance', cells: 'featureCount' });
const renameReportCardKeys = createKeyRenamer({
  lookAlikes: 'confusedTaxa',
  suspects: 'suspectedMislabels',
  share: 'fraction',
  named: 'classifiedCounts',
  right: 'correctCounts',
  namedNovel: 'classifiedNovelCounts',
});
const renameResultKeys = createKeyRenamer({ scale: 'confidenceMetric', unnamed: 'unclassifiedByReason' });
const renameEvidenceKeys = createKeyRenamer({
  seen: 'observedKmers',
  ownKmers: 'uniqueKmers',
  ownSeen: 'observedUniqueKmers',
  oneSpot: 'lowCoverageBreadth',
});

/** Applied in order. A new optional field, or one with a default, needs no step. */
const MIGRATIONS: Migration[] = [
  { version: 2, target: 'preferences', upgrade: renameFolderKeys },
  { version: 2, target: 'project/items.json', upgrade: renameFolderKeys },
  { version: 2, target: 'project/items.report', upgrade: renameFolderKeys },
  { version: 2, target: 'project/jobs.params', upgrade: renameFolderKeys },
  { version: 2, target: 'project/jobs.json', upgrade: createKeyRenamer({ keep: 'outputItem' }) },
  { version: 2, target: 'project/items.report', upgrade: renameOutcomeKeys },
  { version: 2, target: 'classifier/pcmer', upgrade: renameCalibrationKeys },
  { version: 2, target: 'classifier/cometa', upgrade: renameCalibrationKeys },
  { version: 2, target: 'classifier/reportCard', upgrade: renameReportCardKeys },
  { version: 2, target: 'result/info', upgrade: renameResultKeys },
  { version: 2, target: 'result/cometa', upgrade: renameEvidenceKeys },
  { version: 2, target: 'kmers.bin', upgrade: createKeyRenamer({ all: 'totalKmers', own: 'uniqueKmers' }) },
  { version: 2, target: 'counts.bin', upgrade: createKeyRenamer({ passing: 'cumulativeCounts' }) },
  { version: 2, target: 'calls.bin', upgrade: createKeyRenamer({ rivals: 'runnerUps' }) },
];

/** Changes to the tables of project.sqlite. They run before the steps for its JSON columns. */
const PROJECT_SQL_MIGRATIONS = [
  {
    version: 2,
    sql: `ALTER TABLE facts RENAME TO properties;
      ALTER TABLE items RENAME COLUMN folder TO directory;
      ALTER TABLE jobs RENAME COLUMN folder TO directory;
      INSERT INTO properties VALUES ('hasUnlinkedRuns', 'true');`,
  },
];

/** Upgrades `value`, which was stored as `target` in format `storedVersion`. */
export function migrateValue(target: string, value: unknown, storedVersion: number): unknown {
  return MIGRATIONS.filter((step) => step.target === target && step.version > storedVersion).reduce(
    (upgraded, step) => step.upgrade(upgraded),
    value,
  );
}

/** Upgrades the tables and JSON columns of a project. The caller provides the transaction. */
export function migrateProjectTables(database: Database.Database, storedVersion: number): void {
  for (const { version, sql } of PROJECT_SQL_MIGRATIONS) if (version > storedVersion) database.exec(sql);
  for (const target of new Set(MIGRATIONS.map((step) => step.target))) {
    const [, table, column] = /^project\/(\w+)\.(\w+)$/.exec(target) ?? [];
    if (!table) continue;
    const update = database.prepare(`UPDATE ${table} SET ${column} = ? WHERE rowid = ?`);
    const select = database.prepare<[], { rowid: number; json: string }>(
      `SELECT rowid, ${column} AS json FROM ${table} WHERE ${column} NOT NULL`,
    );
    for (const { rowid, json } of select.all()) {
      update.run(JSON.stringify(migrateValue(target, JSON.parse(json), storedVersion)), rowid);
    }
  }
}
