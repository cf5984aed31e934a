/** Wraps and rotates the labels of category axes so that each is whole and none overlaps another. */
import type { XAXisComponentOption, YAXisComponentOption } from 'echarts';
import { fitsBox, getLineHeight, measureWidth, wrapText, wrapToLineCount } from './text.ts';

type Axis = XAXisComponentOption | YAXisComponentOption;

const DEFAULT_FONT_SIZE = 12;
const MAX_LINE_COUNT = 3;
/** A rotated label is wrapped only if it is longer than this. */
const ROTATED_WRAP_WIDTH = 120;
const MAX_SLANTED_WIDTH = 80;
const LABEL_GAP = 8;
const AXIS_NAME_EXTENT = 26;
const NUMERIC_LABEL_WIDTH = 48;
/** The largest part of a figure's width that the labels of a vertical axis may take. */
const MAX_LABEL_FRACTION = 0.42;

export interface FittedAxis<Option> {
  axis: Option;
  /** The size of the labels and the axis name, perpendicular to the axis. */
  extent: number;
  /** The axis length below which labels would overlap. */
  minLength: number;
}

/** The labels of a visible category axis. Empty if they are numbers or ranges, which may be thinned. */
function getTextLabels(axis: Axis): string[] {
  if (axis.type !== 'category' || axis.show === false || axis.axisLabel?.show === false) return [];
  const labels = ('data' in axis ? (axis.data ?? []) : []).map((item) =>
    String(typeof item === 'object' ? item.value : item),
  );
  const isScale = typeof axis.axisLabel?.interval === 'function';
  return isScale ? [] : labels;
}

const getLabelStyle = (axis: Axis) => ({ fontSize: Number(axis.axisLabel?.fontSize ?? DEFAULT_FONT_SIZE) });

const getNameExtent = ({ name }: Axis) => (name ? AXIS_NAME_EXTENT : 0);

function setLabels<Option extends Axis>(axis: Option, lines: Map<string, string[]>, rotate: number): Option {
  const axisLabel = {
    ...axis.axisLabel,
    width: undefined,
    overflow: undefined,
    hideOverlap: false,
    interval: 0,
    rotate,
    lineHeight: getLineHeight(getLabelStyle(axis)),
    formatter: (label: string) => lines.get(label)?.join('\n') ?? label,
  };
  return { ...axis, axisLabel };
}

/** The width that `fitVerticalAxis` gives to `labels` in a figure of `figureWidth`. */
export function measureRowLabels(labels: string[], fontSize: number, figureWidth: number): number {
  return Math.min(MAX_LABEL_FRACTION * figureWidth, measureWidth(labels, { fontSize })) + LABEL_GAP;
}

export function fitVerticalAxis(
  axis: YAXisComponentOption,
  figureWidth: number,
): FittedAxis<YAXisComponentOption> {
  const labels = getTextLabels(axis);
  if (labels.length === 0) {
    return {
      axis,
      extent: axis.show === false ? 0 : NUMERIC_LABEL_WIDTH + getNameExtent(axis),
      minLength: 0,
    };
  }
  const style = getLabelStyle(axis);
  const labelWidth = measureRowLabels(labels, style.fontSize, figureWidth);
  const lines = new Map(labels.map((label) => [label, wrapText(label, labelWidth - LABEL_GAP + 0.5, style)]));
  const lineCount = Math.max(...Array.from(lines.values(), ({ length }) => length));
  return {
    axis: setLabels(axis, lines, 0),
    extent: labelWidth + getNameExtent(axis),
    minLength: labels.length * (lineCount * getLineHeight(style) + Math.min(4, 2 * lineCount - 2)),
  };
}

/** Labels are horizontal if they fit in `length`, otherwise slanted or vertical. */
export function fitHorizontalAxis(
  axis: XAXisComponentOption,
  length: number,
): FittedAxis<XAXisComponentOption> {
  const labels = getTextLabels(axis);
  const style = getLabelStyle(axis);
  const lineHeight = getLineHeight(style);
  const baseExtent = LABEL_GAP + getNameExtent(axis);
  if (labels.length === 0) {
    const axisLabel = { ...axis.axisLabel, hideOverlap: true };
    return {
      axis: { ...axis, axisLabel } as XAXisComponentOption,
      extent: baseExtent + lineHeight,
      minLength: 0,
    };
  }
  const slotWidth = length / labels.length;
  const minLength = labels.length * lineHeight;
  if (labels.every((label) => fitsBox(label, slotWidth - LABEL_GAP, MAX_LINE_COUNT, style))) {
    const lines = new Map(labels.map((label) => [label, wrapText(label, slotWidth - LABEL_GAP, style)]));
    const lineCount = Math.max(...Array.from(lines.values(), ({ length }) => length));
    return { axis: setLabels(axis, lines, 0), extent: baseExtent + lineCount * lineHeight, minLength: 0 };
  }
  const maxWidth = measureWidth(labels, style);
  if (maxWidth <= MAX_SLANTED_WIDTH && slotWidth >= 2 * lineHeight && axis.position !== 'top') {
    const extent = baseExtent + Math.SQRT1_2 * (maxWidth + lineHeight);
    return { axis: setLabels(axis, new Map(), 45), extent, minLength };
  }
  const maxLineCount = Math.max(1, Math.min(MAX_LINE_COUNT, Math.floor((slotWidth - 4) / lineHeight)));
  const lines = new Map(
    labels.map((label) => [label, wrapToLineCount(label, ROTATED_WRAP_WIDTH, maxLineCount, style)]),
  );
  const extent = baseExtent + measureWidth([...lines.values()].flat(), style);
  return { axis: setLabels(axis, lines, 90), extent, minLength };
}

/** The font size of column labels in a figure that may have many columns. */
export const COLUMN_FONT_SIZE = 10;

/** Splits `columns` into the fewest runs of nearly equal length whose vertical labels each fit in `width`. */
export function splitColumns<Column>(columns: Column[], width: number): Column[][] {
  const maxCount = Math.max(1, Math.floor(width / getLineHeight({ fontSize: COLUMN_FONT_SIZE })));
  const runCount = Math.max(1, Math.ceil(columns.length / maxCount));
  const getBound = (run: number) => Math.ceil((run * columns.length) / runCount);
  return Array.from({ length: runCount }, (_, run) => columns.slice(getBound(run), getBound(run + 1)));
}
