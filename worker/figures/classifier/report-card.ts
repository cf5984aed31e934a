/** A classifier's report card as a figure and as tables, for its page and for the report. */
import { formatCount, formatPercent, pluralize } from '../../contract/common/format.ts';
import { getExpectedPerformance, type LengthBand, type ReportCard } from '../../contract/data/report-card.ts';
import { PERCENT_BIN_COUNT } from '../../contract/data/result.ts';
import { formatTooltip, type Cell, type Figure } from '../common/figure.ts';
import { getSeriesColour } from '../common/palette.ts';
import type { Theme } from '../common/theme.ts';

const MEASURES = [
  { key: 'precision', title: 'Precision' },
  { key: 'sensitivity', title: 'Sensitivity' },
  { key: 'overCalling', title: 'Over-calling' },
] as const;
const TITLES = MEASURES.map(({ title }) => title);

export const MEASUREMENT_METHOD_TEXT =
  'Measured on reads cut from the reference’s own sequences, each classified without its source and sometimes ' +
  'without its whole genus. Expect less of a sample whose organisms the reference covers poorly.';

export const MEASURE_DEFINITIONS_TEXT =
  'Precision: the fraction of assignments that are correct. Sensitivity: reads assigned correctly, of those whose taxon the ' +
  'reference has. Over-calling: reads assigned, of those whose taxon it lacks.';

const formatOptionalPercent = (fraction?: number) => (fraction === undefined ? '–' : formatPercent(fraction));

/** A table, with a sentence that says how to read it. */
export interface CaptionedTable {
  title: string;
  caption: string;
  /** The header, then the rows. */
  table: Cell[][];
}

export function createExpectedAccuracyTable({ ranks }: LengthBand, threshold: number): Cell[][] {
  const rows = ranks.map((record) => getExpectedPerformance(record, threshold));
  return [
    ['Rank', ...TITLES],
    ...rows.map((row) => [row.rank, ...MEASURES.map(({ key }) => formatOptionalPercent(row[key]))]),
  ];
}

/** The last two names, which distinguish a taxon from its homonyms. */
const formatShortLineage = (lineage: string[]) => lineage.slice(-2).join(' › ');

export function createConfusedTaxaTable({ confusedTaxa }: ReportCard): CaptionedTable {
  return {
    title: 'Taxa that it cannot tell apart',
    caption: confusedTaxa.length
      ? 'Reads of the first taxon often look most like the second. Such reads usually stop at a higher rank.'
      : 'No taxon’s reads were often taken for another’s.',
    table: [
      ['Reads of', 'Confused with', 'Fraction of its reads', 'Test reads'],
      ...confusedTaxa.map(({ lineage, takenFor, fraction, reads }) => [
        formatShortLineage(lineage),
        formatShortLineage(takenFor),
        formatPercent(fraction, 0),
        reads,
      ]),
    ],
  };
}

export function createMislabelTable({ suspectedMislabels, checked, sequences }: ReportCard): CaptionedTable {
  const scope = `${checked < sequences ? `A sample of ${formatCount(checked)} of the` : 'All'} ${pluralize(sequences, 'sequence')} were checked.`;
  return {
    title: 'References that look mislabelled',
    caption: suspectedMislabels.length
      ? `Left out and classified whole, each is placed with confidence somewhere other than its label says. The label may be wrong, or the taxon may not be a natural group. ${scope}`
      : `None was found. ${scope}`,
    table: [
      ['Sequence', 'Differs at', 'Labelled', 'Placed in', 'Confidence'],
      ...suspectedMislabels.map(({ id, rank, labelled, placed, confidence }) => {
        const divergenceDepth = labelled.findIndex((name, depth) => name !== placed[depth]);
        const formatFromDivergence = (lineage: string[]) =>
          [...new Set([lineage.at(divergenceDepth), lineage.at(-1)])].join(' › ');
        return [
          id,
          rank,
          formatFromDivergence(labelled),
          formatFromDivergence(placed),
          formatPercent(confidence, 0),
        ];
      }),
    ],
  };
}

export function createThresholdFigure(
  band: LengthBand,
  rank: string,
  threshold: number,
  theme: Theme,
): Figure {
  const record = band.ranks.find((other) => other.rank === rank)!;
  // Confidence is below 100% for every read, so the last percent is omitted.
  const points = Array.from({ length: PERCENT_BIN_COUNT - 1 }, (_, percent) => ({
    threshold: percent / 100,
    ...getExpectedPerformance(record, percent / 100),
  }));
  const axis = {
    type: 'value',
    min: 0,
    max: 1,
    axisLabel: { formatter: (fraction: number) => formatPercent(fraction, 0) },
  } as const;
  return {
    title: `Accuracy by threshold: ${rank}`,
    caption: `From ${pluralize(band.reads, 'trial read')} of ${band.title}. A higher threshold names fewer reads, and fewer of them wrongly.`,
    height: 300,
    table: [
      ['Threshold', ...TITLES],
      ...points.map((point) => [point.threshold, ...MEASURES.map(({ key }) => point[key] ?? '')]),
    ],
    option: {
      grid: { left: 52, right: 24, top: 36, bottom: 46 },
      legend: { top: 4 },
      xAxis: { ...axis, name: 'Confidence threshold' },
      yAxis: axis,
      tooltip: {
        trigger: 'axis',
        formatter(hovered) {
          const point = points[[hovered].flat()[0].dataIndex];
          const lines = MEASURES.map(({ key, title }): [string, string] => [
            title,
            formatOptionalPercent(point[key]),
          ]);
          return formatTooltip(`Threshold ${formatPercent(point.threshold, 0)}`, ...lines);
        },
      },
      series: MEASURES.map(({ key, title }, i) => ({
        type: 'line',
        name: title,
        color: getSeriesColour(i),
        showSymbol: false,
        animation: false,
        data: points.map((point) => [point.threshold, point[key] ?? NaN]),
        markLine: {
          silent: true,
          symbol: 'none',
          label: { show: false },
          lineStyle: { color: theme.other },
          data: i === 0 ? [{ xAxis: threshold }] : [],
        },
      })),
    },
  };
}
