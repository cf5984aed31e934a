import type * as z from 'zod';
import type { Query } from '../contract/queries/query.ts';

export interface QueryHandler {
  query: Query;
  handle(params: unknown): unknown;
}

/**
 * Pairs `query` with its implementation. Each module in areas/ exports a list of handlers and runs in its own
 * thread.
 */
export function defineQueryHandler<Schema extends z.ZodType, Result>(
  query: Query<Schema, Result>,
  handle: (params: z.output<Schema>) => NoInfer<Result> | Promise<NoInfer<Result>>,
): QueryHandler {
  return { query, handle };
}
