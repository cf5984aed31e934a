import type { StudyRequest } from '../contract/queries/study.ts';
import { selectSamples } from '../study/select-samples.ts';
import { resolveRankStudy } from '../study/variants.ts';
import { readRun } from './run-cache.ts';

/** Returns the run, with its variants as leaves if the request is for them. */
export const readRunAtRank = (request: { directory: string } & Parameters<typeof resolveRankStudy>[1]) =>
  resolveRankStudy(readRun(request.directory), request);

/** Returns the run with only the samples that the request selects. */
export const readSelection = (request: StudyRequest) =>
  selectSamples(readRunAtRank(request), request, request.sampleData);

/** Caches the most recent result of `compute`, because paging and tab changes request it again. */
export function cacheLastResult<Request extends StudyRequest, Result>(
  compute: (selection: ReturnType<typeof readSelection>, request: Request) => Result,
): (request: Request) => Result {
  let cached: { run: object; key: string; result: Result } | undefined;
  return (request) => {
    const [run, key] = [readRun(request.directory), JSON.stringify(request)];
    if (cached?.run !== run || cached.key !== key)
      cached = { run, key, result: compute(readSelection(request), request) };
    return cached.result;
  };
}
