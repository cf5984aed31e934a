import { expect, test } from 'vitest';
import {
  applyEdit,
  createRows,
  SHEET_EDITS,
  type SheetRow,
} from '../../renderer/areas/samples/sheet-rows.ts';

/** Parses `name:file+mate,file+mate`. */
function parseSample(text: string) {
  const [name, lanes] = text.split(':');
  return { name, lanes: lanes.split(',').map((lane) => lane.split('+')) };
}

const formatRows = (rows: SheetRow[]) =>
  rows
    .map(
      ({ id, name, lanes, isIncluded }) =>
        `${isIncluded ? '' : '!'}${id ? '*' : ''}${name}:${lanes.map((lane) => lane.join('+'))}`,
    )
    .join(' ');

const createSheet = (discovered: string, existing?: string) =>
  createRows(
    { samples: discovered.split(' ').map(parseSample), excluded: [], ignored: [], warnings: [] },
    existing?.split(' ').map((text) => ({ ...parseSample(text), id: text })) ?? [],
  );

test.each([
  ['a new lane', 'gut:a,b', 'renamed:a', '*renamed:a,b'],
  ['a new mate', 'gut:a+b', 'gut:a', '*gut:a+b'],
  ['nothing new', 'gut:a,b', 'x:a y:b', ''],
  ['a new lane of a sample that was split', 'gut:a,b,c', 'x:a y:b', 'gut:c'],
  ['FASTA among FASTQ', 'gut:a.fq genes:b.fasta', undefined, 'gut:a.fq !genes:b.fasta'],
])('adding files with %s', (_, discovered, existing, expected) => {
  expect(formatRows(createSheet(discovered, existing))).toBe(expected);
});

test.each([
  ['pair', 'p_1:a p_2:b q_1:c q_2:d', 'p:a+b q:c+d'],
  ['merge', 'p_x:a+b p_y:c+d', 'p:a+b,c+d'],
  ['split', 'p:a+b,c+d q:e+f', 'p_1:a+b p_2:c+d q_1:e q_2:f'],
  ['exclude', 'p:a', '!p:a'],
] as const)('%s', (name, discovered, expected) => {
  const rows = createSheet(discovered);
  expect(SHEET_EDITS[name].isApplicable(rows)).toBe(true);
  expect(formatRows(applyEdit(rows, new Set(rows.map(({ key }) => key)), SHEET_EDITS[name]))).toBe(expected);
});

test('paired and single-end samples cannot be merged or paired', () => {
  const rows = createSheet('p:a+b q:c');
  expect([SHEET_EDITS.merge.isApplicable(rows), SHEET_EDITS.pair.isApplicable(rows)]).toEqual([false, false]);
});
