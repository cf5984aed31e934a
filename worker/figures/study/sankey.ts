import { formatCount, formatPercent, divideOrZero } from '../../contract/common/format.ts';
import type { Flow } from '../../contract/data/study.ts';
import { formatTooltip, type Figure, type Plot } from '../common/figure.ts';
import type { TaxonColourScale } from '../common/taxon-colours.ts';
import type { Theme } from '../common/theme.ts';
import { getLineHeight, measureWidth, wrapText } from '../layout/text.ts';

const LABEL_STYLE = { fontSize: 11 };
const NODE_WIDTH = 10;
const MARGIN = 8;
const DEFAULT_WIDTH = 900;
/** On a page, a rank's column is at least this wide, unless its labels are narrower. */
const MIN_COLUMN_WIDTH = 120;
/** The part of the height that the nodes of one rank share in proportion to their reads. */
const FLOW_HEIGHT = 260;

/**
 * The node of a chart event, or the target node of an edge. Names may repeat, so nodes are keyed by index.
 */
export function getEventNode(nodes: Flow['nodes'], { dataType, data }: { dataType?: string; data: unknown }) {
  const { name, target } = data as { name: string; target: string };
  return nodes[Number(dataType === 'edge' ? target : name)];
}

export function createSankeyFigure(
  { sample, reads, nodes }: Flow,
  colours: TaxonColourScale,
  theme: Theme,
): Figure {
  const classifiedCount = nodes.reduce((sum, node) => sum + (node.parent < 0 ? node.reads : 0), 0);
  const columns = [...Map.groupBy(nodes, ({ level }) => level).values()];
  const columnCount = Math.max(0, ...nodes.map(({ level }) => level)) + 1;
  const lineHeight = getLineHeight(LABEL_STYLE);
  const labelInset = NODE_WIDTH + 10;

  /** Labels wrap to their column, and the gap between nodes is as high as the highest label. */
  function createPlot(width: number): Plot {
    const columnWidth = (width - 2 * MARGIN) / columnCount;
    const labels = nodes.map(({ name }) => wrapText(name, columnWidth - labelInset, LABEL_STYLE));
    const nodeGap = lineHeight * Math.max(1, ...labels.map(({ length }) => length));
    const verticalMargin = nodeGap / 2 + 4;
    const height = FLOW_HEIGHT + nodeGap * Math.max(1, ...columns.map(({ length }) => length)) + 8;
    const maxLabelWidth =
      measureWidth(
        nodes.map(({ name }) => name),
        LABEL_STYLE,
      ) + labelInset;
    return {
      height,
      minWidth: columnCount * Math.min(MIN_COLUMN_WIDTH, maxLabelWidth) + 2 * MARGIN,
      option: {
        tooltip: {
          formatter(point) {
            const node = getEventNode(nodes, point as { data: unknown });
            return formatTooltip(
              node.name,
              node.rank,
              ['Reads', formatCount(node.reads)],
              ['Of all reads', formatPercent(divideOrZero(node.reads, reads), 2)],
            );
          },
        },
        series: nodes.length
          ? {
              type: 'sankey',
              left: MARGIN,
              right: columnWidth - NODE_WIDTH + MARGIN,
              top: verticalMargin,
              height: height - 2 * verticalMargin,
              nodeAlign: 'left',
              nodeWidth: NODE_WIDTH,
              nodeGap,
              layoutIterations: 0,
              draggable: false,
              label: {
                formatter: (point) => labels[Number(point.name)].join('\n'),
                color: theme.text,
                ...LABEL_STYLE,
                lineHeight,
              },
              lineStyle: { color: 'target', opacity: 0.35 },
              data: nodes.map((node, index) => ({
                name: String(index),
                value: node.reads,
                depth: node.level,
                itemStyle: { color: colours(node.lineage) },
              })),
              links: nodes.flatMap(({ parent, reads: value }, index) =>
                parent < 0 ? [] : { source: String(parent), target: String(index), value },
              ),
            }
          : [],
      },
    };
  }

  return {
    title: `Sankey of ${sample}`,
    caption:
      `The most abundant taxa at each rank. A band’s width is its reads, and what does not flow on stops there ` +
      `or goes to rarer taxa. ${formatPercent(divideOrZero(reads - classifiedCount, reads))} of ${formatCount(reads)} reads are unclassified.`,
    table: [['lineage', 'rank', 'reads'], ...nodes.map((node) => [node.lineage, node.rank, node.reads])],
    ...createPlot(DEFAULT_WIDTH),
    fitToScreen: createPlot,
    fitToPage: (width) => [createPlot(width)],
  };
}
