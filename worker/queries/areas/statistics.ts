import {
  differentialQuery,
  diversityQuery,
  ordinationQuery,
  taxonAbundanceQuery,
  type StudyRequest,
} from '../../contract/queries/study.ts';
import { computeDifferentialAbundance, getTaxonAbundance } from '../../study/differential.ts';
import { computeStudyDiversity } from '../../study/diversity.ts';
import { buildDiversityTable, buildFeatureTable } from '../../study/feature-table.ts';
import { computeOrdination } from '../../study/ordination.ts';
import { defineQueryHandler } from '../handler.ts';
import { cacheLastResult } from '../study-cache.ts';

const getDiversityTable = cacheLastResult(({ study }, request) =>
  buildDiversityTable(study, request, request.sampleData),
);

const getDifferential = cacheLastResult(({ study }, request: StudyRequest) => {
  const table = buildFeatureTable(study, request, request.sampleData);
  return { table, result: computeDifferentialAbundance(table) };
});

export default [
  defineQueryHandler(diversityQuery, (request) => computeStudyDiversity(getDiversityTable(request), request)),
  defineQueryHandler(ordinationQuery, (request) => computeOrdination(getDiversityTable(request), request)),
  defineQueryHandler(differentialQuery, ({ contrastName, ...request }) => {
    const { contrasts, ...result } = getDifferential(request).result;
    const contrast = contrasts.find(({ name }) => name === contrastName) ?? contrasts.at(0);
    return { ...result, contrast, contrastNames: contrasts.map(({ name }) => name) };
  }),
  defineQueryHandler(taxonAbundanceQuery, ({ lineage, ...request }) =>
    getTaxonAbundance(getDifferential(request).table, lineage),
  ),
];
