import { resolveResources, type JobContext } from '../runtime/context.ts';
import { serveApi } from '../runtime/threads.ts';
import { limitGarbage, startBudget } from '../runtime/memory.ts';
import { loadJobHandler } from './registry.ts';

export interface RunnerApi {
  progress(fraction: number, stage: string): void;
  warn(message: string): void;
  emit(event: unknown): void;
  registerCleanup(path: string): void;
}

const PROGRESS_INTERVAL_MS = 100;

const api = {
  preload: async (kind: string) => void (await loadJobHandler(kind)),
  async run(kind: string, params: object): Promise<unknown> {
    let lastReport = { time: 0, stage: '' };
    const context: JobContext<unknown> = {
      ...resolveResources(params),
      progress(fraction, stage) {
        limitGarbage();
        const time = performance.now();
        if (stage === lastReport.stage && time - lastReport.time < PROGRESS_INTERVAL_MS) return;
        lastReport = { time, stage };
        void runner.progress.asEvent(fraction, stage);
      },
      warn: runner.warn.asEvent,
      emit: runner.emit.asEvent,
      registerCleanup: runner.registerCleanup.asEvent,
    };
    startBudget(context);
    return (await loadJobHandler(kind))(params, context);
  },
};

export type JobApi = typeof api;
const runner = serveApi<RunnerApi>(api);
