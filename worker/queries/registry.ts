import type { QueryArea } from '../contract/queries/query.ts';
import type { QueryHandler } from './handler.ts';

const QUERY_AREAS: Record<QueryArea, () => Promise<{ default: QueryHandler[] }>> = {
  classifier: () => import('./areas/classifier.ts'),
  cometa: () => import('./areas/cometa.ts'),
  comparison: () => import('./areas/comparison.ts'),
  confidence: () => import('./areas/confidence.ts'),
  estimates: () => import('./areas/estimates.ts'),
  locate: () => import('./areas/locate.ts'),
  reads: () => import('./areas/reads.ts'),
  sequences: () => import('./areas/sequences.ts'),
  statistics: () => import('./areas/statistics.ts'),
  study: () => import('./areas/study.ts'),
  validation: () => import('./areas/validation.ts'),
  variants: () => import('./areas/variants.ts'),
};

const isQueryArea = (area: string): area is QueryArea => Object.hasOwn(QUERY_AREAS, area);

/** Imports only the area of `name`, which has the form `<area>.<query>`. */
export async function loadQueryHandler(name: string): Promise<QueryHandler> {
  const [area] = name.split('.');
  const handlers = isQueryArea(area) ? (await QUERY_AREAS[area]()).default : [];
  const handler = handlers.find(({ query }) => query.name === name);
  if (!handler) throw new Error(`No handler is registered for the query "${name}".`);
  return handler;
}
