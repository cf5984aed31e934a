import type { JobContext, ProgressCallback } from '../runtime/context.ts';
import type { Resources } from '../runtime/memory.ts';
import { serveApi } from '../runtime/threads.ts';
import { searchHostReads, type HostSearch } from './host-search.ts';

const api = {
  searchHostReads(hostDirectory: string, searches: HostSearch[], resources: Resources) {
    const context: JobContext = {
      ...resources,
      progress: parent.progress.asEvent,
      warn() {},
      emit() {},
      registerCleanup() {},
    };
    return searchHostReads(hostDirectory, searches, context);
  },
};

export type HostSearchApi = typeof api;
const parent = serveApi<{ progress: ProgressCallback }>(api);
