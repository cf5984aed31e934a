import { InputError } from '../../contract/common/failure.ts';
import { getDefaultRank } from '../../contract/data/study.ts';
import { createEffectCells } from '../../figures/study/tables.ts';
import { computeDifferentialAbundance } from '../../study/differential.ts';
import { buildFeatureTable } from '../../study/feature-table.ts';
import { formatTable, type FileFormat } from '../format.ts';

export default (function* writeDifferential(study, settings, context) {
  const rank = settings.rank ?? getDefaultRank(study.taxonomy.rankOrder);
  const table = buildFeatureTable(study, { ...settings, rank }, settings.sampleData);
  const { contrasts, notes, methods } = computeDifferentialAbundance(table);
  if (contrasts.length === 0) throw new InputError(notes.join(' '));
  for (const note of [...notes, methods]) context.warn(note);
  yield formatTable(createEffectCells(contrasts), settings);
} satisfies FileFormat);
