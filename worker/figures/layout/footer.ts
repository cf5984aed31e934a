/** What stands below a plot on a page: its colour scale, legend, key and statistics. */
import type { EChartsOption, GraphicComponentOption, LegendComponentOption } from 'echarts';
import { sum } from '../../contract/common/numbers.ts';
import type { Plot } from '../common/figure.ts';
import { FONT, LIGHT } from '../common/theme.ts';
import { toArray } from './plot.ts';
import { getLineHeight, measureWidth, wrapText } from './text.ts';

export const PAGE_MARGIN = 8;

const STYLE = { fontSize: 11 };
const LINE_HEIGHT = getLineHeight(STYLE);
const COLUMN_GAP = 12;
const ROW_GAP = 4;
const COLOUR_SCALE_HEIGHT = 34;
const LEGEND_ICON_GAP = 5;
/** Entries wider than this are wrapped, if that leaves room for a second column. */
const MAX_COLUMN_WIDTH = 400;

/** Arranges `entries` row by row in equal columns, each of which starts with `indent` pixels. */
function arrangeColumns(entries: string[], width: number, indent: number) {
  const availableWidth = width - 2 * PAGE_MARGIN + COLUMN_GAP;
  const entryWidth = Math.min(MAX_COLUMN_WIDTH, indent + measureWidth(entries, STYLE) + 1);
  const columnCount = Math.max(1, Math.floor(availableWidth / (entryWidth + COLUMN_GAP)));
  const columnWidth = Math.floor(availableWidth / columnCount);
  const texts = entries.map((entry) => wrapText(entry, columnWidth - COLUMN_GAP - indent, STYLE));
  const rowHeights = Array.from({ length: Math.ceil(entries.length / columnCount) }, (_, row) => {
    const rowTexts = texts.slice(row * columnCount, (row + 1) * columnCount);
    return LINE_HEIGHT * Math.max(...rowTexts.map(({ length }) => length)) + ROW_GAP;
  });
  return { columnCount, columnWidth, texts, rowHeights };
}

const createText = (lines: string[], x: number, y: number): GraphicComponentOption => ({
  type: 'text',
  x,
  y,
  style: { ...STYLE, text: lines.join('\n'), fontFamily: FONT, lineHeight: LINE_HEIGHT, fill: LIGHT.text },
});

function listLegendEntries(legend: LegendComponentOption, option: EChartsOption) {
  const seriesNames = toArray(option.series).flatMap(({ name }) => (name ? String(name) : []));
  return (legend.data ?? [...new Set(seriesNames)]).map((entry) =>
    typeof entry === 'string' ? { name: entry } : entry,
  );
}

/** The components that start at `top` on a page of `width`, and the offset where they end. */
export function layOutFooter({ option, key = [] }: Plot, paragraphs: string[], width: number, top: number) {
  let bottom = top;
  const visualMap = toArray(option.visualMap).map((scale) => {
    if (scale.show === false) return scale;
    bottom += COLOUR_SCALE_HEIGHT;
    const position = {
      left: 'center',
      top: bottom - COLOUR_SCALE_HEIGHT + 4,
      right: undefined,
      bottom: undefined,
    };
    return { ...scale, ...position, orient: 'horizontal' as const };
  });

  // Each entry is a legend of its own, because one legend cannot align its entries in columns.
  const legend = toArray(option.legend)
    .filter(({ show }) => show !== false)
    .flatMap((source) => {
      const { icon, itemWidth = 12 } = source;
      const entries = listLegendEntries(source, option);
      const names = entries.map(({ name }) => name ?? '');
      const { columnCount, columnWidth, texts, rowHeights } = arrangeColumns(
        names,
        width,
        itemWidth + LEGEND_ICON_GAP,
      );
      const legendTop = bottom + PAGE_MARGIN;
      bottom = legendTop + sum(rowHeights);
      return entries.map((entry, index): LegendComponentOption => ({
        ...(icon && { icon }),
        itemWidth,
        data: [entry],
        padding: 0,
        left: PAGE_MARGIN + (index % columnCount) * columnWidth,
        top: legendTop + sum(rowHeights.slice(0, Math.floor(index / columnCount))),
        formatter: () => texts[index].join('\n'),
        textStyle: { ...STYLE, lineHeight: LINE_HEIGHT },
      }));
    });

  const { columnCount, columnWidth, texts, rowHeights } = arrangeColumns(key, width, 0);
  const graphic = texts.map((lines, index) =>
    createText(
      lines,
      PAGE_MARGIN + (index % columnCount) * columnWidth,
      bottom + sum(rowHeights.slice(0, Math.floor(index / columnCount))),
    ),
  );
  bottom += sum(rowHeights);
  for (const paragraph of paragraphs) {
    const lines = wrapText(paragraph, width - 2 * PAGE_MARGIN, STYLE);
    graphic.push(createText(lines, PAGE_MARGIN, bottom + ROW_GAP));
    bottom += ROW_GAP + lines.length * LINE_HEIGHT;
  }
  return { visualMap, legend, graphic, bottom: bottom + ROW_GAP };
}
