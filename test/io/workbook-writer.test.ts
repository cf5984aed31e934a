import readExcelFile from 'read-excel-file/node';
import { expect, test } from 'vitest';
import { writeWorkbook } from '../../worker/io/workbook-writer.ts';

test('a workbook of many chunks and columns is read back with its types', async () => {
  const header = [
    '=1+1',
    '<a & "b">',
    'Müller 菌',
    '007',
    ...Array.from({ length: 800 }, (_, column) => `s${column}`),
  ];
  const rows = Array.from({ length: 30 }, (_, row) => header.map((_, column) => ((row * column) % 7) / 4));
  const sheets = [
    { name: 'A & B', rows: [header, ...rows] },
    {
      name: 'Gaps',
      rows: [
        ['a\u0001b', 'c', 'd'],
        [NaN, '', 1e-9],
      ],
    },
  ];
  expect(await readExcelFile(Buffer.concat([...writeWorkbook(sheets)]))).toEqual([
    { sheet: 'A & B', data: [header, ...rows] },
    {
      sheet: 'Gaps',
      data: [
        [expect.stringMatching(/^a ?b$/), 'c', 'd'],
        [null, null, 1e-9],
      ],
    },
  ]);
});

test('rejects more columns than a spreadsheet can show', () => {
  const sheets = [{ name: 'Counts', rows: [Array(16_385).fill(0)] }];
  expect(() => [...writeWorkbook(sheets)]).toThrow('limit of 16,384 columns');
});
