import { join } from 'node:path';
import { existsSync } from 'node:fs';
import type { Project } from '../worker/project/project.ts';
import { PROJECT_FILE } from '../worker/project/database.ts';
import { getPreferences, updatePreferences } from './preferences.ts';

const MAX_RECENT_PROJECTS = 20;

export const containsProject = (directory: string) => existsSync(join(directory, PROJECT_FILE));

/** Puts `project` first in the list, in place of its entry from before a move. A copy keeps its own entry. */
export function addRecentProject(project: Project): void {
  const { directory } = project;
  const [id, name] = [project.getProperty('id'), project.getProperty('name')];
  const otherEntries = getPreferences().recent.filter((entry) => {
    // Entries from format version 1 have no id.
    const isSameProject = entry.id ? entry.id === id : entry.name === name;
    return entry.directory !== directory && !(isSameProject && !containsProject(entry.directory));
  });

  const entry = { id, directory, name, opened: new Date().toISOString() };
  updatePreferences({ recent: [entry, ...otherEntries].slice(0, MAX_RECENT_PROJECTS) });
}
