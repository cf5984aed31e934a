/** Sortable columns for NDataTable. */
import type { DataTableBaseColumn } from 'naive-ui';
import { formatCount } from '../../worker/contract/common/format.ts';
import { compareNatural } from '../../worker/contract/common/names.ts';

export function createTextColumn<Row>(
  title: string,
  getText: (row: Row) => string,
): DataTableBaseColumn<Row> {
  return { key: title, title, render: getText, sorter: (a, b) => compareNatural(getText(a), getText(b)) };
}

/** A row with no value shows a dash. */
export function createNumberColumn<Row>(
  title: string,
  getValue: (row: Row) => number | undefined,
  format: (value: number) => string = formatCount,
): DataTableBaseColumn<Row> {
  return {
    key: title,
    title,
    align: 'right',
    className: 'number',
    render: (row) => (getValue(row) === undefined ? '–' : format(getValue(row)!)),
    sorter: (a, b) => (getValue(a) ?? -1) - (getValue(b) ?? -1),
  };
}

/** Returns the `pagination` prop for `rows`. Rendering thousands of rows at once would block the UI. */
export const getPagination = (rows: unknown[], pageSize: number) =>
  rows.length > pageSize && { pageSize, simple: true };
