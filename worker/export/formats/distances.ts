import { computeSampleDistances, describeDistance } from '../../study/sample-distances.ts';
import { buildExportedDiversityTable } from '../diversity-table.ts';
import { formatTable, type FileFormat } from '../format.ts';

export default (function* writeDistances(study, settings, context) {
  const table = buildExportedDiversityTable(study, settings);
  const { columns, matrix, depth, notes } = computeSampleDistances(table, settings);
  for (const note of [...notes, `Values are ${describeDistance(settings.distance, table.rank, depth)}.`])
    context.warn(note);
  const { size, values } = matrix;
  const names = columns.map((column) => table.samples[column].name);
  yield formatTable([['sample', ...names]], settings);
  for (const [row, name] of names.entries())
    yield formatTable([[name, ...values.subarray(row * size, (row + 1) * size)]], settings);
} satisfies FileFormat);
