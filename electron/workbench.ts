import { randomUUID } from 'node:crypto';
import { release } from 'node:os';
import { dialog, type BrowserWindow } from 'electron';
import type { AppState } from '../worker/contract/common/app.ts';
import { createAbortError, InputError, toFailure } from '../worker/contract/common/failure.ts';
import type { JobRecord } from '../worker/contract/data/project.ts';
import { STARTER } from '../worker/contract/data/starter.ts';
import { resolvePackagePath, VERSION } from '../worker/package.ts';
import type { Project } from '../worker/project/project.ts';
import { JobQueue } from '../worker/project/queue.ts';
import { QueryThreads } from '../worker/queries/threads.ts';
import { PathPermissions } from './path-permissions.ts';
import { DesktopIntegration } from './desktop-integration.ts';
import { writeLog, logFailure } from './log.ts';
import { synchronizeRuns } from '../worker/project/sample-names.ts';
import { addRecentProject, containsProject } from './recent-projects.ts';
import { getPreferences, getProjectsDirectory } from './preferences.ts';
import { notifyRenderer } from './window.ts';
import { ClassifierLibrary, getLibraryDirectory } from './library.ts';
import { hasNextExampleStep } from '../worker/project/example.ts';

interface ProjectSession {
  project: Project;
  jobs: JobQueue;
  queries: QueryThreads;
}

/**
 * The window and its open project. All state lives in the main process, so the renderer can be reloaded at
 * any time.
 */
export class Workbench {
  readonly window: BrowserWindow;
  permissions = new PathPermissions();
  session?: ProjectSession;
  readonly library = new ClassifierLibrary(() => this.publishState());
  private readonly desktop: DesktopIntegration;
  private isOpening = false;

  constructor(window: BrowserWindow) {
    this.window = window;
    this.desktop = new DesktopIntegration(window);
    window.webContents.on('did-navigate', () => this.session?.jobs.cancelUnlisted());
  }

  get activeSession(): ProjectSession {
    if (!this.session) throw new InputError('Open a project first.');
    return this.session;
  }

  getState(): AppState {
    const { recent, settings } = getPreferences();
    return {
      project: this.session && { ...this.session.project.getState(), jobs: this.session.jobs.listRecords() },
      recent: recent.map((entry) => ({
        ...entry,
        // Accessing a disconnected network drive can block, so existence is checked only for the welcome
        // screen.
        missing: !this.session && !containsProject(entry.directory),
      })),
      settings,
      projectsDirectory: getProjectsDirectory(),
      library: { directory: getLibraryDirectory(), revision: this.library.revision },
      starterFile: resolvePackagePath(STARTER.file),
      version: VERSION,
      system: `${process.platform} ${release()} ${process.arch}, Electron ${process.versions.electron}`,
    };
  }

  publishState(): void {
    notifyRenderer(this.window, { type: 'state', state: this.getState() });
  }

  /**
   * Replaces the open project with the one that `load` returns. If `load` throws, the open project stays
   * open.
   */
  async open(load: () => Project | Promise<Project>): Promise<void> {
    // A double click sends two requests.
    if (this.isOpening) throw createAbortError();
    this.isOpening = true;
    try {
      await this.confirmStop();
      await this.activateProject(await load());
    } finally {
      this.isOpening = false;
    }
  }

  private async activateProject(project: Project): Promise<void> {
    try {
      // A corrupt project throws here, before it is modified.
      project.getState();
      const permissions = new PathPermissions(project, getLibraryDirectory());
      const jobs = this.createJobQueue(project);
      await project.removeStaleFiles();
      await synchronizeRuns(project);
      if (!project.getProperty('id')) project.setProperty('id', randomUUID());
      await this.close();
      this.permissions = permissions;
      this.session = {
        project,
        jobs,
        queries: new QueryThreads({ check: (paths) => permissions.assertAllowed(paths) }),
      };
    } catch (error) {
      project.close();
      throw error;
    }
    addRecentProject(project);
    writeLog(`Opened ${project.directory}`);
    this.publishState();
  }

  private createJobQueue(project: Project): JobQueue {
    return new JobQueue(project, {
      getResources: () => {
        const { threads, memory } = getPreferences().settings;
        return { threads, memory };
      },
      onChange: (record) => this.onJobChange(record),
      onProgress: (id, progress) => {
        this.desktop.showProgress(id, progress.fraction);
        notifyRenderer(this.window, { type: 'progress', id, progress });
      },
      onEvent: (id, event) => notifyRenderer(this.window, { type: 'event', id, event }),
    });
  }

  private onJobChange(record: JobRecord): void {
    writeLog(`Job ${record.kind} ${record.id}: ${record.state}`);
    if (record.failure) logFailure(record.title, record.failure);
    this.desktop.onJobChange(record);
    if (this.session) this.publishState();
    this.shareClassifier(record);
  }

  /** Adds each new classifier to the library, except the example's, which lacks some genera on purpose. */
  private shareClassifier({ id, state, outputItem, directory }: JobRecord): void {
    if (state !== 'done' || outputItem?.kind !== 'classifier' || !directory || hasNextExampleStep(id)) return;
    this.library
      .add({ name: outputItem.name, directory })
      .catch((error: unknown) => logFailure('Adding a classifier to the library', toFailure(error)));
  }

  /** Throws a cancellation unless no job is running, or the user agrees to stop it. */
  async confirmStop(): Promise<void> {
    if (!this.session?.jobs.isBusy) return;
    const { response } = await dialog.showMessageBox(this.window, {
      type: 'question',
      message: 'A job is still running. Stop it?',
      detail: 'Finished work is kept. You can restart the job from Jobs when you next open this project.',
      buttons: ['Keep Working', 'Stop the Job'],
      defaultId: 0,
      cancelId: 0,
    });
    if (response === 0) throw createAbortError();
  }

  async close(): Promise<void> {
    if (!this.session) return;
    const { project, jobs, queries } = this.session;
    this.session = undefined;
    this.permissions = new PathPermissions();
    await Promise.all([jobs.close(), queries.close()]);
    project.close();
  }
}
