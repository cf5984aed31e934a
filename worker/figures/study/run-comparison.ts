import { formatCount, formatPercent, pluralize, divideOrZero } from '../../contract/common/format.ts';
import { VERDICTS, type RunComparison, type Verdict } from '../../contract/data/study.ts';
import { formatTooltip, type Cell, type Figure } from '../common/figure.ts';
import { getSeriesColour } from '../common/palette.ts';

const MAX_TAXA = 15;

/** The display names of the two runs. */
export type RunNames = [string, string];

export function createRunComparisonFigure(
  { rank, samples, reads, taxa }: RunComparison,
  names: RunNames,
): Figure {
  const visibleTaxa = taxa.slice(0, MAX_TAXA);
  const getFraction = (row: number, run: number) => divideOrZero(visibleTaxa[row].reads[run], reads[run]);
  return {
    title: `Where the runs differ most, by ${rank}`,
    caption: `Percent of all reads of the ${pluralize(samples.length, 'sample')} that both runs have.`,
    height: 80 + 26 * visibleTaxa.length,
    table: [
      ['taxon', 'lineage', ...names],
      ...taxa.map((taxon) => [taxon.label, taxon.lineage, ...taxon.reads]),
    ],
    option: {
      grid: { left: 8, right: 24, top: 30, bottom: 6, outerBoundsMode: 'same' },
      legend: { top: 2 },
      xAxis: { type: 'value', axisLabel: { formatter: '{value}%' } },
      yAxis: {
        type: 'category',
        inverse: true,
        data: visibleTaxa.map(({ label }) => label),
        axisLabel: { interval: 0, width: 240, overflow: 'truncate' },
      },
      tooltip: {
        formatter(point) {
          const row = (point as { dataIndex: number }).dataIndex;
          const lines = names.map((name, run): [string, Cell] => [
            name,
            `${formatCount(visibleTaxa[row].reads[run])} (${formatPercent(getFraction(row, run))})`,
          ]);
          return formatTooltip(visibleTaxa[row].label, ...lines);
        },
      },
      series: names.map((name, run) => ({
        type: 'bar',
        name,
        color: getSeriesColour(run),
        barGap: '10%',
        data: visibleTaxa.map((_, row) => 100 * getFraction(row, run)),
      })),
    },
  };
}

/** The fraction of reads in each agreement category, with its label. */
export function formatAgreementFractions({ byRead: { verdicts } }: RunComparison, [first, second]: RunNames) {
  const labels: Record<Verdict, string> = {
    same: 'Same taxon',
    'first-deeper': `Deeper in ${first}`,
    'second-deeper': `Deeper in ${second}`,
    conflict: 'Conflicting taxa',
    neither: 'Unclassified in both',
  };
  const total = VERDICTS.reduce((sum, verdict) => sum + verdicts[verdict], 0);
  return VERDICTS.map((verdict) => ({
    label: labels[verdict],
    value: formatPercent(divideOrZero(verdicts[verdict], total)),
  }));
}

/** Each lineage is shown from the rank where it diverges from the other. */
export function createConflictTable({ byRead }: RunComparison, names: RunNames): Cell[][] {
  const rows = byRead.conflicts.map(({ lineages, reads }) => {
    const [first, second] = lineages.map((lineage) => lineage.split(';'));
    const divergenceDepth = Math.max(
      0,
      first.findIndex((name, level) => name !== second[level]),
    );
    return [first.slice(divergenceDepth).join(' › '), second.slice(divergenceDepth).join(' › '), reads];
  });
  return [[...names, 'Reads'], ...rows];
}
