import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import {
  getSampleGroups,
  mergeMetadata,
  setCell,
  type Metadata,
} from '../../worker/contract/data/metadata.ts';
import { getColumnType, getNumericValues, getTypedRows } from '../../worker/contract/data/metadata-types.ts';
import { readMetadata } from '../../worker/study/metadata.ts';
import { createTemporaryDirectory } from '../support/helpers.ts';

const parseMetadata = (text: string, idColumn?: string) =>
  readMetadata(join(createTemporaryDirectory({ 'm.csv': text }), 'm.csv'), ['1', '2', '3'], idColumn);

const createColumn = (name: string, cells: string[]): Metadata => ({
  columns: [name],
  rows: cells.map((cell, index) => ({ sample: `s${index}`, values: [cell] })),
});

describe('the id column', () => {
  const readSites = async (text: string, idColumn?: string) =>
    (await parseMetadata(text, idColumn)).rows
      .map(({ sample, values }) => `${sample}:${values.at(-1)}`)
      .join(' ');
  const BODY = '1,3,skin\n2,1,gut\n3,2,oral\n';

  test.each(['No.,Sample ID', ',sample', 'cage,#SampleID', 'ID,Sample name', 'row,id'])(
    'is the second of "%s"',
    async (header) => {
      expect(await readSites(`${header},site\n${BODY}`)).toBe('1:gut 2:oral 3:skin');
    },
  );

  test('is not the row numbers, even if they match more samples', async () => {
    expect(await readSites('No.,Sample,site\n1,3,skin\n2,1,gut\n3,7,oral\n')).toBe('1:gut 3:skin');
  });

  test('needs no heading if the candidates agree, or if the others repeat values', async () => {
    expect(await readSites('a,b,site\n1,1,x\n2,2,y\n')).toBe('1:x 2:y');
    expect(await readSites('cage,mouse,site\n1,2,x\n1,1,y\n2,3,z\n')).toBe('1:y 2:x 3:z');
  });

  test.each([`cage,mouse,site\n${BODY}`, 'No.,Sample,site\n1,x,a\n2,y,b\n'])(
    'is a question in %j',
    async (text) => {
      await expect(parseMetadata(text)).rejects.toThrow(
        /could be in the column ".+" .* or ".+".*--id-column/,
      );
    },
  );

  test('can be specified', async () => {
    expect(await readSites(`cage,mouse,site\n${BODY}`, 'Mouse')).toBe('1:gut 2:oral 3:skin');
    await expect(parseMetadata(`cage,mouse,site\n${BODY}`, 'x')).rejects.toThrow(
      /no column "x".*cage, mouse/,
    );
  });
});

test.each([
  ['x', ['Apc/apc', 'apc/apc'], 2],
  ['Genotype', ['Apc', 'apc'], 2],
  ['Genotype', ['WT', 'wt'], 1],
  ['x', ['AaBb', 'aabb'], 2],
  ['x', ['5 mM', '5 mm'], 2],
  ['x', ['Gut', 'gut', 'GUT'], 1],
  ['x', ['Day 1', 'day 1'], 1],
])('in column %s, %j form %i groups', (name, cells, groupCount) => {
  expect(new Set(getSampleGroups(createColumn(name, cells), 0).values()).size).toBe(groupCount);
});

test('an empty cell of a second table erases nothing, but editing does', () => {
  const merged = mergeMetadata(createColumn('diet', ['fat', 'fat']), createColumn('diet', ['', 'lean']));
  expect(merged.rows.flatMap(({ values }) => values)).toEqual(['fat', 'lean']);
  expect(setCell(merged, 's0', 0, '').rows.flatMap(({ values }) => values)).toEqual(['', 'lean']);
});

test.each<[string, string[], string, (string | number)[]?]>([
  ['pH', ['6.5', '', '−1e2'], 'numeric', [6.5, '', -100]],
  ['pH', ['6,5', '7,125'], 'numeric', [6.5, 7.125]],
  ['depth', ['1,200', '950'], 'numeric', [1200, 950]],
  ['collected', ['2024-03-01', '2024-03-02T10:30:00'], 'date'],
  ['collected', ['01.03.2024', '2.3.2024'], 'date', ['2024-03-01', '2024-03-02']],
  ['collected', ['3/1/2024', '3/25/2024'], 'date', ['2024-03-01', '2024-03-25']],
  ['collected', ['3/1/2024', '4/1/2024'], 'categorical'],
  ['collected', ['2024-02-30'], 'categorical'],
  ['Cage', ['1', '2'], 'categorical'],
  ['Cage number', ['1', '2'], 'categorical'],
  ['copy number', ['1', '2'], 'numeric', [1, 2]],
  ['subjectId', ['11', '12'], 'categorical'],
  ['tube', ['007', '12'], 'categorical'],
  ['dose', ['1', '<2'], 'categorical'],
])('column %s with %j is %s', (name, cells, type, expected = cells) => {
  const metadata = createColumn(name, cells);
  expect(getColumnType(metadata, 0)).toBe(type);
  expect([...getTypedRows(metadata).values()].flat()).toEqual(expected);
});

test('QIIME 2’s types row overrides inference', async () => {
  const metadata = await parseMetadata('id,day,cage\n#q2:types,categorical,numeric\n1,5,8\n2,6,9\n');
  expect([0, 1].map((column) => getColumnType(metadata, column))).toEqual(['categorical', 'numeric']);
  expect(Object.fromEntries(getNumericValues(metadata, 1))).toEqual({ 1: 8, 2: 9 });
});
