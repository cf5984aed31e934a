import { existsSync, readFileSync, renameSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { app } from 'electron';
import * as z from 'zod';
import { settingsSchema } from '../worker/contract/common/app.ts';
import { toFailure } from '../worker/contract/common/failure.ts';
import { logFailure } from './log.ts';
import { FORMAT_VERSION } from '../worker/storage/format.ts';
import { migrateValue } from '../worker/storage/migrations.ts';

const preferencesSchema = z.object({
  settings: settingsSchema.prefault({}),
  recent: z
    .array(
      z.object({ id: z.string().optional(), directory: z.string(), name: z.string(), opened: z.string() }),
    )
    .default([]),
  window: z
    .object({ width: z.int(), height: z.int(), maximized: z.boolean() })
    .default({ width: 1360, height: 860, maximized: false }),
  /** The directory of the most recent file dialog. */
  lastDirectory: z.string().optional(),
});
type Preferences = z.output<typeof preferencesSchema>;

export const getProjectsDirectory = () => join(app.getPath('documents'), 'Metamer');

const getPreferencesPath = () => join(app.getPath('userData'), 'preferences.json');
let cachedPreferences: Preferences | undefined;

function readPreferences(): Preferences {
  const path = getPreferencesPath();
  // Format 1 had no version field.
  const stored = { version: 1, ...(existsSync(path) && JSON.parse(readFileSync(path, 'utf8'))) };
  return preferencesSchema.parse(migrateValue('preferences', stored, stored.version));
}

/**
 * Returns the preferences persisted between launches. An unreadable file is logged and replaced by defaults.
 */
export function getPreferences(): Preferences {
  try {
    cachedPreferences ??= readPreferences();
  } catch (error) {
    logFailure('Reading preferences', toFailure(error));
    cachedPreferences = preferencesSchema.parse({});
  }
  return cachedPreferences;
}

export function updatePreferences(changes: Partial<Preferences>): void {
  cachedPreferences = { ...getPreferences(), ...changes };
  try {
    writeFileSync(
      `${getPreferencesPath()}.new`,
      JSON.stringify({ version: FORMAT_VERSION, ...cachedPreferences }, null, 2),
    );
    renameSync(`${getPreferencesPath()}.new`, getPreferencesPath());
  } catch (error) {
    logFailure('Saving preferences', toFailure(error));
  }
}
