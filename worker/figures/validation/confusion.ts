import type {
  CustomSeriesOption,
  CustomSeriesRenderItemAPI,
  EChartsOption,
  VisualMapComponentOption,
} from 'echarts';
import { formatCount, formatPercent, divideOrZero } from '../../contract/common/format.ts';
import { UNCLASSIFIED_INDEX, type Breakdown, type TaxonScores } from '../../contract/data/scores.ts';
import { formatTooltip, type Figure, type Plot } from '../common/figure.ts';
import { getContrastingTextColour } from '../common/palette.ts';
import type { Theme } from '../common/theme.ts';
import { COLUMN_FONT_SIZE, measureRowLabels, splitColumns } from '../layout/axes.ts';

export interface ConfusionView extends Breakdown {
  rank: string;
  show: 'shares' | 'counts';
  /** The first and last position in `taxa` to zoom in on. */
  range?: [number, number];
}

const UNCLASSIFIED_LABEL = '(unclassified)';

/** Among a thousand taxa a cell is narrower than a pixel, and one stray read must still show. */
const MIN_CELL_PIXELS = 3;
const MIN_LABELLED_CELL_PIXELS = 26;
const MIN_FRACTION = 0.001;
const MAX_BLOCKS = 40;
/** The width of a page that is neither cells nor row labels. */
const PAGE_MARGINS = 52;
/** The part of a tile's columns that its own rows take. The rest is for the other taxa that they are called. */
const DIAGONAL_FRACTION = 0.7;

interface Block {
  name: string;
  range: [first: number, last: number];
}

/** For each rank above the taxa, from the top down, the runs of them that share an ancestor there. */
function groupBlocksByRank(taxa: TaxonScores[]): Block[][] {
  const paths = taxa.map(({ lineage }) => lineage.split(';').slice(0, -1));
  const height = paths.reduce((maxDepth, path) => Math.max(maxDepth, path.length), 0);
  return Array.from({ length: height }, (_, depth) => {
    const indicesAtDepth = paths.keys().filter((position) => paths[position].length > depth);
    const groups = Map.groupBy(indicesAtDepth, (position) => paths[position].slice(0, depth + 1).join(';'));
    return Array.from(groups.values(), (positions): Block => ({
      name: paths[positions[0]][depth],
      range: [positions[0], positions.at(-1)!],
    }));
  });
}

/** The clades with at least two taxa and fewer than all, sorted by name. */
export function listZoomTargets(taxa: TaxonScores[]): Block[] {
  return groupBlocksByRank(taxa)
    .flat()
    .filter(({ range: [first, last] }) => last > first && last - first + 1 < taxa.length)
    .sort((a, b) => a.name.localeCompare(b.name));
}

/** The blocks of the lowest rank that has at most `MAX_BLOCKS`, and at most one for every two taxa. */
const selectOutlinedBlocks = (taxa: TaxonScores[]) =>
  groupBlocksByRank(taxa).findLast(({ length }) => length <= Math.min(MAX_BLOCKS, taxa.length / 2)) ?? [];

/** The box around the cells from one corner to another. */
function getBoundingBox(api: CustomSeriesRenderItemAPI, from: number[], to = from) {
  const [width, height] = (api.size!([1, 1]) as number[]).map((size) => Math.max(MIN_CELL_PIXELS, size));
  const [[left, top], [right, bottom]] = [api.coord(from), api.coord(to)];
  return {
    x: left - width / 2,
    y: top - height / 2,
    width: right - left + width,
    height: bottom - top + height,
  };
}

/** A datum of its first series is `[column, row, shade, position in confusion]`. */
export function createConfusionFigure(
  { taxa, confusion, rank, show, range }: ConfusionView,
  theme: Theme,
): Figure {
  const names = taxa.map(({ name }) => name);
  const columns = confusion.some(([, predicted]) => predicted === UNCLASSIFIED_INDEX)
    ? [...names, UNCLASSIFIED_LABEL]
    : names;
  const getColumnIndex = (predicted: number) => (predicted === UNCLASSIFIED_INDEX ? names.length : predicted);
  const getRowFraction = ([truth, , reads]: number[]) => divideOrZero(reads, taxa[truth].reads);
  // Shades are logarithmic, or the diagonal would hide every mistake.
  const getShade = (cell: number[]) =>
    Math.log10(show === 'counts' ? cell[2] : Math.max(MIN_FRACTION, getRowFraction(cell)));
  const shades = Float64Array.from(confusion, getShade).sort();
  const [minShade, maxShade] =
    show === 'counts' ? [0, Math.max(1, shades.at(-1)!)] : [Math.min(-1, shades[0]), 0];
  const ramp = theme.ramp.slice(1);

  const outlinedBlocks = selectOutlinedBlocks(taxa);

  /** The series of the given `rows` and `columnIndices` of the matrix, both in ascending order. */
  function createSeries(rows: number[], columnIndices: number[]): CustomSeriesOption[] {
    const [ys, xs] = [rows, columnIndices].map(
      (indices) => new Map(indices.map((index, position) => [index, position])),
    );
    const cells: CustomSeriesOption = {
      type: 'custom',
      clip: true,
      progressive: 0,
      encode: { x: 0, y: 1 },
      data: confusion
        .flatMap((cell, position) => {
          const [x, y] = [xs.get(getColumnIndex(cell[1])), ys.get(cell[0])];
          return x === undefined || y === undefined ? [] : [[x, y, getShade(cell), position]];
        })
        .sort((a, b) => a[2] - b[2]),
      renderItem(_, api) {
        const [column, row, shade, position] = [0, 1, 2, 3].map((dimension) => Number(api.value(dimension)));
        const shape = getBoundingBox(api, [column, row]);
        const box = { type: 'rect', shape, style: { fill: api.visual('color') as string } } as const;
        if (shape.width < 1.5 * MIN_LABELLED_CELL_PIXELS || shape.height < MIN_LABELLED_CELL_PIXELS / 2)
          return box;
        const cell = confusion[position];
        const text = show === 'counts' ? formatCount(cell[2]) : formatPercent(getRowFraction(cell), 0);
        const fill = getContrastingTextColour(
          ramp[Math.round(((shade - minShade) / (maxShade - minShade)) * (ramp.length - 1))],
        );
        return {
          ...box,
          textConfig: { position: 'inside' },
          textContent: { type: 'text', style: { text, fill, fontSize: 11 } },
        };
      },
    };
    const blocks: CustomSeriesOption = {
      type: 'custom',
      clip: true,
      silent: true,
      z: 1,
      encode: { x: [0, 1], y: [2, 3] },
      data: outlinedBlocks.flatMap(({ range: [first, last] }) => {
        const isInBlock = (index: number) => index >= first && index <= last;
        const bounds = [columnIndices, rows].flatMap((indices) => [
          indices.findIndex(isInBlock),
          indices.findLastIndex(isInBlock),
        ]);
        return bounds.includes(-1) ? [] : [bounds];
      }),
      renderItem(_, api) {
        const [left, right, top, bottom] = [0, 1, 2, 3].map((dimension) => Number(api.value(dimension)));
        const style = { fill: 'none', stroke: theme.other, lineWidth: 1 };
        return { type: 'rect', shape: getBoundingBox(api, [left, top], [right, bottom]), style };
      },
    };
    return [cells, blocks];
  }

  const axis = { type: 'category', nameGap: 132, splitLine: { show: false } } as const;
  const label = { width: 116, overflow: 'truncate', fontSize: 11 } as const;
  const zoom = { filterMode: 'none', minValueSpan: 1, startValue: range?.[0], endValue: range?.[1] } as const;
  const slider = {
    ...zoom,
    type: 'slider',
    showDetail: false,
    showDataShadow: false,
    brushSelect: false,
  } as const;
  const visualMap: VisualMapComponentOption = {
    seriesIndex: 0,
    dimension: 2,
    min: minShade,
    max: maxShade,
    inRange: { color: ramp },
    orient: 'horizontal',
    top: 0,
    right: 32,
    itemWidth: 12,
    hoverLink: false,
    text:
      show === 'counts'
        ? [formatCount(10 ** maxShade), '1 read']
        : ['100%', `${formatPercent(10 ** minShade)} of the row`],
  };
  const option: EChartsOption = {
    grid: { left: 156, right: 40, top: 68, bottom: 156 },
    xAxis: { ...axis, name: `Called ${rank}`, data: columns, axisLabel: { ...label, rotate: 90 } },
    yAxis: { ...axis, name: `True ${rank}`, data: names, inverse: true, axisLabel: label },
    dataZoom: [
      { ...zoom, type: 'inside', xAxisIndex: 0, zoomOnMouseWheel: 'ctrl' },
      { ...zoom, type: 'inside', yAxisIndex: 0, zoomOnMouseWheel: 'ctrl' },
      { ...slider, xAxisIndex: 0, top: 44, height: 14 },
      { ...slider, yAxisIndex: 0, right: 16, width: 14 },
    ],
    visualMap,
    tooltip: {
      formatter(point) {
        const cell = confusion[([point].flat()[0].value as number[])[3]];
        return formatTooltip(
          names[cell[0]],
          taxa[cell[0]].lineage.split(';').slice(-3, -1).join(' › '),
          ['Called', columns[getColumnIndex(cell[1])]],
          ['Reads', formatCount(cell[2])],
          ['Fraction of its reads', formatPercent(getRowFraction(cell))],
        );
      },
    },
    series: createSeries([...names.keys()], [...columns.keys()]),
  };

  /** Tiles of the matrix in which every taxon is labelled. A tile omits the columns that are empty in its rows. */
  function fitToPage(width: number): Plot[] {
    const [first, last] = range ?? [0, names.length - 1];
    const visibleRows = [...names.keys()].slice(first, last + 1);
    const cellsWidth = width - PAGE_MARGINS - measureRowLabels(names, COLUMN_FONT_SIZE, width);
    const listColumns = (rows: number[]) => {
      const cells = confusion.filter(([truth]) => truth >= rows[0] && truth <= rows.at(-1)!);
      return [...new Set([...rows, ...cells.map((cell) => getColumnIndex(cell[1]))])].sort((a, b) => a - b);
    };
    const fitsOneTile = splitColumns(listColumns(visibleRows), cellsWidth).length === 1;
    const tiles = splitColumns(
      visibleRows,
      fitsOneTile ? cellsWidth : DIAGONAL_FRACTION * cellsWidth,
    ).flatMap((rows) =>
      splitColumns(listColumns(rows), cellsWidth).map((columnIndices) => ({ rows, columnIndices })),
    );
    const pageAxis = {
      type: 'category',
      splitLine: { show: false },
      axisLabel: { fontSize: COLUMN_FONT_SIZE },
    } as const;
    return tiles.map(({ rows, columnIndices }, index) => ({
      height: 70 + rows.length * Math.min(36, cellsWidth / columnIndices.length),
      option: {
        grid: {},
        xAxis: { ...pageAxis, name: `Called ${rank}`, data: columnIndices.map((column) => columns[column]) },
        yAxis: { ...pageAxis, name: `True ${rank}`, data: rows.map((row) => names[row]), inverse: true },
        visualMap: { ...visualMap, show: index === tiles.length - 1 },
        series: createSeries(rows, columnIndices),
      },
    }));
  }

  return {
    title: 'Confusion matrix',
    caption:
      'Each row shows what the reads of one taxon were called, so right calls lie on the diagonal. ' +
      'Taxa are in the order of the tree, and boxes enclose relatives. Shades are logarithmic.' +
      (range ? ' On screen, calls outside this group are out of view.' : ''),
    option,
    fitToPage,
    height: 224 + Math.min(600, Math.max(160, 36 * taxa.length)),
    table: [
      [`True ${rank}`, `Called ${rank}`, 'Reads', 'Fraction of the true taxon'],
      ...confusion.map((cell) => [
        names[cell[0]],
        columns[getColumnIndex(cell[1])],
        cell[2],
        getRowFraction(cell),
      ]),
    ],
  };
}
