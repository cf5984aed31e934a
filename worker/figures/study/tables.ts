/** A study's tables, as they are saved. */
import { getTypedRows } from '../../contract/data/metadata-types.ts';
import { divideOrZero } from '../../contract/common/format.ts';
import type { Metadata } from '../../contract/data/metadata.ts';
import {
  formatEstimate,
  formatPValue,
  type Contrast,
  type HypothesisTest,
  type StudyDiversity,
} from '../../contract/data/statistics.ts';
import type { TaxonTable } from '../../contract/data/study.ts';
import { getSavedName } from '../../contract/data/variants.ts';
import type { Cell } from '../common/figure.ts';

/** Eight decimal digits resolve one read in a hundred million. */
const roundFraction = (value: number) => Math.round(value * 1e8) / 1e8;

/** Counts sum to each sample's reads. Fractions sum to 1, and the first heading names their denominator. */
export function* generateTaxonCells(
  { samples, rows, denominator, isCells }: TaxonTable,
  values: 'counts' | 'shares',
): Generator<Cell[]> {
  const asFractions = values === 'shares';
  const hasControls = samples.some((sample) => sample.control);
  const hasFlags = rows.some(({ flag }) => flag);
  yield [
    asFractions
      ? `taxon (share of ${denominator})`
      : isCells
        ? 'taxon (reads corrected for genome length)'
        : 'taxon',
    'rank',
    'lineage',
    ...(hasControls ? ['reads_in_controls', 'likely_contaminant'] : []),
    ...(hasFlags ? ['flag'] : []),
    ...samples.map(({ name }) => name),
  ];
  for (const row of rows) {
    if (asFractions && !row.isInDenominator) continue;
    yield [
      getSavedName(row),
      row.rank,
      row.lineage,
      ...(hasControls ? [row.controlReads, row.contaminant ? 'yes' : 'no'] : []),
      ...(hasFlags ? [row.flag ?? ''] : []),
      ...samples.map(({ total }, columnIndex) =>
        asFractions ? roundFraction(divideOrZero(row.counts[columnIndex], total)) : row.counts[columnIndex],
      ),
    ];
  }
}

export const createTaxonCells = (table: TaxonTable, values: 'counts' | 'shares') => [
  ...generateTaxonCells(table, values),
];

export function createDiversityCells(
  { samples, indices, rank, depth }: StudyDiversity,
  metadata: Metadata,
): Cell[][] {
  const { columns } = metadata;
  const values = getTypedRows(metadata);
  const header = ['sample', ...columns, 'control', 'reads', 'rank', 'reads_used', 'depth', ...indices];
  const body = samples.map((sample) => [
    sample.name,
    ...columns.map((_, columnIndex) => values.get(sample.name)?.[columnIndex] ?? ''),
    sample.control ? 'yes' : 'no',
    sample.reads,
    rank,
    sample.featureReads,
    depth || sample.featureReads,
    ...indices.map((index) => (sample[index] === undefined ? '' : roundFraction(sample[index]))),
  ]);
  return [header, ...body];
}

export function createTestCells(tests: HypothesisTest[]): Cell[][] {
  return [
    [
      'measure',
      'test',
      'term',
      'n',
      'statistic_name',
      'statistic',
      'effect_size_name',
      'effect_size',
      'p',
      'q',
    ],
    ...tests.map(({ measure, method, term, n, statistic, effectSize, p, q }) => [
      measure,
      method,
      term,
      n,
      statistic.name,
      statistic.value,
      effectSize.name,
      effectSize.value,
      p,
      q ?? '',
    ]),
  ];
}

/** Like `createTestCells`, rounded for reading. */
export function createTestSummaryCells(tests: HypothesisTest[]): Cell[][] {
  const hasPairs = tests.some(({ q }) => q !== undefined);
  return [
    ['Measure', 'Test', 'Term', 'n', 'Statistic', 'Effect size', 'p', ...(hasPairs ? ['q'] : [])],
    ...tests.map(({ measure, method, term, n, statistic, effectSize, p, q }) => [
      measure,
      method,
      term,
      n,
      formatEstimate(statistic),
      formatEstimate(effectSize),
      formatPValue(p),
      ...(hasPairs ? [q === undefined ? '' : formatPValue(q)] : []),
    ]),
  ];
}

export function createEffectCells(contrasts: Contrast[]): Cell[][] {
  return [
    [
      'taxon',
      'lineage',
      'contrast',
      'log2_fold_change',
      'standard_error',
      'p',
      'q',
      'mean_relative_abundance',
      'prevalence',
    ],
    ...contrasts.flatMap(({ name, effects }) =>
      effects.map(({ label, lineage, log2FoldChange, standardError, p, q, meanFraction, prevalence }) => [
        label,
        lineage,
        name,
        log2FoldChange,
        standardError,
        p,
        q,
        roundFraction(meanFraction),
        roundFraction(prevalence),
      ]),
    ),
  ];
}
