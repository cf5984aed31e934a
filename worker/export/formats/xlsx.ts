import { describeResultSource } from '../../contract/data/result.ts';
import type { Cell } from '../../figures/common/figure.ts';
import { createDiversityCells, generateTaxonCells } from '../../figures/study/tables.ts';
import { VERSION } from '../../package.ts';
import { computeStudyDiversity } from '../../study/diversity.ts';
import { buildDiversityTable } from '../../study/feature-table.ts';
import { resolveThreshold } from '../../study/study.ts';
import { buildTaxonTable } from '../../study/taxon-table.ts';
import { writeWorkbook } from '../../io/workbook-writer.ts';
import type { FileFormat } from '../format.ts';
import { generateProfileCells } from './profile.ts';

export default (function* writeXlsx(study, settings) {
  const table = buildTaxonTable(study, settings, settings.sampleData);
  const diversityTable = buildDiversityTable(study, { ...settings, rank: table.rank }, settings.sampleData);
  const profiledSamples = study.samples.filter(({ result }) => result.profile);
  const joinDistinct = (values: Cell[]) => [...new Set(values)].join('; ');
  const aboutRows = [
    ['Made with', `Metamer ${VERSION}`],
    ['Named by', joinDistinct(study.samples.map(({ result }) => describeResultSource(result.info)))],
    ['Threshold', joinDistinct(study.samples.map((sample) => resolveThreshold(sample, settings.confidence)))],
    ['Rank', table.rank],
    ['Shares are of', table.denominator],
  ];
  yield* writeWorkbook([
    { name: 'Counts', rows: generateTaxonCells(table, 'counts') },
    { name: 'Shares', rows: generateTaxonCells(table, 'shares') },
    {
      name: 'Samples',
      rows: createDiversityCells(computeStudyDiversity(diversityTable, settings), settings.sampleData),
    },
    ...(profiledSamples.length ? [{ name: 'Species', rows: generateProfileCells(profiledSamples) }] : []),
    { name: 'About', rows: aboutRows },
  ]);
} satisfies FileFormat);
