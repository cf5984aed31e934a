import { formatCount, formatPercent, divideOrZero } from '../../contract/common/format.ts';
import {
  getCountTitle,
  MAX_PLOTTED_TAXA,
  countSourceRows,
  type TaxonTable,
} from '../../contract/data/study.ts';
import { formatTooltip, type Figure, type Plot } from '../common/figure.ts';
import { groupSamples } from '../common/sample-groups.ts';
import { createTaxonCells } from './tables.ts';
import type { Theme } from '../common/theme.ts';
import { COLUMN_FONT_SIZE, measureRowLabels, splitColumns } from '../layout/axes.ts';

/** Above this column count, cells have no border. */
const DENSE_COLUMN_COUNT = 60;
const ROW_FONT_SIZE = 11;
const PAGE_MARGINS = 26;
const ROW_HEIGHT = 15;
/** Colour follows log10 of the relative abundance, from this value up to 0. */
const MIN_LOG_FRACTION = -4;
const GAP_COLUMN = -1;

/** A datum is `[slot, row of the table, shade]`. */
export function createTaxonHeatmap(table: TaxonTable, theme: Theme): Figure {
  const { samples, groupBy } = table;
  const taxonRows = table.rows.filter((row) => row.kind === 'taxon');
  const rows = taxonRows.slice(0, MAX_PLOTTED_TAXA);
  const groups = groupSamples(
    samples.map((sample, column) => ({ ...sample, column })),
    groupBy,
    theme,
  );
  // An empty column separates adjacent groups.
  const slots = groups.flatMap(({ name, members }, group) => [
    ...(group ? [{ column: GAP_COLUMN, heading: '' }] : []),
    ...members.map(({ column }) => ({ column, heading: name })),
  ]);
  const getFraction = (row: number, column: number) =>
    divideOrZero(rows[row].counts[column], samples[column].total);
  const rowLabels = rows.map(({ label, contaminant }) => (contaminant ? `${label} *` : label));
  const baseAxis = { type: 'category', axisLine: { show: false } } as const;

  const createPlot = (visibleSlots: typeof slots, showsScale: boolean): Plot => ({
    height: 50 + ROW_HEIGHT * Math.max(rows.length, 8),
    columnGroups: groups.length > 1 ? visibleSlots.map(({ heading }) => heading) : undefined,
    option: {
      grid: { left: 8, right: 74, top: 4, bottom: 8, outerBoundsMode: 'same' },
      xAxis: {
        ...baseAxis,
        // Sample labels are at the top, because the figure is taller than a small window.
        position: 'top',
        data: visibleSlots.map(({ column }) => samples[column]?.name ?? ''),
        axisLabel: { fontSize: COLUMN_FONT_SIZE },
      },
      yAxis: {
        ...baseAxis,
        inverse: true,
        data: rowLabels,
        axisLabel: { fontSize: ROW_FONT_SIZE, color: theme.text },
      },
      visualMap: {
        show: showsScale,
        seriesIndex: 0,
        min: MIN_LOG_FRACTION,
        max: 0,
        right: 8,
        top: 'middle',
        itemWidth: 12,
        text: ['100%', '0.01%'],
        hoverLink: false,
        inRange: { color: theme.ramp },
      },
      tooltip: {
        formatter(point) {
          const [x, y] = (point as { value: number[] }).value;
          const [{ column }, row] = [visibleSlots[x], rows[y]];
          return formatTooltip(
            row.label,
            samples[column].name,
            [getCountTitle(table), formatCount(row.counts[column])],
            ['Relative abundance', formatPercent(getFraction(y, column), 2)],
            ...(row.controlReads ? [`${formatCount(row.controlReads)} in the controls`] : []),
          );
        },
      },
      series: [
        {
          type: 'heatmap',
          data: visibleSlots.flatMap(({ column }, x) =>
            rows.flatMap((row, y) =>
              row.counts[column]
                ? [[x, y, Math.max(MIN_LOG_FRACTION, Math.log10(getFraction(y, column)))]]
                : [],
            ),
          ),
          progressive: 0,
          itemStyle:
            visibleSlots.length > DENSE_COLUMN_COUNT ? {} : { borderColor: theme.surface, borderWidth: 1 },
        },
      ],
    },
  });

  return {
    title: `Heatmap by ${table.rank}`,
    caption:
      `${rows.length < taxonRows.length ? `The ${rows.length} most abundant of ${formatCount(countSourceRows(taxonRows))} taxa` : 'Each taxon'}, ` +
      `as a percentage of ${table.denominator}, on a log scale. A blank cell has no reads.` +
      (rows.some((row) => row.contaminant) ? ' * marks a likely contaminant.' : ''),
    table: createTaxonCells({ ...table, rows }, 'shares'),
    ...createPlot(slots, true),
    fitToPage: (width) =>
      splitColumns(slots, width - PAGE_MARGINS - measureRowLabels(rowLabels, ROW_FONT_SIZE, width)).map(
        (visibleSlots, index, { length }) => createPlot(visibleSlots, index === length - 1),
      ),
  };
}
