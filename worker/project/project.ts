import { existsSync, globSync, readdirSync } from 'node:fs';
import { rmdir } from 'node:fs/promises';
import { basename, join } from 'node:path';
import type Database from 'better-sqlite3';
import * as z from 'zod';
import { InputError } from '../contract/common/failure.ts';
import { createNameAllocator } from '../contract/common/names.ts';
import type { JobReport } from '../contract/jobs/job.ts';
import type {
  Item,
  JobRecord,
  OutputItemSpec,
  JobOutputItem,
  ProjectState,
} from '../contract/data/project.ts';
import { jobReportSchema } from '../contract/jobs/job.ts';
import { jobRecordSchema, storedItemSchema } from '../contract/data/project.ts';
import { createFileNameAllocator } from '../storage/file-names.ts';
import { createCorruptFileError, parseDocument } from '../storage/format.ts';
import { removePath } from '../storage/file-retry.ts';
import {
  discardDirectory,
  NO_CLEANUP,
  removeStaleTemporaryFiles,
  writeDirectoryAtomically,
} from '../storage/staging.ts';
import { createDatabase, openDatabase, PROJECT_FILE } from './database.ts';
import { createPortableJson } from './portable.ts';

const ITEM_DIRECTORIES: Record<OutputItemSpec['kind'], string> = {
  classifier: 'classifiers',
  run: 'results',
  experiment: 'experiments',
};

const propertiesSchema = z.object({
  /** Identifies the project wherever it is moved. Empty until the app first opens it. */
  id: z.string(),
  /** Set by the migration from format version 1, whose runs know their samples only by name. */
  hasUnlinkedRuns: z.boolean(),
  /** Set from when samples are renamed until their runs have the new names. */
  hasStaleRunNames: z.boolean(),
  name: z.string(),
  /** The files and directories that the user selected for this project. */
  chosen: z.array(z.string()),
  /** The previous and the current path of each moved file. */
  moves: z.array(z.tuple([z.string(), z.string()])),
});
type ProjectProperties = z.output<typeof propertiesSchema>;

export interface StoredJob {
  record: JobRecord;
  params: Record<string, unknown>;
}

interface Row {
  name: string;
  directory: string | null;
  json: string;
  params: string;
  report: string | null;
}

/** An open project: project.sqlite and the directories of its items. */
export class Project {
  readonly directory: string;
  private readonly database: Database.Database;
  private readonly json: ReturnType<typeof createPortableJson>;

  /** Creates the project in a new subdirectory of `parent`. */
  static async create(parent: string, name: string): Promise<Project> {
    const directory = join(parent, createFileNameAllocator(listEntryNames(parent))(name));
    await writeDirectoryAtomically(directory, NO_CLEANUP, async (stagingDirectory) =>
      createDatabase(stagingDirectory),
    );
    const project = new Project(directory);
    project.setProperty('name', name);
    return project;
  }

  constructor(directory: string) {
    this.directory = directory;
    this.database = openDatabase(directory);
    this.json = createPortableJson(directory);
  }

  close(): void {
    this.database.close();
  }

  private queryRows(sql: string, ...values: string[]): Row[] {
    return this.database.prepare<string[], Row>(sql).all(...values);
  }

  private execute(sql: string, ...values: (string | undefined)[]): void {
    this.database.prepare(sql).run(...values.map((value) => value ?? null));
  }

  private parse<Value>(schema: z.ZodType<Value>, value: unknown, name: string): Value {
    return parseDocument(schema, value, join(this.directory, PROJECT_FILE), name);
  }

  /** Runs `operation` in one transaction. */
  runTransaction(operation: () => void): void {
    this.database.transaction(operation)();
  }

  getProperty<Name extends keyof ProjectProperties>(name: Name): ProjectProperties[Name] {
    const [row] = this.queryRows('SELECT json FROM properties WHERE name = ?', name);
    const defaults: ProjectProperties = {
      name: basename(this.directory),
      id: '',
      hasUnlinkedRuns: false,
      hasStaleRunNames: false,
      chosen: [],
      moves: [],
    };
    if (!row) return defaults[name];
    return this.parse(propertiesSchema, { ...defaults, [name]: this.json.parse(row.json) }, 'properties')[
      name
    ];
  }

  setProperty<Name extends keyof ProjectProperties>(name: Name, value: ProjectProperties[Name]): void {
    this.execute('REPLACE INTO properties VALUES (?, ?)', name, this.json.stringify(value));
  }

  /** Returns undefined if the document was never saved. */
  readDocument<Value>(name: string, schema: z.ZodType<Value>): Value | undefined {
    const [row] = this.queryRows("SELECT json FROM documents WHERE name = ? AND json != 'null'", name);
    return row && this.parse(schema, this.json.parse(row.json), name);
  }

  saveDocument(name: string, value: unknown): void {
    this.execute('REPLACE INTO documents VALUES (?, ?)', name, this.json.stringify(value ?? null));
  }

  /** Returns the items, oldest first. */
  listItems(): (Item & Partial<JobOutputItem>)[] {
    const report = "iif(kind = 'experiment', NULL, report) AS report";
    return this.queryRows(`SELECT id, kind, name, directory, json, ${report} FROM items ORDER BY rowid`).map(
      ({ json, directory, report, ...columns }) => {
        const item = {
          ...this.json.parse<object>(json),
          ...columns,
          ...(directory && { directory: this.resolveItemDirectory(directory) }),
          ...(report && { report: this.json.parse(report) }),
        };
        return this.parse(storedItemSchema, item, 'items');
      },
    );
  }

  getReport(id: string): JobReport<unknown> {
    const [row] = this.queryRows('SELECT report FROM items WHERE id = ?', id);
    if (!row?.report) throw new InputError('This item is no longer in the project.');
    return this.parse(jobReportSchema, this.json.parse(row.report), 'report');
  }

  private isNameTaken(kind: string, name: string, id: string): boolean {
    return (
      this.queryRows('SELECT 1 FROM items WHERE kind = ? AND name = ? AND id != ?', kind, name, id).length > 0
    );
  }

  /** Inserts or updates `item`. A duplicate name gets a numeric suffix; an update keeps the stored name. */
  saveItem(
    item: Omit<Item, 'created'> & Partial<JobOutputItem> & { summary?: object },
    report?: JobReport<unknown>,
  ): void {
    const { id, kind, name, directory, ...rest } = { created: new Date().toISOString(), ...item };
    const uniqueName = createNameAllocator({ isTaken: (candidate) => this.isNameTaken(kind, candidate, id) })(
      name,
    );
    this.execute(
      `INSERT INTO items VALUES (?, ?, ?, ?, ?, ?)
       ON CONFLICT (id) DO UPDATE SET json = excluded.json, report = excluded.report`,
      ...[id, kind, uniqueName, directory && toRelativePath(directory), this.json.stringify(rest)],
      report && this.json.stringify(report),
    );
  }

  /** `names` is keyed by item id. The names change at once, so two items can swap theirs. */
  renameItems(names: Map<string, string>): void {
    const kinds = new Map(this.listItems().map(({ id, kind }) => [id, kind]));
    this.runTransaction(() => {
      for (const id of names.keys()) this.execute('UPDATE items SET name = id WHERE id = ?', id);
      for (const [id, name] of names) {
        const kind = kinds.get(id);
        if (kind && this.isNameTaken(kind, name, id))
          throw new InputError(`There is already a ${kind} named “${name}”.`);
        this.execute('UPDATE items SET name = ? WHERE id = ?', name, id);
      }
    });
  }

  /** Replaces the parameters of the job `id` and of its item, whichever exist, and marks the item as modified. */
  updateJobParams(id: string, params: StoredJob['params']): void {
    const json = this.json.stringify(params);
    this.execute('UPDATE jobs SET params = ? WHERE id = ?', json, id);
    this.execute(
      "UPDATE items SET json = json_set(json, '$.params', json(?), '$.modified', ?) WHERE id = ?",
      json,
      new Date().toISOString(),
      id,
    );
  }

  /** Deletes the items and their directories, but never a file that an item only refers to. */
  async deleteItems(ids: string[]): Promise<void> {
    const directories = this.listItems().flatMap(({ id, directory }) =>
      directory && ids.includes(id) ? [directory] : [],
    );
    this.runTransaction(() => {
      for (const id of ids) {
        this.execute('DELETE FROM items WHERE id = ?', id);
        this.execute('DELETE FROM jobs WHERE id = ?', id);
      }
    });
    for (const directory of directories) await discardDirectory(directory);
  }

  /** Returns the job records, newest first. */
  listJobs(): JobRecord[] {
    return this.queryRows('SELECT directory, json FROM jobs ORDER BY rowid DESC').map((row) =>
      this.toJobRecord(row),
    );
  }

  getJob(id: string): StoredJob | undefined {
    const [row] = this.queryRows('SELECT * FROM jobs WHERE id = ?', id);
    return row && { record: this.toJobRecord(row), params: this.json.parse(row.params) };
  }

  private toJobRecord({ json, directory }: Row): JobRecord {
    return {
      ...this.parse(jobRecordSchema, this.json.parse(json), 'jobs'),
      directory: directory ? this.resolveItemDirectory(directory) : undefined,
    };
  }

  addJob({ record: { directory, ...record }, params }: StoredJob): void {
    const values = [
      record.id,
      directory && toRelativePath(directory),
      ...[record, params].map(this.json.stringify),
    ];
    this.execute('REPLACE INTO jobs VALUES (?, ?, ?, ?)', ...values);
  }

  updateJob(record: JobRecord): void {
    const json = this.json.stringify({ ...record, directory: undefined });
    this.execute('UPDATE jobs SET json = ? WHERE id = ?', json, record.id);
  }

  /** Deletes the job record, and its partial output if the job never produced an item. */
  async deleteJob(id: string): Promise<void> {
    const directory = this.getJob(id)?.record.directory;
    this.execute('DELETE FROM jobs WHERE id = ?', id);
    if (directory && !this.listItems().some((item) => item.id === id)) await discardDirectory(directory);
  }

  /** Returns a path that neither exists nor is reserved by a job. */
  allocateDirectory({ kind, name }: OutputItemSpec): string {
    const kindDirectory = join(this.directory, ITEM_DIRECTORIES[kind]);
    const reservedPaths = this.queryRows('SELECT directory FROM jobs WHERE directory NOT NULL').map(
      ({ directory }) => directory!,
    );
    const reservedNames = reservedPaths
      .filter((path) => path.startsWith(ITEM_DIRECTORIES[kind]))
      .map((path) => basename(path));
    return join(
      kindDirectory,
      createFileNameAllocator([...reservedNames, ...listEntryNames(kindDirectory)])(name),
    );
  }

  /**
   * Accepts only a direct child of one of `ITEM_DIRECTORIES`, so that a stored path cannot cause another
   * directory to be deleted.
   */
  private resolveItemDirectory(storedPath: string): string {
    const [kindDirectory, name] = storedPath.split('/');
    const directory = join(this.directory, kindDirectory, name ?? '');
    if (Object.values(ITEM_DIRECTORIES).includes(kindDirectory) && toRelativePath(directory) === storedPath)
      return directory;
    throw createCorruptFileError(join(this.directory, PROJECT_FILE));
  }

  getState(): ProjectState {
    const documents = this.queryRows('SELECT name, json FROM documents');
    return {
      directory: this.directory,
      name: this.getProperty('name'),
      items: this.listItems(),
      jobs: this.listJobs(),
      documents: Object.fromEntries(documents.map(({ name, json }) => [name, this.json.parse(json)])),
      moves: Object.fromEntries(this.getProperty('moves')),
    };
  }

  /** Removes the temporary files of killed processes. */
  async removeStaleFiles(): Promise<void> {
    const entries = globSync([...Object.values(ITEM_DIRECTORIES), `${ITEM_DIRECTORIES.run}/*`], {
      cwd: this.directory,
      withFileTypes: true,
    });
    const directories = entries.filter((entry) => entry.isDirectory());
    for (const { parentPath, name } of directories) await removeStaleTemporaryFiles(join(parentPath, name));
  }

  /**
   * Deletes the files that Metamer created. Other files in the project directory are kept, along with that
   * directory.
   */
  async destroy(): Promise<void> {
    await this.removeStaleFiles();
    await this.deleteItems(this.listItems().map(({ id }) => id));
    for (const { id } of this.listJobs()) await this.deleteJob(id);
    this.close();
    await removePath(join(this.directory, PROJECT_FILE));
    for (const name of [...Object.values(ITEM_DIRECTORIES), '']) {
      const directory = join(this.directory, name);
      if (existsSync(directory) && readdirSync(directory).length === 0) await rmdir(directory);
    }
  }
}

const listEntryNames = (directory: string) => (existsSync(directory) ? readdirSync(directory) : []);

const toRelativePath = (directory: string) => `${basename(join(directory, '..'))}/${basename(directory)}`;
