import { estimateBuild, estimateClassify } from '../../methods/cometa/estimate.ts';
import { buildForecastQuery, classifyForecastQuery } from '../../contract/queries/estimates.ts';
import { resolveResources } from '../../runtime/context.ts';
import { readClassifier } from '../../classifier/stored-classifier.ts';
import { getFreeBytes } from '../../storage/disk.ts';
import { defineQueryHandler } from '../handler.ts';

export default [
  defineQueryHandler(buildForecastQuery, (params) => ({
    ...estimateBuild(params, resolveResources(params)),
    free: getFreeBytes(params.project),
  })),
  defineQueryHandler(classifyForecastQuery, (params) => ({
    ...estimateClassify(
      readClassifier(params.classifier),
      params,
      resolveResources(params),
      params.hostClassifier === undefined ? undefined : readClassifier(params.hostClassifier),
    ),
    free: getFreeBytes(params.project),
  })),
];
