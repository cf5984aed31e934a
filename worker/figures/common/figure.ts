import type { EChartsOption } from 'echarts';
import type { Theme } from './theme.ts';

export type Cell = string | number;

/** One chart. The functions in `layout/` fit its category axes, legend and point labels to the width. */
export interface Plot {
  option: EChartsOption;
  /** In pixels, with one line of axis labels. The layout adds what longer labels need. */
  height: number;
  /** A heading for each category of the first horizontal axis, or ''. Equal neighbours share one. */
  columnGroups?: string[];
  /** On a page: the smallest width in pixels at which its labels fit. */
  minWidth?: number;
  /** On a page: entries to list below it, which explain abbreviated labels. */
  key?: string[];
}

/**
 * A chart and its data table. Figures are created by pure functions `(data, theme) => Figure`, so the screen,
 * a saved file and the report show the same data. Render one with `createChartTheme(theme)`, which styles
 * text, axes, legends and tooltips: an option sets only what is particular to it.
 */
export interface Figure extends Plot {
  /** Shown above the chart, and the name of its saved file. */
  title: string;
  /** A sentence that says how to read it. */
  caption?: string;
  /** Test results, printed on a saved figure, which has no caption. */
  statistics?: string;
  /** The header, then the rows. */
  table: Cell[][];
  /** Replaces the plot in a window, if it depends on the `width` in pixels. */
  fitToScreen?(width: number): Plot;
  /** Replaces the plot on a page of `width` pixels, with as many plots as its labels need. */
  fitToPage?(width: number): Plot[];
}

/** A figure bound to its data, to be created for the light or the dark theme. */
export type FigureFactory = (theme: Theme) => Figure;

export function escapeHtml(text: Cell): string {
  return String(text).replace(/[&<>"']/g, (character) => `&#${character.charCodeAt(0)};`);
}

/**
 * ECharts renders a tooltip formatter's result as HTML, so every formatter must return this escaped markup.
 */
export function formatTooltip(heading: string, ...lines: (string | [label: string, value: Cell])[]): string {
  const rows = lines.map((line) =>
    typeof line === 'string' ? escapeHtml(line) : `${escapeHtml(line[0])}: <b>${escapeHtml(line[1])}</b>`,
  );
  return [`<b>${escapeHtml(heading)}</b>`, ...rows].join('<br>');
}
