/** Headings above runs of adjacent columns, each joined to a bracket that spans its columns. */
import type { CustomSeriesOption } from 'echarts';
import { sum } from '../../contract/common/numbers.ts';
import { FONT, type Theme } from '../common/theme.ts';
import { fitsBox, getLineHeight, measureWidth, wrapText, wrapToLineCount } from './text.ts';

const STYLE = { fontSize: 11, fontWeight: 600 };
const LINE_HEIGHT = getLineHeight(STYLE);
const MAX_LINE_COUNT = 3;
const ROTATED_WRAP_WIDTH = 100;
const HEADING_GAP = 6;
const LEADER_HEIGHT = 14;
const BRACKET_HEIGHT = 8;

interface ColumnRun {
  name: string;
  start: number;
  end: number;
}

function findColumnRuns(columnGroups: string[]): ColumnRun[] {
  const runs: ColumnRun[] = [];
  columnGroups.forEach((name, column) => {
    if (name === columnGroups[column - 1]) runs.at(-1)!.end++;
    else runs.push({ name, start: column, end: column + 1 });
  });
  return runs.filter(({ name }) => name);
}

/** Moves `centres` apart, keeping their order, until intervals of `sizes` are disjoint within [0, `length`]. */
function spreadIntervals(centres: number[], sizes: number[], length: number): number[] {
  const spread = [...centres];
  for (let i = 0, start = 0; i < spread.length; start = spread[i] + sizes[i++] / 2) {
    spread[i] = Math.max(spread[i], start + sizes[i] / 2);
  }
  for (let i = spread.length - 1, end = length; i >= 0; end = spread[i] - sizes[i--] / 2) {
    spread[i] = Math.min(spread[i], end - sizes[i] / 2);
  }
  return spread;
}

/**
 * `columnGroups` has each column's heading, or '' for none. The series draws in the top `height` pixels of a
 * chart whose plot area is at least `plotWidth` wide. Undefined if even single vertical lines do not fit.
 */
export function createGroupHeadings(columnGroups: string[], plotWidth: number, theme: Theme) {
  const runs = findColumnRuns(columnGroups);
  if (runs.length * LINE_HEIGHT > plotWidth) return undefined;
  const getSpan = ({ start, end }: ColumnRun) =>
    ((end - start) * plotWidth) / columnGroups.length - HEADING_GAP;
  const isHorizontal = runs.every((run) => fitsBox(run.name, getSpan(run), MAX_LINE_COUNT, STYLE));
  const maxLineCount = Math.max(
    1,
    Math.min(MAX_LINE_COUNT, Math.floor((plotWidth / runs.length - HEADING_GAP) / LINE_HEIGHT)),
  );
  const headings = runs.map((run) =>
    isHorizontal
      ? wrapText(run.name, getSpan(run), STYLE)
      : wrapToLineCount(run.name, ROTATED_WRAP_WIDTH, maxLineCount, STYLE),
  );
  const thicknesses = headings.map(({ length }) => length * LINE_HEIGHT);
  const textBottom = 4 + (isHorizontal ? Math.max(0, ...thicknesses) : measureWidth(headings.flat(), STYLE));
  const bracketY = textBottom + (isHorizontal ? 3 : LEADER_HEIGHT);

  const series: CustomSeriesOption = {
    type: 'custom',
    silent: true,
    clip: false,
    data: [[0, 0]],
    renderItem({ coordSys }) {
      const { x: left, width } = coordSys as unknown as { x: number; width: number };
      const toOffset = (column: number) => (column * width) / columnGroups.length;
      const centres = runs.map(({ start, end }) => toOffset((start + end) / 2));
      const gap = Math.min(HEADING_GAP, (width - sum(thicknesses)) / runs.length);
      const offsets = isHorizontal
        ? centres
        : spreadIntervals(
            centres,
            thicknesses.map((size) => size + gap),
            width,
          );
      const bracketInset = Math.min(4, toOffset(0.25));
      const createLine = (x1: number, y1: number, x2: number, lineWidth: number) => ({
        type: 'line' as const,
        shape: { x1: left + x1, y1, x2: left + x2, y2: bracketY },
        style: { stroke: theme.muted, lineWidth },
      });
      const children = runs.flatMap(({ start, end }, index) => [
        createLine(toOffset(start) + bracketInset, bracketY, toOffset(end) - bracketInset, 2),
        ...(isHorizontal ? [] : [createLine(offsets[index], textBottom + 2, centres[index], 0.75)]),
        {
          type: 'text' as const,
          x: left + offsets[index],
          y: textBottom,
          rotation: isHorizontal ? 0 : Math.PI / 2,
          style: {
            ...STYLE,
            text: headings[index].join('\n'),
            fontFamily: FONT,
            lineHeight: LINE_HEIGHT,
            fill: theme.text,
            align: isHorizontal ? ('center' as const) : ('left' as const),
            verticalAlign: isHorizontal ? ('bottom' as const) : ('middle' as const),
          },
        },
      ]);
      return { type: 'group', children };
    },
  };
  return { series, height: bracketY + BRACKET_HEIGHT };
}
