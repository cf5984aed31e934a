import type { DataTableColumn } from 'naive-ui';
import { METRIC_TITLES, type Metrics } from '../../../worker/contract/data/scores.ts';
import { formatWithDeviation } from '../../../worker/figures/validation/tables.ts';
import { createNumberColumn } from '../../components/columns.ts';

export function createMeasureColumns<
  Name extends keyof Metrics,
  Row extends Record<Name, number> & { spread: Record<Name, number> },
>(measures: readonly Name[]): DataTableColumn<Row>[] {
  return measures.map((measure) => ({
    ...createNumberColumn<Row>(METRIC_TITLES[measure], (row) => row[measure]),
    render: (row: Row) => formatWithDeviation(row, measure),
  }));
}
