import { readFile, stat } from 'node:fs/promises';
import { crc32 } from 'node:zlib';
import { unzipSync, zipSync } from 'fflate';
import readExcelFile from 'read-excel-file/node';
import { InputError } from '../contract/common/failure.ts';
import { formatBytes, formatCount } from '../contract/common/format.ts';
import { LIMITS } from '../contract/common/limits.ts';
import { createFingerprint } from './paths.ts';
import { assertSupportedFormat } from './signatures.ts';
import type { SourceOptions } from './source.ts';

function formatCell(cell: unknown): string {
  if (cell instanceof Date) return cell.toISOString().replace(/T00:00:00.000Z|\.000Z/, '');
  return String(cell ?? '');
}

/** read-excel-file allocates every cell up to the last used row and column, including empty cells. */
function countSpannedCells(sheet: Uint8Array): number {
  let [rowCount, columnCount] = [0, 1];
  const cellReferencePattern = /(?:c|row|dimension)\s(?:[^<>]{0,500}\s)?r(?:ef)?=["'](?:\w+:)?([A-Z]*)(\d+)/g;
  for (const [, letters, row] of Buffer.from(sheet).toString('latin1').matchAll(cellReferencePattern)) {
    rowCount = Math.max(rowCount, Number(row));
    columnCount = Math.max(
      columnCount,
      [...letters].reduce((column, letter) => 26 * column + parseInt(letter, 36) - 9, 0),
    );
  }
  return rowCount * columnCount;
}

/**
 * fflate neither verifies nor exposes an entry's CRC-32, so this searches the archive for the computed value.
 */
function hasValidCrc(part: Uint8Array, archive: Buffer): boolean {
  return archive.lastIndexOf(new Uint8Array(Uint32Array.of(crc32(part)).buffer)) >= 0;
}

/** Returns the cells of the first non-empty sheet of an XLSX file, as text. */
export async function readWorkbook(file: string, options: SourceOptions): Promise<string[][]> {
  const assertWithinSizeLimit = (bytes: number) => {
    if (bytes <= LIMITS.workbookBytes) return true;
    throw new InputError(
      `the workbook contains more than the limit of ${formatBytes(LIMITS.workbookBytes)}. Save the table as CSV.`,
      { file },
    );
  };
  assertWithinSizeLimit((await stat(file)).size);
  const archiveBytes = await readFile(file);
  options.onBytes?.(archiveBytes.length);
  options.onFile?.(createFingerprint(file, archiveBytes.length, crc32(archiveBytes)));
  try {
    // fflate inflates no entry beyond its declared size, so the reader receives only entries whose total size
    // was checked.
    let uncompressedBytes = 0;
    const parts = unzipSync(archiveBytes, {
      filter: ({ name, originalSize }) =>
        /^xl\/.*\.(xml|rels)$/.test(name) && assertWithinSizeLimit((uncompressedBytes += originalSize)),
    });
    if (!parts['xl/workbook.xml']) assertSupportedFormat(archiveBytes, file);
    if (!Object.values(parts).every((part) => hasValidCrc(part, archiveBytes)))
      throw new Error('CRC-32 mismatch in a workbook entry.');
    if (
      Object.values(parts).reduce((cellCount, part) => cellCount + countSpannedCells(part), 0) >
      LIMITS.tableCells
    ) {
      throw new InputError(
        `the workbook spans more than the limit of ${formatCount(LIMITS.tableCells)} cells. Save the table as CSV.`,
        { file },
      );
    }
    const sheets = await readExcelFile(Buffer.from(zipSync(parts, { level: 0 })));
    return sheets.find(({ data }) => data.length)?.data.map((row) => row.map(formatCell)) ?? [];
  } catch (error) {
    if (error instanceof InputError) throw error;
    throw new InputError('the workbook is corrupt. Save it again, or save the table as CSV.', { file });
  }
}
