import { basesQuery, lostFilesQuery, readsQuery, runsQuery } from '../../contract/queries/study.ts';
import { inputExists } from '../../io/inputs.ts';
import { compareRuns } from '../../study/compare-runs.ts';
import { readPage } from '../../study/select-reads.ts';
import { readRecordSequences } from '../../study/source-reads.ts';
import { getSampleByName } from '../../study/study.ts';
import { defineQueryHandler } from '../handler.ts';
import { readRun } from '../run-cache.ts';
import { readRunAtRank, readSelection } from '../study-cache.ts';

export default [
  defineQueryHandler(runsQuery, (request) => {
    const { study } = readSelection(request);
    const selectedNames = new Set(request.sample ? [request.sample] : study.samples.map(({ name }) => name));
    const omittedNames = new Set(readRun(request.directory).samples.map(({ name }) => name)).difference(
      selectedNames,
    );
    const [first, second] = [request.directory, request.other].map((directory) =>
      readRun(directory).samples.flatMap(({ name, result }) => (omittedNames.has(name) ? [] : result)),
    );
    return compareRuns(first, second, request);
  }),
  defineQueryHandler(readsQuery, (request) => {
    const study = readRunAtRank(request);
    return readPage(study, getSampleByName(study, request.sample), request, request);
  }),
  defineQueryHandler(lostFilesQuery, ({ directory, sample, moves }) => {
    const files = getSampleByName(readRun(directory), sample).result.info.lanes?.flat() ?? [];
    return files
      .map(({ path }) => moves.find(({ from }) => from === path)?.to ?? path)
      .filter((path) => !inputExists(path));
  }),
  defineQueryHandler(basesQuery, ({ directory, sample, record, id, moved }) =>
    readRecordSequences(getSampleByName(readRun(directory), sample), moved, record, id),
  ),
];
