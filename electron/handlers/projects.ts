import { join } from 'node:path';
import { dialog } from 'electron';
import { InputError } from '../../worker/contract/common/failure.ts';
import { populateExample } from '../../worker/project/example.ts';
import { Project } from '../../worker/project/project.ts';
import { getPreferences, getProjectsDirectory, updatePreferences } from '../preferences.ts';
import type { Workbench } from '../workbench.ts';
import type { Handlers } from './handlers.ts';
import { containsProject } from '../recent-projects.ts';
import { ANALYSIS_DOCUMENT } from '../../worker/contract/jobs/plan-analysis.ts';

function requireRecentProject(directory: string): string {
  if (getPreferences().recent.some((entry) => entry.directory === directory)) return directory;
  throw new InputError('this directory is not in the list of recent projects.', { file: directory });
}

const EXAMPLE_NAME = 'Example (simulated reads)';

/** Returns the directory of the example project, if it has been created and still exists. */
function findExample(): string | undefined {
  const recent = getPreferences().recent.filter(({ name }) => name === EXAMPLE_NAME);
  return [...recent.map(({ directory }) => directory), join(getProjectsDirectory(), EXAMPLE_NAME)].find(
    containsProject,
  );
}

export function createProjectHandlers(workbench: Workbench) {
  const isOpen = (directory: string) => workbench.session?.project.directory === directory;

  async function chooseProject(): Promise<string | undefined> {
    const { filePaths } = await dialog.showOpenDialog(workbench.window, {
      title: 'Open a project’s directory',
      defaultPath: getProjectsDirectory(),
      properties: ['openDirectory'],
    });
    return filePaths[0];
  }

  function removeRecentProject(directory: string): void {
    updatePreferences({ recent: getPreferences().recent.filter((entry) => entry.directory !== directory) });
    workbench.publishState();
  }

  return {
    createProject: ({ name, parent }) =>
      workbench.open(() => Project.create(parent ?? getProjectsDirectory(), name)),
    async createProjectFromInputs({ name, paths }) {
      await workbench.open(async () => {
        if (paths.length === 1 && containsProject(paths[0])) return new Project(paths[0]);
        const project = await Project.create(getProjectsDirectory(), name);
        project.setProperty('chosen', paths);
        project.saveDocument(ANALYSIS_DOCUMENT, { paths });
        return project;
      });
    },
    async openProject({ directory }) {
      const selectedDirectory = directory ? requireRecentProject(directory) : await chooseProject();
      if (selectedDirectory && !isOpen(selectedDirectory))
        await workbench.open(() => new Project(selectedDirectory));
    },
    async openExample() {
      const directory = findExample();
      if (!directory) await workbench.open(() => Project.create(getProjectsDirectory(), EXAMPLE_NAME));
      else if (!isOpen(directory)) await workbench.open(() => new Project(directory));
      const { project, jobs } = workbench.activeSession;
      if (!jobs.isBusy) await populateExample(project, jobs);
    },
    async closeProject() {
      await workbench.confirmStop();
      await workbench.close();
      workbench.publishState();
    },
    renameProject({ directory, name }) {
      const project = isOpen(directory)
        ? workbench.activeSession.project
        : new Project(requireRecentProject(directory));
      try {
        project.setProperty('name', name);
      } finally {
        if (!isOpen(directory)) project.close();
      }
      const { recent } = getPreferences();
      updatePreferences({
        recent: recent.map((entry) => (entry.directory === directory ? { ...entry, name } : entry)),
      });
      workbench.publishState();
    },
    forgetProject: ({ directory }) => removeRecentProject(directory),
    async deleteProject({ directory }) {
      if (isOpen(directory)) {
        await workbench.confirmStop();
        await workbench.close();
        workbench.publishState();
      }
      const project = new Project(requireRecentProject(directory));
      await project.destroy().finally(() => project.close());
      removeRecentProject(directory);
    },
  } satisfies Partial<Handlers>;
}
