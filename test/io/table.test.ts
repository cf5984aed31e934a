import { gzipSync } from 'node:zlib';
import { zipSync } from 'fflate';
import { expect, test } from 'vitest';
import writeExcelFile from 'write-excel-file/node';
import { readTable } from '../../worker/io/table.ts';
import { writeTemporaryFiles } from './support.ts';

const readContent = (content: string | Uint8Array) => readTable(writeTemporaryFiles({ table: content })[0]);

const EXPECTED = {
  columns: ['sample', 'day', 'note'],
  rows: [
    ['a', '1,5', 'x; y'],
    ['b', '2', ''],
  ],
};
const TSV = 'sample\tday\tnote\na\t1,5\tx; y\nb\t2\t\n';

test.each<[string, string | Uint8Array]>([
  ['tabs', TSV],
  ['commas', 'sample,day,note\r\na,"1,5",x; y\r\nb,2\r\n'],
  ['semicolons', '\ufeffsep=;\nsample;day;note\na;1,5;"x; y"\nb;2;\n;;\n'],
  ['titles and empty rows', `Mice, spring\t\t\n\nSaved by\tme\n\t\t\n${TSV}\n\n`],
  ['a title of two cells', `Saved by\tme\n${TSV}`],
  ['a margin and padded cells', TSV.replace(/^(?=.)/gm, '\t ')],
  ['QIIME 2’s comments', TSV.replace('\n', '\n#q2:types\tnumeric\tcategorical\n# a comment\n')],
  ['UTF-16 with lone CR', Buffer.from(`\ufeff${TSV.replaceAll('\n', '\r')}`, 'utf16le')],
  ['gzip', gzipSync(TSV)],
])('%s', async (_, content) => {
  expect(await readContent(content)).toMatchObject(EXPECTED);
});

test('a workbook', async () => {
  const rows = [['Mice'], [], EXPECTED.columns, EXPECTED.rows[0], ['b', 2]];
  expect(await readContent(await writeExcelFile(rows).toBuffer())).toMatchObject({
    ...EXPECTED,
    lines: [4, 5],
  });
});

test('reads R output with an unnamed id column', async () => {
  expect((await readContent('"day" "note"\n"a" 1 "x y"\n"b" 2 "z"\n')).columns).toEqual(['', 'day', 'note']);
});

test('a long quoted table keeps every row and its line', async () => {
  const rows = Array.from({ length: 5999 }, (_, row) => [`é${row}`, 'one\n"two"']);
  const text = rows.map(([id]) => `"${id}","one\n""two"""`).join('\n');
  for (const end of ['', '\n']) {
    expect(await readContent(`id,note\n${text}${end}`)).toMatchObject({
      rows,
      lines: rows.map((_, row) => 2 * row + 3),
    });
  }
  await expect(readContent(`id,note\n${text}\nlast,"open\n`)).rejects.toThrow(/line 12,?000.*never closed/);
});

test.each<[string | Uint8Array, RegExp]>([
  ['\n\n', /empty/],
  ['id,note\na,x\nb,y,z\nc,w\n', /line 3.*3 cells/],
  ['id,note\na,"x\nb,y\n', /line 2.*never closed/],
  [Buffer.from('id,note\na,4 \xb0C\n', 'latin1'), /line 2.*CSV UTF-8/],
  [zipSync({ 'a.txt': new Uint8Array(1) }), /zip archive/],
  [zipSync({ 'xl/workbook.xml': new Uint8Array(9) }), /workbook is corrupt/],
])('rejects invalid table %#', async (content, expectedMessage) => {
  await expect(readContent(content)).rejects.toThrow(expectedMessage);
});
