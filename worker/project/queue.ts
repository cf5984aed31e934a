import { InputError, toFailure } from '../contract/common/failure.ts';
import type { JobProgress, JobReport } from '../contract/jobs/job.ts';
import { isActive, type JobActivity, type JobRecord, type JobRequest } from '../contract/data/project.ts';
import { findJob } from '../contract/jobs/registry.ts';
import { runJob } from '../jobs/run.ts';
import { appendSampleItems, applyMoves, assertClassifierAvailable } from './runs.ts';
import { type Project, type StoredJob } from './project.ts';
import { discardDirectory } from '../storage/staging.ts';
import { getRequestedSamples } from '../contract/data/files.ts';
import { classifyJob } from '../contract/jobs/classify.ts';
import { prepareRunJob } from './run-job.ts';

interface QueueHost {
  /** Returns the user's thread and memory settings, which apply unless the job's parameters set their own. */
  getResources(): { threads?: number; memory?: string };
  onChange(record: JobRecord): void;
  onProgress(id: string, progress: JobProgress): void;
  onEvent(id: string, event: unknown): void;
}

interface ActiveJob extends JobActivity {
  isListed: boolean;
  controller: AbortController;
  completion: Promise<unknown>;
}

/**
 * Runs a project's jobs and stores their records. Jobs that produce an item run sequentially, since each may
 * use the whole memory budget; previews and exports start immediately.
 */
export class JobQueue {
  private readonly project: Project;
  private readonly host: QueueHost;
  private readonly activeJobs = new Map<string, ActiveJob>();
  /** Final states that could not be stored because the disk was full. */
  private readonly unsavedRecords = new Map<string, JobRecord>();
  private queueTail: Promise<unknown> = Promise.resolve();
  private isClosing = false;

  constructor(project: Project, host: QueueHost) {
    this.project = project;
    this.host = host;
    for (const record of project.listJobs().filter(isActive)) {
      project.updateJob({ ...record, state: 'interrupted' });
    }
  }

  /** Whether a listed job is queued or running. */
  get isBusy(): boolean {
    return this.activeJobs.values().some(({ isListed }) => isListed);
  }

  /** Returns the job records, newest first. */
  listRecords(): JobRecord[] {
    return this.project.listJobs().map((record) => this.unsavedRecords.get(record.id) ?? record);
  }

  getActivity(): Record<string, JobActivity> {
    return Object.fromEntries(
      this.activeJobs.entries().map(([id, { progress, events }]) => [id, { progress, events }]),
    );
  }

  async run({ id, kind, params, title = '', outputItem }: JobRequest): Promise<JobReport<unknown>> {
    if (this.project.getJob(id)) throw new Error('This job has been started before.');
    return this.start(
      { id, kind, title, outputItem, directory: outputItem && this.project.allocateDirectory(outputItem) },
      params,
    );
  }

  /** Returns the job `id`, or its equivalent from the item that it made if the job was cleared from the list. */
  private findStoredJob(id: string): StoredJob | undefined {
    const item = this.project.listItems().find((candidate) => candidate.id === id);
    const stored = this.project.getJob(id);
    if (stored || item?.kind !== 'run') return stored;
    const { job, name, uses, directory, created, params } = item;
    const outputItem = { kind: item.kind, name, uses };
    return {
      record: {
        id,
        kind: job!,
        title: `Update ${name}`,
        outputItem,
        directory,
        state: 'done',
        created,
        notes: [],
      },
      params: params as StoredJob['params'],
    };
  }

  /**
   * Runs the job `id` again, with the current paths of moved files. A classification also takes in the sample
   * items `addedSampleIds`, and classifies only the samples that have no result or have new reads.
   */
  async restart(id: string, addedSampleIds: string[] = []): Promise<JobReport<unknown>> {
    const stored = this.findStoredJob(id);
    const isResumable = stored && (await findJob(stored.record.kind)).isResumable;
    if (!stored || this.activeJobs.has(id))
      throw new InputError('This job cannot be restarted: it is running, or was deleted.');
    const { kind, title, directory, state } = stored.record;
    if (state === 'done' && !isResumable) throw new InputError('This job is already done.');
    const params = applyMoves(stored.params, new Map(this.project.getProperty('moves')));
    let { outputItem } = stored.record;
    if (kind === classifyJob.kind && outputItem) {
      assertClassifierAvailable(this.project, { id, directory: directory!, params }, outputItem.uses);
      params.samples = appendSampleItems(this.project, getRequestedSamples(params), addedSampleIds);
      outputItem = { ...outputItem, uses: [...new Set([...outputItem.uses, ...addedSampleIds])] };
    }
    return this.start({ id, kind, title, outputItem, directory }, params);
  }

  private start(
    job: Omit<JobRecord, 'state' | 'created' | 'notes'>,
    params: StoredJob['params'],
  ): Promise<JobReport<unknown>> {
    const { id, title, outputItem } = job;
    const record: JobRecord = { ...job, state: 'queued', created: new Date().toISOString(), notes: [] };
    const isListed = Boolean(title || outputItem);
    if (isListed) this.project.addJob({ record, params });
    const controller = new AbortController();
    const activeJob: ActiveJob = { isListed, controller, events: [], completion: Promise.resolve() };
    this.activeJobs.set(id, activeJob);
    this.unsavedRecords.delete(id);
    if (isListed) this.host.onChange(record);

    const predecessor = outputItem ? this.queueTail : undefined;
    const cancelled = new Promise((resolve) => controller.signal.addEventListener('abort', resolve));
    const report = Promise.race([predecessor, cancelled]).then(() =>
      this.execute({ record, params }, activeJob),
    );
    activeJob.completion = report.catch(() => {});
    if (outputItem) this.queueTail = Promise.all([predecessor, activeJob.completion]);
    return report;
  }

  private async execute({ record, params }: StoredJob, activeJob: ActiveJob): Promise<JobReport<unknown>> {
    const { id, kind, outputItem, directory } = record;
    const updateRecord = (change: Partial<JobRecord>) => {
      Object.assign(record, change);
      if (activeJob.isListed) this.project.updateJob(record);
    };
    try {
      activeJob.controller.signal.throwIfAborted();
      updateRecord({ state: 'running' });
      if (activeJob.isListed) this.host.onChange(record);
      const job = await findJob(kind);
      // The process may have been killed between renaming the directory and updating the record.
      if (directory && !job.isResumable) await discardDirectory(directory);
      const preparedRun =
        kind === classifyJob.kind && directory
          ? prepareRunJob(this.project, { id, directory, params })
          : undefined;
      params = preparedRun?.params ?? params;
      const resolvedParams = { ...this.host.getResources(), ...params, ...(directory && { out: directory }) };
      const report = await runJob(job, resolvedParams, {
        signal: activeJob.controller.signal,
        onProgress: (progress) => this.host.onProgress(id, (activeJob.progress = progress)),
        onWarning: (text) => {
          updateRecord({ notes: [...record.notes, text] });
          if (activeJob.isListed) this.host.onChange(record);
        },
        onEvent: (event) => {
          activeJob.events.push(event);
          this.host.onEvent(id, event);
        },
      });
      await preparedRun?.finish();
      this.project.runTransaction(() => {
        if (outputItem) this.project.saveItem({ id, ...outputItem, job: kind, directory, params }, report);
        updateRecord({ state: 'done', seconds: report.seconds, notes: report.notes });
      });
      return report;
    } catch (error) {
      const failure = toFailure(error);
      this.unsavedRecords.set(id, record);
      if (failure.kind !== 'cancelled') updateRecord({ state: 'failed', failure });
      else updateRecord({ state: this.isClosing ? 'interrupted' : 'cancelled' });
      this.unsavedRecords.delete(id);
      throw error;
    } finally {
      this.activeJobs.delete(id);
      if (activeJob.isListed) this.host.onChange(record);
    }
  }

  cancel(id: string): void {
    this.activeJobs.get(id)?.controller.abort();
  }

  /** Cancels the jobs that only the renderer tracks. Called when the renderer is reloaded or destroyed. */
  cancelUnlisted(): void {
    for (const { isListed, controller } of this.activeJobs.values()) if (!isListed) controller.abort();
  }

  async dismiss(id: string): Promise<void> {
    if (this.activeJobs.has(id)) throw new InputError('This job is still running. Cancel it first.');
    await this.project.deleteJob(id);
  }

  /** Throws if an active job uses one of the items `ids`. */
  assertUnused(ids: string[]): void {
    const usesItems = ({ id, outputItem }: JobRecord) =>
      [id, ...(outputItem?.uses ?? [])].some((usedId) => ids.includes(usedId));
    const blockingJob = this.listRecords().filter(isActive).find(usesItems);
    if (blockingJob)
      throw new InputError(`The job “${blockingJob.title}” is using this. Wait for it, or cancel it.`);
  }

  /** Cancels every job and records each as interrupted, so that it can be restarted. */
  async close(): Promise<void> {
    this.isClosing = true;
    const activeJobs = [...this.activeJobs.values()];
    for (const { controller } of activeJobs) controller.abort();
    await Promise.all(activeJobs.map(({ completion }) => completion));
  }
}
