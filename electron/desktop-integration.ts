import { Notification, powerSaveBlocker, type BrowserWindow } from 'electron';
import { isActive, type JobRecord } from '../worker/contract/data/project.ts';
import { writeLog } from './log.ts';

const LONG_JOB_MS = 20_000;
const PROGRESS_BAR_HIDDEN = -1;

/**
 * Reflects jobs in the operating system: taskbar progress, a power save blocker, and a notification when a
 * long job ends.
 */
export class DesktopIntegration {
  private readonly window: BrowserWindow;
  /** The listed jobs that are queued or running, oldest first. */
  private readonly activeJobs = new Map<string, JobRecord['state']>();
  private powerSaveBlockerId?: number;
  /** Retained because a garbage-collected notification no longer emits click events. */
  private notification?: Notification;

  constructor(window: BrowserWindow) {
    this.window = window;
  }

  /**
   * A preview or an export may run concurrently with a long job, so the progress bar tracks the oldest
   * running job.
   */
  showProgress(id: string, fraction: number): void {
    const [oldestRunningId] = this.activeJobs.entries().find(([, state]) => state === 'running') ?? [];
    if (id === oldestRunningId) this.setProgressBar(fraction);
  }

  onJobChange(record: JobRecord): void {
    if (isActive(record)) this.activeJobs.set(record.id, record.state);
    else this.activeJobs.delete(record.id);
    if (this.activeJobs.size) {
      this.powerSaveBlockerId ??= powerSaveBlocker.start('prevent-app-suspension');
    } else if (this.powerSaveBlockerId !== undefined) {
      this.setProgressBar(PROGRESS_BAR_HIDDEN);
      powerSaveBlocker.stop(this.powerSaveBlockerId);
      this.powerSaveBlockerId = undefined;
    }
    this.notifyCompletion(record);
  }

  private setProgressBar(fraction: number): void {
    if (!this.window.isDestroyed()) this.window.setProgressBar(fraction);
  }

  private notifyCompletion({ title, state, created }: JobRecord): void {
    if (state !== 'done' && state !== 'failed') return;
    if (Date.now() - Date.parse(created) < LONG_JOB_MS || this.window.isFocused()) return;
    this.notification = new Notification({ title: state === 'done' ? 'Finished' : 'Failed', body: title });
    // macOS rejects the notifications of an unsigned app. The Dock icon or taskbar button signals instead.
    this.notification.on('failed', (_, error) => {
      writeLog(`Notification failed: ${error}`);
      if (this.window.isDestroyed()) return;
      this.window.flashFrame(true);
      this.window.once('focus', () => this.window.flashFrame(false));
    });
    this.notification.on('click', () => this.window.show()).show();
  }
}
