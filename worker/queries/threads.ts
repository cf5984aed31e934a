import { createAbortError } from '../contract/common/failure.ts';
import { startThread, resolveThreadEntry, type Thread } from '../runtime/threads.ts';
import type { PathAuthorizer, QueryApi } from './query.thread.ts';

/**
 * Executes queries in one thread per area, so that a slow query blocks neither the main process nor other
 * areas.
 */
export class QueryThreads {
  private readonly threads = new Map<string, Thread<QueryApi>>();
  private readonly authorizer: PathAuthorizer;

  constructor(authorizer: PathAuthorizer) {
    this.authorizer = authorizer;
  }

  executeQuery(name: string, params: unknown): Promise<unknown> {
    const [area] = name.split('.');
    let thread = this.threads.get(area);
    if (!thread || thread.call.$closed) {
      thread = startThread<QueryApi>(resolveThreadEntry('query', import.meta.url), this.authorizer);
      this.threads.set(area, thread);
    }
    return thread.call.executeQuery(name, params);
  }

  async close(): Promise<void> {
    const reason = createAbortError();
    await Promise.all(this.threads.values().map((thread) => thread.stop(reason)));
  }
}
