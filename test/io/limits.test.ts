import { gzipSync } from 'node:zlib';
import { zipSync } from 'fflate';
import { expect, test } from 'vitest';
import { LIMITS } from '../../worker/contract/common/limits.ts';
import { findSamples } from '../../worker/io/samples.ts';
import { readTable } from '../../worker/io/table.ts';
import { createHeaderParser } from '../../worker/taxonomy/header-dialects.ts';
import { createTemporaryDirectory } from '../support/helpers.ts';
import { readRecords, writeTemporaryFiles } from './support.ts';

const readContent = (content: string | Uint8Array) =>
  readRecords({ files: writeTemporaryFiles({ 'a.fa': content }) });
const readTableContent = (content: string | Uint8Array) => readTable(writeTemporaryFiles({ content })[0]);

test('enforces the header length limit', async () => {
  expect(await readContent(`>${'x'.repeat(LIMITS.headerBytes)}\nAC\n`)).toHaveLength(1);
  await expect(readContent(`>a\nAC\n>x ${'x'.repeat(LIMITS.headerBytes)}\nAC\n`)).rejects.toThrow(
    /record 2.*limit/,
  );
});

test('no header within the limit causes catastrophic backtracking in a dialect pattern', () => {
  const parseHeader = createHeaderParser(['genus']);
  for (const part of ['x', 'x|', ';', ' ', '\t', ' d__', 'x_rRNA', 'Root ', ';(1)', '1.']) {
    const longText = part.repeat(LIMITS.headerBytes / part.length);
    for (const header of [`a${longText};=`, `a Archaea;${longText}x`, `a;tax=d:${longText}x`])
      expect(parseHeader(header).id).toMatch(/^a/);
  }
});

test('enforces the gzip expansion limit', async () => {
  const member = gzipSync(Buffer.alloc(1 << 22, 'A'));
  const bomb = Buffer.concat([gzipSync('@a\nA\n+'), ...Array(2000).fill(member)]);
  await expect(readContent(bomb)).rejects.toThrow(/expands over 200 times/);
});

test('enforces the lineage depth limit', async () => {
  const createDeepRecord = (depth: number) => `>a Archaea${';x'.repeat(depth - 1)}\nAC\n`;
  expect((await readContent(createDeepRecord(LIMITS.taxonomyDepth)))[0].lineage).toHaveLength(
    LIMITS.taxonomyDepth,
  );
  await expect(readContent(createDeepRecord(LIMITS.taxonomyDepth + 1))).rejects.toThrow(
    /record 1 \(a\).*deeper than the limit/,
  );
});

test('enforces the line, row, cell and workbook limits', async () => {
  await expect(readTableContent('x'.repeat(LIMITS.lineBytes + 1))).rejects.toThrow(
    /line is longer than the limit/,
  );
  await expect(readTableContent('x\n'.repeat(LIMITS.tableRows + 1))).rejects.toThrow(/limit of .* rows/);
  await expect(
    readTableContent(`${'x,'.repeat(1000)}\n`.repeat(LIMITS.tableCells / 1000 + 1)),
  ).rejects.toThrow(/limit of .* cells/);
  const readWorkbookPart = (part: Uint8Array) =>
    readTableContent(zipSync({ 'xl/workbook.xml': part }, { level: 1 }));
  await expect(readWorkbookPart(new Uint8Array(LIMITS.workbookBytes + 1))).rejects.toThrow(
    /contains more than the limit/,
  );
  await expect(readWorkbookPart(Buffer.from('<c t="n" r="XFD1048576">'))).rejects.toThrow(
    /spans more than the limit/,
  );
});

test('enforces the sample count limit', async () => {
  const directory = createTemporaryDirectory(
    Object.fromEntries(Array.from({ length: LIMITS.samples + 1 }, (_, index) => [`s${index}.fq`, ''])),
  );
  await expect(findSamples([directory])).rejects.toThrow(/10,001 samples.*limit/);
});
