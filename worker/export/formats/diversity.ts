import { createDiversityCells } from '../../figures/study/tables.ts';
import { computeStudyDiversity } from '../../study/diversity.ts';
import { buildExportedDiversityTable } from '../diversity-table.ts';
import { formatTable, type FileFormat } from '../format.ts';

export default (function* writeDiversity(study, settings, context) {
  const diversity = computeStudyDiversity(
    { ...buildExportedDiversityTable(study, settings), variables: undefined },
    settings,
  );
  context.warn(diversity.methods);
  yield formatTable(createDiversityCells(diversity, settings.sampleData), settings);
} satisfies FileFormat);
