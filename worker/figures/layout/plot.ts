/** Fits a plot's labels to a given width. The screen and the page share this step. */
import type { EChartsOption, GridComponentOption, SeriesOption } from 'echarts';
import type { Figure, Plot } from '../common/figure.ts';
import type { Theme } from '../common/theme.ts';
import { fitHorizontalAxis, fitVerticalAxis } from './axes.ts';
import { createGroupHeadings } from './group-headings.ts';
import { createPointLabelLayout } from './point-labels.ts';
import { wrapText, getLineHeight } from './text.ts';

/** The extent of a horizontal axis with one line of labels and a name, which a plot's `height` includes. */
const BASE_AXIS_EXTENT = 50;
const AXIS_NAME_STYLE = { fontSize: 12 };

export const toArray = <Item>(value: Item | Item[] | undefined): Item[] =>
  value === undefined ? [] : Array.isArray(value) ? value : [value];

/** Converts a length in pixels or percent of `total` to pixels. Keywords such as 'center' give 0. */
export const toPixels = (length: string | number | undefined, total: number) =>
  typeof length === 'string' ? (parseFloat(length) * total) / 100 || 0 : (length ?? 0);

/** A lower bound on the width of the plot area, beside vertical axis labels of `labelExtent`. */
function estimatePlotWidth(grid: GridComponentOption, width: number, labelExtent: number): number {
  const left = toPixels(grid.left, width);
  const gridWidth = toPixels(grid.width, width) || width - left - toPixels(grid.right, width);
  return gridWidth - Math.max(0, labelExtent - (grid.outerBoundsMode === 'same' ? 0 : left));
}

function wrapAxisName<Axis extends { name?: string; nameTextStyle?: object }>(
  axis: Axis,
  maxLength: number,
): Axis {
  if (!axis.name) return axis;
  const nameTextStyle = { ...axis.nameTextStyle, lineHeight: getLineHeight(AXIS_NAME_STYLE) };
  return { ...axis, nameTextStyle, name: wrapText(axis.name, maxLength, AXIS_NAME_STYLE).join('\n') };
}

export const hasPointLabels = (series: SeriesOption) => 'labelLayout' in series && !!series.labelLayout;

export interface FittedPlot {
  option: EChartsOption;
  height: number;
  /** False if `width` is too small for every label. Column labels are then thinned. */
  isComplete: boolean;
}

export function fitPlot({ option, height, columnGroups }: Plot, width: number, theme: Theme): FittedPlot {
  const grids = toArray(option.grid);
  if (grids.length === 0) return { option, height, isComplete: true };
  const yAxes = toArray(option.yAxis).map((axis) => fitVerticalAxis(axis, width));
  const labelExtents = grids.map((_, index) =>
    yAxes.reduce((total, { axis, extent }) => total + ((axis.gridIndex ?? 0) === index ? extent : 0), 0),
  );
  const plotWidths = grids.map((grid, index) => estimatePlotWidth(grid, width, labelExtents[index]));
  const xAxes = toArray(option.xAxis).map((axis) => {
    const plotWidth = plotWidths[axis.gridIndex ?? 0];
    const fitted = fitHorizontalAxis(wrapAxisName(axis, Math.max(120, plotWidth)), plotWidth);
    const isComplete = fitted.minLength <= plotWidth;
    const thinned = {
      ...fitted.axis,
      axisLabel: { ...fitted.axis.axisLabel, interval: 'auto' },
    } as typeof axis;
    return { ...fitted, axis: isComplete ? fitted.axis : thinned, isComplete };
  });
  const headings = columnGroups && createGroupHeadings(columnGroups, plotWidths[0], theme);
  const headingHeight = headings?.height ?? 0;

  const xExtent = Math.max(0, ...xAxes.map(({ extent }) => extent));
  const [top, bottom] = [toPixels(grids[0].top, height), toPixels(grids[0].bottom, height)];
  const rowsHeight = Math.max(0, ...yAxes.map(({ minLength }) => minLength));
  const bodyHeight = Math.max(
    height + Math.max(0, xExtent - BASE_AXIS_EXTENT),
    rowsHeight && rowsHeight + xExtent + top + bottom + 8,
  );
  const plotHeight = bodyHeight - xExtent - top - bottom;

  const labelLayout = createPointLabelLayout({
    x: toPixels(grids[0].left, width) + labelExtents[0],
    y: top,
    width: grids.length > 1 ? width - labelExtents[0] - toPixels(grids[0].left, width) : plotWidths[0],
    height: plotHeight - 8,
  });
  const labelLine = { show: true, lineStyle: { color: theme.other, width: 0.75 } };
  const series = toArray(option.series).map((item) =>
    hasPointLabels(item) ? ({ ...item, labelLayout, labelLine } as SeriesOption) : item,
  );
  return {
    option: {
      ...option,
      grid: headings ? grids.with(0, { ...grids[0], top: top + headingHeight }) : grids,
      xAxis: xAxes.map(({ axis }) => axis),
      yAxis: yAxes.map(({ axis }) =>
        axis.nameLocation === 'end' ? axis : wrapAxisName(axis, Math.max(120, plotHeight)),
      ),
      series: headings ? [...series, headings.series] : series,
    },
    height: Math.ceil(bodyHeight + headingHeight),
    isComplete: xAxes.every(({ isComplete }) => isComplete) && (!columnGroups || !!headings),
  };
}

/** A zoomable figure keeps its own layout, since its visible labels depend on the zoom. */
export function layOutForScreen(figure: Figure, width: number, theme: Theme): Plot {
  if (figure.option.dataZoom) return figure;
  return fitPlot(figure.fitToScreen?.(width) ?? figure, width, theme);
}
