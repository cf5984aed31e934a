/** A validation's numbers as the command line prints them and the app saves them. Measures are fractions. */
import { formatPercent } from '../../contract/common/format.ts';
import type { Run } from '../../contract/data/validation.ts';
import type { Cell } from '../common/figure.ts';

const CONFIGURATION_COLUMNS = ['method', 'encoding', 'k', 'model', 'matchCutoff', 'rank'] as const;
const TAXON_MEASURES = ['accuracy', 'precision', 'recall', 'f1'] as const;
const MEASURES = [...TAXON_MEASURES, 'sensitivity', 'precisionOfClassified', 'classified'] as const;
const STEPS = ['encode', 'train', 'test'] as const;

const toSnakeCase = (name: string) => name.replace(/[A-Z]/g, (letter) => `_${letter.toLowerCase()}`);
const roundMeasure = (value?: number) => (value === undefined ? '' : +value.toFixed(4));
const createHeader = (measures: readonly string[]) =>
  measures.map(toSnakeCase).flatMap((name) => [name, `${name}_sd`]);
const getConfigurationCells = (run: Run) => CONFIGURATION_COLUMNS.map((column) => run[column] ?? '');

type Spread<Name extends string> = Record<Name, number> & { spread: Record<Name, number> };

/** Formats a mean and its standard deviation, such as "95.8% ± 0.4". */
export function formatWithDeviation<Name extends string>(
  scores: Spread<NoInfer<Name>>,
  measure: Name,
): string {
  const spread = scores.spread[measure];
  return `${formatPercent(scores[measure])}${spread ? ` ± ${(100 * spread).toFixed(1)}` : ''}`;
}

function getMeasureCells<Name extends string>(scores: Spread<Name>, measures: readonly Name[]): Cell[] {
  return measures.flatMap((name) => [roundMeasure(scores[name]), roundMeasure(scores.spread[name])]);
}

export function createRunTable(runs: Run[]): Cell[][] {
  return [
    [
      ...CONFIGURATION_COLUMNS.map(toSnakeCase),
      'reads',
      ...createHeader(MEASURES),
      ...STEPS.map((step) => `${step}_seconds`),
      'protocol',
    ],
    ...runs.map((run) => [
      ...getConfigurationCells(run),
      run.reads,
      ...getMeasureCells(run, MEASURES),
      ...STEPS.map((step) => roundMeasure(run.seconds?.[step])),
      run.protocol.summary,
    ]),
  ];
}

/** A row for each taxon of each run that has its breakdown. */
export function createTaxonScoreTable(runs: Run[]): Cell[][] {
  return [
    [
      ...CONFIGURATION_COLUMNS.map(toSnakeCase),
      'lineage',
      'reads',
      ...createHeader(TAXON_MEASURES),
      'protocol',
    ],
    ...runs.flatMap((run) =>
      (run.taxa ?? []).map((taxon) => [
        ...getConfigurationCells(run),
        taxon.lineage,
        taxon.reads,
        ...getMeasureCells(taxon, TAXON_MEASURES),
        run.protocol.summary,
      ]),
    ),
  ];
}
