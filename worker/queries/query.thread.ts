import { parseParams } from '../contract/jobs/job.ts';
import { serveApi } from '../runtime/threads.ts';
import { findPathParameters, type PathParameter } from '../contract/common/paths.ts';
import { loadQueryHandler } from './registry.ts';

export interface PathAuthorizer {
  /** Throws unless the renderer may access all of `paths`. */
  check(paths: PathParameter[]): void;
}

const api = {
  async executeQuery(name: string, params: unknown): Promise<unknown> {
    const handler = await loadQueryHandler(name);
    const parsed = parseParams(handler.query.params, params);
    await authorizer.check(findPathParameters(handler.query.params, parsed));
    return handler.handle(parsed);
  },
};

export type QueryApi = typeof api;
const authorizer = serveApi<PathAuthorizer>(api);
