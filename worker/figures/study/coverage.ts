import { formatBases } from '../../contract/common/format.ts';
import type { SpeciesVerdict } from '../../contract/data/profile.ts';
import { formatTooltip, type Figure } from '../common/figure.ts';
import type { Theme } from '../common/theme.ts';

/** How much of each part of a species' closest genome the sample has. `verdict` must have a genome. */
export function createCoverageFigure(
  { genome, genomeLength }: Pick<SpeciesVerdict, 'genome' | 'genomeLength'>,
  species: string,
  theme: Theme,
): Figure {
  const { name, observedPercents, expectedPercent } = genome!;
  const binLength = genomeLength / observedPercents.length;
  const [unit, unitLength] = genomeLength >= 1e6 ? (['Mbp', 1e6] as const) : (['kbp', 1e3] as const);
  const getBounds = (bin: number) => [Math.round(bin * binLength) + 1, Math.round((bin + 1) * binLength)];
  const maxPercent = Math.max(expectedPercent, ...observedPercents.map((percent) => percent ?? 0));
  return {
    title: `Coverage of ${species}`,
    caption:
      `Observed k-mers along its closest genome, “${name}” (${formatBases(genomeLength)}, sequences end to end). An organism that is present ` +
      'lies near the dashed line throughout; a few peaks point to a plasmid or shared genes.',
    height: 210,
    option: {
      grid: { left: 64, right: 24, top: 16, bottom: 46 },
      xAxis: {
        type: 'value',
        name: `Position (${unit})`,
        nameLocation: 'middle',
        nameGap: 28,
        max: genomeLength / unitLength,
        splitLine: { show: false },
        axisLabel: { showMaxLabel: false },
      },
      yAxis: {
        type: 'value',
        name: 'k-mers (%)',
        nameLocation: 'middle',
        nameGap: 40,
        ...(maxPercent > 75 && { max: 100, interval: 25 }),
      },
      tooltip: {
        trigger: 'axis',
        formatter(points) {
          const bin = Math.min([points].flat()[0].dataIndex, observedPercents.length - 1);
          const percent = observedPercents[bin];
          return formatTooltip(getBounds(bin).map(formatBases).join(' to '), [
            'k-mers observed',
            percent === null ? 'none sampled' : `${percent}%`,
          ]);
        },
      },
      series: {
        type: 'line',
        step: 'end',
        symbol: 'none',
        color: theme.accent,
        lineStyle: { width: 1 },
        areaStyle: { opacity: 0.45 },
        data: [...observedPercents, observedPercents.at(-1)].map((percent, bin) => [
          (bin * binLength) / unitLength,
          percent,
        ]),
        markLine: {
          silent: true,
          symbol: 'none',
          label: { show: false },
          lineStyle: { color: theme.muted, type: 'dashed' },
          data: [{ yAxis: expectedPercent }],
        },
      },
    },
    table: [
      ['Start', 'End', 'k-mers observed (%)'],
      ...observedPercents.map((percent, bin) => [...getBounds(bin), percent ?? '']),
    ],
  };
}
