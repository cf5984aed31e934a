import type { EChartsOption, SeriesOption } from 'echarts';
import { MEASURE_TITLES, type Axis, type Comparison, type Measure } from '../../contract/data/comparison.ts';
import { formatPercent } from '../../contract/common/format.ts';
import { getAncestorsAtRank, formatLineage, ROOT } from '../../contract/data/taxonomy.ts';
import { formatTooltip, type Cell, type Figure } from '../common/figure.ts';
import { PALETTE, getSeriesColour } from '../common/palette.ts';
import { LIGHT, type Theme } from '../common/theme.ts';

/** Camera angles in degrees. */
interface Viewpoint {
  azimuth: number;
  elevation: number;
}
export const DEFAULT_VIEWPOINT: Viewpoint = { azimuth: 35, elevation: 20 };

interface PcaOptions {
  measure: Measure;
  /** The rank whose taxa determine the point colours. */
  rank: string | null;
  /** If set, three components are projected instead of two. */
  viewpoint?: Viewpoint;
}

const SYMBOLS = ['circle', 'triangle', 'rect', 'diamond'];
const HEIGHT = 430;
/**
 * Above this count, points use ECharts' large mode, which has no symbols but redraws fast enough to rotate.
 */
const LARGE_POINT_COUNT = 2000;

const formatAxisName = ({ explained }: Axis, index: number) => `PC${index + 1} (${formatPercent(explained)})`;

/** The header, then each sequence's coordinates. */
export function createPcaTable(
  { ids, taxa, taxonomy }: Pick<Comparison, 'ids' | 'taxa' | 'taxonomy'>,
  axes: Axis[],
): Cell[][] {
  return [
    ['id', ...axes.map(formatAxisName), 'lineage'],
    ...ids.map((id, i) => [
      id,
      ...axes.map(({ coordinates }) => Number(coordinates[i].toPrecision(7))),
      formatLineage(taxonomy, taxa[i]),
    ]),
  ];
}

/** The figure's first series, in order. The largest taxa each get a colour and a shape; the rest share one. */
export function createPcaGroups({ taxa, taxonomy }: Comparison, rank: string | null, theme = LIGHT) {
  const ancestors = getAncestorsAtRank(taxonomy, rank ?? '');
  const members = Map.groupBy(taxa.keys(), (sequence) => ancestors[taxa[sequence]]);
  const labelled = [...members]
    .filter(([taxon]) => taxon !== ROOT)
    .sort((a, b) => b[1].length - a[1].length || a[0] - b[0]);
  const symbolCount = taxa.length > LARGE_POINT_COUNT ? 1 : SYMBOLS.length;
  const remainingSequences = labelled
    .splice(PALETTE.length * symbolCount)
    .flatMap(([, sequences]) => sequences);
  return [
    ...labelled.map(([taxon, sequences], index) => ({
      name: taxonomy.names[taxon],
      sequences,
      color: getSeriesColour(index),
      symbol: SYMBOLS[Math.floor(index / PALETTE.length)],
      z: 3,
    })),
    { name: 'Other', sequences: remainingSequences, color: theme.other, symbol: 'circle', z: 2 },
    {
      name: 'Unlabelled',
      sequences: members.get(ROOT) ?? [],
      color: labelled.length ? theme.unclassified : theme.accent,
      symbol: 'circle',
      z: 2,
    },
  ].filter(({ sequences }) => sequences.length);
}

/** The parts of the option that differ between the 2D and the 3D view. */
interface Projection {
  projectSequence(sequence: number): number[];
  frame: Pick<EChartsOption, 'grid' | 'xAxis' | 'yAxis'>;
  guides: SeriesOption[];
}

function create2dProjection([first, second]: Axis[]): Projection {
  return {
    projectSequence: (sequence) => [first.coordinates[sequence], second.coordinates[sequence]],
    frame: {
      grid: { left: 64, right: 220, top: 16, bottom: 48 },
      xAxis: { type: 'value', name: formatAxisName(first, 0) },
      yAxis: { type: 'value', name: formatAxisName(second, 1), nameGap: 44 },
    },
    guides: [],
  };
}

/** A parallel projection with one scale for all three axes, so it needs no GPU. */
function create3dProjection(axes: Axis[], viewpoint: Viewpoint, theme: Theme): Projection {
  const [azimuth, elevation] = [viewpoint.azimuth, viewpoint.elevation].map(
    (degrees) => (degrees * Math.PI) / 180,
  );
  const project = ([x, y, z]: number[]) => {
    const depth = z * Math.cos(azimuth) + x * Math.sin(azimuth);
    return [
      x * Math.cos(azimuth) - z * Math.sin(azimuth),
      y * Math.cos(elevation) - depth * Math.sin(elevation),
    ];
  };
  const getPoint = (sequence: number) => axes.map(({ coordinates }) => coordinates[sequence]);
  const radius =
    axes[0].coordinates.reduce(
      (maxRadius, _, sequence) => Math.max(maxRadius, Math.hypot(...getPoint(sequence))),
      0,
    ) || 1;
  const hiddenAxis = { type: 'value', show: false, min: -radius, max: radius } as const;
  return {
    projectSequence: (sequence) => project(getPoint(sequence)),
    frame: {
      grid: { left: 'center', top: 20, width: HEIGHT - 40, height: HEIGHT - 40 },
      xAxis: hiddenAxis,
      yAxis: hiddenAxis,
    },
    guides: axes.map((axis, index) => ({
      type: 'line',
      data: [-radius, radius].map((end) => project(axes.map((other) => (other === axis ? end : 0)))),
      symbol: 'none',
      silent: true,
      clip: false,
      z: 1,
      lineStyle: { color: theme.other, width: 1 },
      endLabel: { show: true, color: theme.muted, formatter: () => formatAxisName(axis, index) },
    })),
  };
}

export function createPcaFigure(
  comparison: Comparison,
  { measure, rank, viewpoint }: PcaOptions,
  theme: Theme,
): Figure {
  const { ids, taxa, taxonomy, views } = comparison;
  const axes = views[measure]!.pca!;
  const visibleAxes = axes.slice(0, viewpoint ? 3 : 2);
  const explained = visibleAxes.reduce((sum, axis) => sum + axis.explained, 0);
  const { projectSequence, frame, guides } = viewpoint
    ? create3dProjection(axes, viewpoint, theme)
    : create2dProjection(axes);
  const groups = createPcaGroups(comparison, rank, theme);
  const large = ids.length > LARGE_POINT_COUNT;
  return {
    title: `Principal components of ${MEASURE_TITLES[measure]}`,
    caption: explained
      ? `Each point is a sequence${rank ? `, coloured by ${rank}` : ''}. These ${visibleAxes.length} components hold ${formatPercent(explained)} of the variance.`
      : 'Every sequence has the same vector, so there is no variance to show.',
    height: HEIGHT,
    minWidth: viewpoint && HEIGHT + 200,
    // Computed lazily, because a rotating view is redrawn many times a second.
    get table() {
      return createPcaTable(comparison, axes);
    },
    option: {
      ...frame,
      tooltip: {},
      legend: {
        show: rank !== null,
        type: 'scroll',
        orient: 'vertical',
        right: 4,
        top: 16,
        bottom: 16,
        data: groups.map(({ name, symbol }) => ({ name, icon: symbol })),
        textStyle: { width: 170, overflow: 'truncate' },
      },
      series: [
        ...groups.map(({ sequences, ...style }): SeriesOption => ({
          ...style,
          type: 'scatter',
          data: sequences.map(projectSequence),
          symbolSize: large ? 3 : 8,
          large,
          largeThreshold: 0,
          progressive: 0,
          tooltip: {
            formatter: ({ dataIndex }: { dataIndex: number }) =>
              formatTooltip(
                ids[sequences[dataIndex]],
                formatLineage(taxonomy, taxa[sequences[dataIndex]]).replaceAll(';', ' › '),
              ),
          },
        })),
        ...guides,
      ],
    },
  };
}
