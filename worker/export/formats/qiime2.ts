import { CONFIDENCE_METRIC_TITLES } from '../../contract/data/result.ts';
import { formatRawTsvLine } from '../../io/delimited.ts';
import { buildFeatures, createLineageFormatter } from '../features.ts';
import type { FileFormat } from '../format.ts';

export default (function* writeQiime2(study, settings) {
  const features = buildFeatures(study, settings);
  const formatLineage = createLineageFormatter(study.taxonomy, settings.rank, 'd');
  const measures = new Set(
    study.samples.map(({ result }) => CONFIDENCE_METRIC_TITLES[result.info.confidenceMetric.measure]),
  );
  const hasConfidence = features[0]?.confidence !== undefined && measures.size === 1;
  const lines = features.map(({ id, taxon, confidence }) => {
    const levels = formatLineage(taxon);
    const assignedLevels = levels.slice(0, levels.findLastIndex((level) => !/^\w__$/.test(level)) + 1);
    return formatRawTsvLine(
      id,
      assignedLevels.join('; ') || 'Unassigned',
      ...(hasConfidence ? [confidence!.toFixed(2)] : []),
    );
  });
  yield formatRawTsvLine('Feature ID', 'Taxon', ...(hasConfidence ? measures : [])) + lines.join('');
} satisfies FileFormat);
