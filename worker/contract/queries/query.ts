import type * as z from 'zod';

/** Each area has a module of handlers in worker/queries/registry.ts, and its own thread. */
export type QueryArea =
  | 'classifier'
  | 'cometa'
  | 'comparison'
  | 'confidence'
  | 'estimates'
  | 'locate'
  | 'reads'
  | 'sequences'
  | 'statistics'
  | 'study'
  | 'validation'
  | 'variants';

/** A read-only request from the renderer, such as for the counts of a run. */
export interface Query<Schema extends z.ZodType = z.ZodType, Response = unknown> {
  name: `${QueryArea}.${string}`;
  params: Schema;
  /** Never set at run time: it only carries the type parameter. */
  types?: { answer: Response };
}

export const defineQuery =
  <Response>() =>
  <Schema extends z.ZodType>(name: Query['name'], params: Schema): Query<Schema, Response> => ({
    name,
    params,
  });
