import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import * as fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { ByteWriter } from '../../worker/io/byte-writer.ts';
import { formatCsv, formatTsv } from '../../worker/io/delimited.ts';
import { createBatch } from '../../worker/io/batch.ts';
import { runCli, createTemporaryDirectory } from '../support/helpers.ts';
import { exportToString, parseTsvRows, createRun } from '../support/results.ts';

const run = createRun({
  gut: [
    ['Bacteria;Firmicutes;Bacillus', 1, [100, 95, 90]],
    ['Bacteria;Firmicutes;Listeria', 1, [100, 85, 40]],
    ['', 1],
  ],
  '=1+1': [['=cmd;Odd', 1]],
});
const gut = join(run, 'gut');

describe('spreadsheet tables', () => {
  test('keep text as text and numbers as numbers', () => {
    expect(formatTsv([['=1+1', ' @x', '"=2"', '-80C', -80, 'a\tb\nc']])).toBe(
      `'=1+1\t' @x\t'"=2"\t'-80C\t-80\ta b c\n`,
    );
    expect(formatCsv([['+1', 'a,"b"', 0.5]])).toBe(`'+1,"a,""b""",0.5\n`);
  });

  test('are identical when written as bytes', async () => {
    const row = fc.tuple(fc.string({ minLength: 1, maxLength: 60, size: 'max' }), fc.nat(2 ** 32 - 1));
    await fc.assert(
      fc.property(fc.array(row, { maxLength: 300, size: 'max' }), (rows) => {
        const ids = createBatch(
          [],
          rows.map(([id]) => id),
        );
        const writer = new ByteWriter();
        rows.forEach(([, number], record) =>
          writer.writeId(ids, record).writeByte(9).writeInteger(number).writeByte(10),
        );
        expect(String(writer.takeBytes())).toBe(formatTsv(rows));
      }),
      { seed: 1, numRuns: 20 },
    );
  });
});

describe('the reads format', () => {
  test('stops each read at the threshold, with the values of that rank', async () => {
    expect(parseTsvRows(await exportToString(gut, 'reads'))).toEqual([
      ['id', 'lineage', 'rank', 'confidence', 'match_score', 'length', 'stopped_by'],
      ['r0', 'Bacteria;Firmicutes;Bacillus', 'genus', '0.90', '91', '10', ''],
      ['r1', 'Bacteria;Firmicutes', 'phylum', '0.85', '86', '10', 'low-confidence'],
      ['r2', '', '', '0.00', '0', '10', 'no-match'],
    ]);
  });

  test('gives the full prediction at confidence 0, and truncates at a rank', async () => {
    const exportSecondRead = async (options: object) =>
      parseTsvRows(await exportToString(gut, 'reads', options))[2].slice(1, 5);
    expect(await exportSecondRead({ confidence: 0 })).toEqual([
      'Bacteria;Firmicutes;Listeria',
      'genus',
      '0.40',
      '41',
    ]);
    expect(await exportSecondRead({ rank: 'Domain' })).toEqual(['Bacteria', 'domain', '1.00', '101']);
    await expect(exportSecondRead({ rank: 'tribe' })).rejects.toThrow('The ranks are: domain, phylum, genus');
  });

  test('names the sample when there are several', async () => {
    const [header, formulaRow] = parseTsvRows(await exportToString(run, 'reads'));
    expect([header.at(-1), formulaRow[1], formulaRow.at(-1)]).toEqual(['sample', "'=cmd;Odd", "'=1+1"]);
  });
});

describe('metamer export', () => {
  test('prints by default, and requires a directory for several files', () => {
    expect(runCli(['export', gut, '--format', 'kraken-report']).stdout).toMatch(/^ 33.33\t1\t1\tU\t0\t/);
    const rejected = runCli(['export', run, '--format', 'kraken-report']);
    expect([rejected.status, rejected.stdout]).toEqual([2, '']);
    const out = join(createTemporaryDirectory(), 'reports');
    expect(runCli(['export', run, '--format', 'kraken-report', '--out', out]).status).toBe(0);
    expect(readdirSync(out).sort()).toEqual(['=1+1.kreport', 'gut.kreport']);
  });

  test('replaces a file only with --overwrite', () => {
    const out = join(createTemporaryDirectory(), 'calls.tsv');
    writeFileSync(out, 'mine');
    const command = ['export', gut, '--format', 'reads', '--out', out];
    expect([runCli(command).status, readFileSync(out, 'utf8')]).toEqual([2, 'mine']);
    expect(runCli([...command, '--overwrite']).status).toBe(0);
    expect(readFileSync(out, 'utf8')).toMatch(/^id\t/);
  });
});
