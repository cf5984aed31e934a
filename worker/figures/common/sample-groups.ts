import type { TableSample } from '../../contract/data/study.ts';
import { getSeriesColour } from './palette.ts';
import type { Theme } from './theme.ts';

/** Symbols distinguish groups where colour cannot. */
const SYMBOLS = ['circle', 'triangle', 'rect', 'diamond', 'emptyCircle'];

export function getGroupName({ control, group }: TableSample, groupBy?: string): string {
  return control ? 'Controls' : (group ?? (groupBy ? 'No group' : 'Samples'));
}

/** Samples by group, in the table's order, with the colour and symbol that each group has in every figure. */
export function groupSamples<Sample extends TableSample>(
  samples: Sample[],
  groupBy: string | undefined,
  theme: Theme,
) {
  return Array.from(
    Map.groupBy(samples, (sample) => getGroupName(sample, groupBy)),
    ([name, members], index) => ({
      name,
      members,
      colour: members[0].control || (groupBy && !members[0].group) ? theme.other : getSeriesColour(index),
      symbol: SYMBOLS[index % SYMBOLS.length],
    }),
  );
}
