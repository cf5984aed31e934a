import { InputError } from '../../contract/common/failure.ts';
import { createTestCells } from '../../figures/study/tables.ts';
import { computeStudyDiversity } from '../../study/diversity.ts';
import { computeOrdination } from '../../study/ordination.ts';
import { buildExportedDiversityTable } from '../diversity-table.ts';
import { formatTable, type FileFormat } from '../format.ts';

export default (function* writeGroupTests(study, settings, context) {
  const table = buildExportedDiversityTable(study, settings);
  const analyses = [computeStudyDiversity(table, settings), computeOrdination(table, settings)];
  const tests = analyses.flatMap((analysis) => analysis.tests);
  const notes = [...new Set(analyses.flatMap((analysis) => analysis.notes))];
  if (tests.length === 0) throw new InputError(notes.join(' '));
  for (const note of [...notes, ...analyses.map(({ methods }) => methods)]) context.warn(note);
  yield formatTable(createTestCells(tests), settings);
} satisfies FileFormat);
