import { qualityProfilesQuery, runQuery } from '../../contract/queries/results.ts';
import {
  abridgedQuery,
  flowQuery,
  metadataQuery,
  selectionQuery,
  tablePageQuery,
  type StudyRequest,
} from '../../contract/queries/study.ts';
import { buildSankeyFlow } from '../../study/flow.ts';
import { readMetadataOrQuestion } from '../../study/metadata.ts';
import { getStudyProfile } from '../../study/profiles.ts';
import { getSampleByName } from '../../study/study.ts';
import { abridgeTable, describeExclusions, getTablePage } from '../../study/table-views.ts';
import { buildTaxonTable } from '../../study/taxon-table.ts';
import { defineQueryHandler } from '../handler.ts';
import { readRun } from '../run-cache.ts';
import { cacheLastResult, readRunAtRank, readSelection } from '../study-cache.ts';

const getTaxonTable = cacheLastResult(({ study }, request: StudyRequest & { only?: string }) => {
  const samples = request.only === undefined ? study.samples : [getSampleByName(study, request.only)];
  return buildTaxonTable({ ...study, samples }, request, request.sampleData);
});

export default [
  defineQueryHandler(runQuery, (request) => {
    const { failures } = readRun(request.directory);
    const { taxonomy, samples } = readRunAtRank(request);
    const results = samples.map((sample) => {
      const { name, histogram, result } = sample;
      const { info } = result;
      const profile = getStudyProfile(sample);
      for (const verdict of profile?.species ?? []) verdict.genome = undefined;
      return {
        directory: result.directory,
        info: info.qc
          ? { ...info, sample: name, qc: { ...info.qc, qualities: [] } }
          : { ...info, sample: name },
        taxonomy,
        histogram,
        profile,
      };
    });
    return { results, failures };
  }),
  defineQueryHandler(qualityProfilesQuery, ({ directory }) =>
    Object.fromEntries(
      readRun(directory).samples.map(({ result }) => [
        result.directory,
        JSON.stringify(result.info.qc?.qualities ?? []),
      ]),
    ),
  ),
  defineQueryHandler(abridgedQuery, (request) => abridgeTable(getTaxonTable(request))),
  defineQueryHandler(tablePageQuery, ({ view, ...request }) => getTablePage(getTaxonTable(request), view)),
  defineQueryHandler(selectionQuery, (request) => {
    const { study, notes } = readSelection(request);
    return {
      samples: study.samples.map(({ name }) => name),
      notes: [
        ...notes,
        ...describeExclusions(study, request),
        ...(request.abundance === 'cells'
          ? ['Composition charts and the table show cells; the Sankey and the statistics use reads.']
          : []),
      ],
    };
  }),
  defineQueryHandler(flowQuery, (request) => {
    const { study } = readSelection(request);
    return buildSankeyFlow(study, getSampleByName(readRunAtRank(request), request.sample), request);
  }),
  defineQueryHandler(metadataQuery, ({ file, samples, idColumn }) =>
    readMetadataOrQuestion(file, samples, idColumn),
  ),
];
