import { getDefaultRank } from '../contract/data/study.ts';
import { buildDiversityTable, type FeatureTable } from '../study/feature-table.ts';
import type { Study } from '../study/study.ts';
import type { FormatSettings } from './format.ts';

/** Builds the table of ASVs where the run has them, unless the settings name a rank. */
export function buildExportedDiversityTable(study: Study, settings: FormatSettings): FeatureTable {
  const rank = settings.rank ?? getDefaultRank(study.taxonomy.rankOrder);
  const features = settings.features ?? (settings.rank ? 'taxa' : undefined);
  return buildDiversityTable(study, { ...settings, rank, features }, settings.sampleData);
}
