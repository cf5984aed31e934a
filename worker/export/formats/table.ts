import { generateTaxonCells } from '../../figures/study/tables.ts';
import { buildTaxonTable } from '../../study/taxon-table.ts';
import { formatTableChunks, type FileFormat } from '../format.ts';

export default (function* writeTable(study, settings) {
  const table = buildTaxonTable(study, settings, settings.sampleData);
  yield* formatTableChunks(generateTaxonCells(table, settings.values), settings);
} satisfies FileFormat);
