/** Lays a figure out for print: no interaction, and every label whole, whatever the window's size. */
import type { EChartsOption } from 'echarts';
import { init } from 'echarts/core';
import '../common/echarts-modules.ts';
import type { Figure, Plot } from '../common/figure.ts';
import { createChartTheme, LIGHT } from '../common/theme.ts';
import { layOutFooter, PAGE_MARGIN } from './footer.ts';
import { fitPlot, hasPointLabels, toArray, toPixels } from './plot.ts';

/** At this scale, text of 10 to 12 pixels prints at 6 to 7.2 points. */
export const PIXELS_PER_MM = 120 / 25.4;

const WIDTH_GROWTH_FACTOR = 1.05;
const MAX_WIDTH = 50_000;

/** One chart of a page. A figure with more columns than fit across the page has several. */
export interface Panel {
  option: EChartsOption;
  height: number;
}

export interface PageLayout {
  /** In pixels. Above the requested width if the labels need more; the figure is then scaled down. */
  width: number;
  panels: Panel[];
}

/** Extends a single grid over the margins that hold its legend and colour scale on screen. */
function expandGrid(plot: Plot): Plot {
  const grids = toArray(plot.option.grid);
  if (grids.length !== 1 || grids[0].width) return plot;
  const grid = {
    left: PAGE_MARGIN,
    right: 2 * PAGE_MARGIN,
    top: 2 * PAGE_MARGIN,
    bottom: PAGE_MARGIN,
    outerBoundsMode: 'same',
    outerBoundsContain: 'all',
  } as const;
  return { ...plot, option: { ...plot.option, grid } };
}

function createPanel(plot: Plot, paragraphs: string[], width: number): Panel | undefined {
  const { option, height, isComplete } = fitPlot(expandGrid(plot), width, LIGHT);
  if (!isComplete || width < (plot.minWidth ?? 0)) return undefined;
  const { bottom, graphic, ...components } = layOutFooter(plot, paragraphs, width, height);
  // Vertical positions are converted to pixels from the top, so that the footer does not stretch a grid.
  const grid = toArray(option.grid).map((source) => {
    const top = toPixels(source.top, height);
    const gridHeight = toPixels(source.height, height) || height - top - toPixels(source.bottom, height);
    return {
      outerBoundsClampWidth: 0,
      outerBoundsClampHeight: 0,
      ...source,
      top,
      height: gridHeight,
      bottom: undefined,
    };
  });
  const staticEntries = Object.entries(option).filter(([name]) => name !== 'tooltip' && name !== 'dataZoom');
  return {
    height: Math.ceil(bottom),
    option: {
      ...Object.fromEntries(staticEntries),
      ...components,
      grid,
      graphic: [...toArray(option.graphic), ...graphic] as EChartsOption['graphic'],
      // A large series would otherwise be drawn over several frames, and saved after the first.
      progressive: 0,
    },
  };
}

/** `paragraphs` are printed below the last panel. */
export function layOutForPage(figure: Figure, requestedWidth: number, paragraphs: string[] = []): PageLayout {
  for (
    let width = Math.round(requestedWidth);
    width < MAX_WIDTH;
    width = Math.ceil(width * WIDTH_GROWTH_FACTOR)
  ) {
    const plots = figure.fitToPage?.(width) ?? [figure];
    const panels = plots.map((plot, index) =>
      createPanel(plot, index === plots.length - 1 ? paragraphs : [], width),
    );
    if (panels.every((panel) => panel !== undefined)) return { width, panels };
  }
  throw new Error(`The labels of "${figure.title}" do not fit in ${MAX_WIDTH} pixels.`);
}

/** An `svg` element of `width` by the panel's height, without a font. */
export function renderPanel({ option, height }: Panel, width: number): string {
  const chart = init(null, createChartTheme(LIGHT), { renderer: 'svg', ssr: true, width, height });
  try {
    chart.setOption(option);
    // The second pass of `createPointLabelLayout`.
    if (toArray(option.series).some(hasPointLabels)) chart.resize({ width, height });
    // Hover styles and their attributes account for most of a large figure's bytes.
    return chart
      .renderToSVGString()
      .replace(/<style [^]*<\/style>/, '')
      .replace(/<[^>]+>/g, (tag) => tag.replace(/ (ecmeta_\w+|class)="[^"]*"/g, ''));
  } finally {
    chart.dispose();
  }
}

export interface FigureImage {
  /** The panels, one below the other, as the content of an `svg` element. */
  content: string;
  /** The size of the view box, in pixels. */
  width: number;
  height: number;
}

export function renderImage({ width, panels }: PageLayout): FigureImage {
  let height = 0;
  const groups = panels.map((panel) => {
    height += panel.height;
    return `<g transform="translate(0 ${height - panel.height})">${renderPanel(panel, width)}</g>`;
  });
  return { content: groups.join('\n'), width, height };
}

/** A self-contained SVG file that prints `widthMm` wide. `fontCss` has the font's `@font-face` rules. */
export function formatSvgFile(
  { content, width, height }: FigureImage,
  widthMm: number,
  fontCss: string,
): string {
  const size = `width="${widthMm}mm" height="${((widthMm * height) / width).toFixed(2)}mm"`;
  return `<svg xmlns="http://www.w3.org/2000/svg" ${size} viewBox="0 0 ${width} ${height}" text-rendering="geometricPrecision">
<style>${fontCss}</style>
${content}
</svg>
`;
}
